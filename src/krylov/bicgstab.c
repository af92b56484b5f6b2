/* BiCGStab (van der Vorst, 1992), preconditioned on the right. An iteration takes two cycles. */
#include "krylov/round.h"

enum { SHADOW, DIRECTION, CYCLED, IMAGE, SECOND_IMAGE, VECTORS };

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return VECTORS;
}

/* The step along M r that minimises the residual. Returns the new norm. */
static double stabilise(rap_round *round, double complex *omega)
{
    rap_context *ctx = round->ctx;
    const rap_vec z = round->work[CYCLED];
    const rap_vec t = round->work[SECOND_IMAGE];
    rap_round_precondition(round, round->r, z);
    rap_round_multiply(round, z, t);
    const double size = creal(rap_dot(ctx, t, t));
    *omega = size > 0 ? rap_dot(ctx, t, round->r) / size : 0;
    return rap_advance(round, *omega, z, t);
}

static void run(rap_round *round)
{
    rap_context *ctx = round->ctx;
    const rap_vec shadow = round->work[SHADOW];
    const rap_vec p = round->work[DIRECTION];
    const rap_vec z = round->work[CYCLED];
    const rap_vec v = round->work[IMAGE];
    rap_assign(ctx, round->r, shadow);
    rap_assign(ctx, round->r, p);
    for (double complex rho = rap_dot(ctx, shadow, round->r);;) {
        rap_round_precondition(round, p, z);
        rap_round_multiply(round, z, v);
        const double complex projection = rap_dot(ctx, shadow, v);
        if (!rap_can_divide(round, projection))
            return;
        double complex omega = 0;
        double norm = rap_advance(round, rho / projection, z, v);
        if (norm > round->target)
            norm = stabilise(round, &omega);
        if (!rap_next_iteration(round, norm) || !rap_can_divide(round, omega))
            return;
        rho = rap_dot(ctx, shadow, round->r);
        if (rho == 0)
            return; /* the next round starts with a new shadow residual */
        rap_combine(ctx, 1, p, -omega, v, p);
        rap_combine(ctx, 1, round->r, rho / (projection * omega), p, p);
    }
}

const rap_krylov_method rap_bicgstab = {
    .name = "BiCGStab", .vector_count = vector_count, .run = run};
