/* BiCGStab (van der Vorst, 1992), preconditioned on the right. An iteration takes two cycles. */
#include "krylov/round.h"

enum { SHADOW, DIRECTION, CYCLED, IMAGE, SECOND_IMAGE, VECTORS };

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return VECTORS;
}

static rap_members above_target(const rap_round *round, rap_scalars norms)
{
    rap_members above = 0;
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
        above |= (unsigned)(creal(norms.of[m]) > round->tracks[m].target) << m;
    return above;
}

/* The step along M r that minimises the residual, in the chosen members. Returns the new norms. */
static rap_scalars stabilise(rap_round *round, rap_members chosen, rap_scalars *omega)
{
    const rap_vec z = round->work[CYCLED];
    const rap_vec t = round->work[SECOND_IMAGE];
    rap_round_precondition(round, round->r, z);
    rap_round_multiply(round, z, t);
    const rap_scalars sizes = rap_dot_each(round->ctx, t, t);
    const rap_scalars overlaps = rap_dot_each(round->ctx, t, round->r);
    for (int m = 0; m < RAP_WIDE_BUNDLE; m++)
        if (rap_has_member(chosen, m) && creal(sizes.of[m]) > 0)
            omega->of[m] = overlaps.of[m] / creal(sizes.of[m]);
    return rap_advance(round, *omega, z, t);
}

/* Where rho is 0 the track ends, and the next round starts with a new shadow residual. */
static void turn_direction(rap_round *round, rap_scalars rho, rap_scalars projection,
                           rap_scalars omega)
{
    const rap_vec p = round->work[DIRECTION];
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;) {
        projection.of[m] *= omega.of[m];
        if (rho.of[m] == 0)
            rap_end_track(round, m, RAP_STOP_CONVERGED);
    }
    rap_round_add(round, p, rap_negated(omega), round->work[IMAGE], p);
    rap_round_add(round, round->r, rap_quotients(round, rho, projection), p, p);
}

static void run(rap_round *round)
{
    rap_context *ctx = round->ctx;
    const rap_vec shadow = round->work[SHADOW];
    const rap_vec z = round->work[CYCLED];
    const rap_vec v = round->work[IMAGE];
    rap_assign(ctx, round->r, shadow);
    rap_assign(ctx, round->r, round->work[DIRECTION]);
    for (rap_scalars rho = rap_dot_each(ctx, shadow, round->r); round->running;) {
        rap_round_precondition(round, round->work[DIRECTION], z);
        rap_round_multiply(round, z, v);
        const rap_scalars projection = rap_dot_each(ctx, shadow, v);
        if (!rap_can_divide(round, projection))
            return;
        rap_scalars omega = {0};
        rap_scalars norms = rap_advance(round, rap_quotients(round, rho, projection), z, v);
        const rap_members unfinished = above_target(round, norms);
        if (unfinished)
            norms = stabilise(round, unfinished, &omega);
        if (!rap_next_iteration(round, norms) || !rap_can_divide(round, omega))
            return;
        rho = rap_dot_each(ctx, shadow, round->r);
        turn_direction(round, rho, projection, omega);
    }
}

const rap_krylov_method rap_bicgstab = {
    .name = "BiCGStab", .vector_count = vector_count, .run = run};
