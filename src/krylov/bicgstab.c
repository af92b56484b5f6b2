/* BiCGStab (van der Vorst, 1992), preconditioned on the right. An iteration takes two cycles. */
#include "krylov/inner.h"

enum { SHADOW, DIRECTION, CYCLED, IMAGE, SECOND_IMAGE, VECTORS };

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return VECTORS;
}

static rap_column_set above_target(const rap_inner_solve *inner, rap_scalars norms)
{
    rap_column_set above = 0;
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
        above |= (unsigned)(creal(norms.of[m]) > inner->tracks[m].target) << m;
    return above;
}

/* The step along M r that minimises the residual, in the chosen members. Returns the new norms. */
static rap_scalars stabilise(rap_inner_solve *inner, rap_column_set chosen, rap_scalars *omega)
{
    const rap_vec z = inner->work[CYCLED];
    const rap_vec t = inner->work[SECOND_IMAGE];
    rap_inner_precondition(inner, inner->r, z);
    rap_inner_multiply(inner, z, t);
    rap_scalars dots[2];
    rap_two_dots_each(inner->ctx, t, t, inner->r, dots);
    const rap_scalars sizes = dots[0];
    const rap_scalars overlaps = dots[1];
    for (int m = 0; m < RAP_WIDE_MULTIVECTOR; m++)
        if (rap_has_column(chosen, m) && creal(sizes.of[m]) > 0)
            omega->of[m] = overlaps.of[m] / creal(sizes.of[m]);
    return rap_advance(inner, *omega, z, t);
}

/* Where rho is 0 the track ends, and the next round starts with a new shadow residual. */
static void turn_direction(rap_inner_solve *inner, rap_scalars rho, rap_scalars projection,
                           rap_scalars omega)
{
    const rap_vec p = inner->work[DIRECTION];
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;) {
        projection.of[m] *= omega.of[m];
        if (rho.of[m] == 0)
            rap_end_track(inner, m, RAP_STOP_CONVERGED);
    }
    rap_inner_add(inner, p, rap_negated(omega), inner->work[IMAGE], p);
    rap_inner_add(inner, inner->r, rap_quotients(inner, rho, projection), p, p);
}

static void run(rap_inner_solve *inner)
{
    rap_context *ctx = inner->ctx;
    const rap_vec shadow = inner->work[SHADOW];
    const rap_vec z = inner->work[CYCLED];
    const rap_vec v = inner->work[IMAGE];
    rap_assign(ctx, inner->r, shadow);
    rap_assign(ctx, inner->r, inner->work[DIRECTION]);
    for (rap_scalars rho = rap_dot_each(ctx, shadow, inner->r); inner->running;) {
        rap_inner_precondition(inner, inner->work[DIRECTION], z);
        rap_inner_multiply(inner, z, v);
        const rap_scalars projection = rap_dot_each(ctx, shadow, v);
        if (!rap_can_divide(inner, projection))
            return;
        rap_scalars omega = {0};
        rap_scalars norms = rap_advance(inner, rap_quotients(inner, rho, projection), z, v);
        const rap_column_set unfinished = above_target(inner, norms);
        if (unfinished)
            norms = stabilise(inner, unfinished, &omega);
        if (!rap_next_iteration(inner, norms) || !rap_can_divide(inner, omega))
            return;
        rho = rap_dot_each(ctx, shadow, inner->r);
        turn_direction(inner, rho, projection, omega);
    }
}

const rap_krylov_method rap_bicgstab = {
    .name = "BiCGStab", .vector_count = vector_count, .run = run};
