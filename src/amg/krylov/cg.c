/* Preconditioned conjugate gradients. A and the cycle may both be negative definite. */
#include "amg/krylov/krylov.h"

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
    const rap_amg *amg = round->amg;
    void *p = round->work[0];
    void *z = round->work[1]; /* the preconditioned residual, then A p */
    rap_apply_cycle(amg, round->r, p);
    double rz = creal(rap_dot(amg, round->r, p));
    const double sign = rz < 0 ? -1 : 1;
    while (is_definite(round, rz, sign)) {
        rap_multiply(amg, p, z);
        const double curvature = creal(rap_dot(amg, p, z));
        if (!is_definite(round, curvature, sign) ||
            !rap_next_iteration(round, rap_advance(round, rz / curvature, p, z)))
            return;
        const double previous = rz;
        rap_apply_cycle(amg, round->r, z);
        rz = creal(rap_dot(amg, round->r, z));
        rap_combine(amg, 1, z, rz / previous, p, p);
    }
}

const rap_krylov_method rap_cg = {"CG", vector_count, NULL, run};
