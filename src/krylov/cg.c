/* Preconditioned conjugate gradients. A and the cycle may both be negative definite. */
#include "krylov/round.h"

#include <math.h>

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return 2;
}

/* A definite operator's quadratic form keeps one sign. */
static bool is_definite(rap_round *round, double form, double sign)
{
    if (!isfinite(form))
        round->stop = RAP_STOP_BREAKDOWN;
    else if (form * sign <= 0)
        round->stop = RAP_STOP_INDEFINITE;
    return round->stop == RAP_STOP_CONVERGED;
}

static void run(rap_round *round)
{
    rap_context *ctx = round->ctx;
    const rap_vec p = round->work[0];
    const rap_vec z = round->work[1]; /* the preconditioned residual, then A p */
    double rz = rap_precondition_and_dot(round, false, p);
    const double sign = rz < 0 ? -1 : 1;
    while (is_definite(round, rz, sign)) {
        const double curvature = rap_multiply_and_dot(round, p, z);
        if (!is_definite(round, curvature, sign) ||
            !rap_next_iteration(round, rap_advance(round, rz / curvature, p, z)))
            return;
        const double previous = rz;
        rz = rap_precondition_and_dot(round, true, z);
        rap_combine(ctx, 1, z, rz / previous, p, p);
    }
}

const rap_krylov_method rap_cg = {
    .name = "CG", .needs_symmetry = true, .vector_count = vector_count, .run = run};
