/* BiCGStab (van der Vorst, 1992), preconditioned on the right. An iteration takes two cycles. */
#include "amg/krylov/krylov.h"

enum { SHADOW, DIRECTION, CYCLED, IMAGE, SECOND_IMAGE, VECTORS };

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return VECTORS;
}

/* The step along M r that minimises the residual. Returns the new norm. */
static double stabilise(rap_round *round, double complex *omega)
{
    const rap_amg *amg = round->amg;
    void *z = round->work[CYCLED];
    void *t = round->work[SECOND_IMAGE];
    rap_apply_cycle(amg, round->r, z);
    rap_multiply(amg, z, t);
    const double size = creal(rap_dot(amg, t, t));
    *omega = size > 0 ? rap_dot(amg, t, round->r) / size : 0;
    return rap_advance(round, *omega, z, t);
}

static void run(rap_round *round)
{
    const rap_amg *amg = round->amg;
    void *shadow = round->work[SHADOW];
    void *p = round->work[DIRECTION];
    void *z = round->work[CYCLED];
    void *v = round->work[IMAGE];
    rap_combine(amg, 1, round->r, 0, NULL, shadow);
    rap_combine(amg, 1, round->r, 0, NULL, p);
    for (double complex rho = rap_dot(amg, shadow, round->r);;) {
        rap_apply_cycle(amg, p, z);
        rap_multiply(amg, z, v);
        const double complex projection = rap_dot(amg, shadow, v);
        if (!rap_can_divide(round, projection))
            return;
        double complex omega = 0;
        double norm = rap_advance(round, rho / projection, z, v);
        if (norm > round->target)
            norm = stabilise(round, &omega);
        if (!rap_next_iteration(round, norm) || !rap_can_divide(round, omega))
            return;
        rho = rap_dot(amg, shadow, round->r);
        if (rho == 0)
            return; /* the next round starts with a new shadow residual */
        rap_combine(amg, 1, p, -omega, v, p);
        rap_combine(amg, 1, round->r, rho / (projection * omega), p, p);
    }
}

const rap_krylov_method rap_bicgstab = {"BiCGStab", vector_count, NULL, run};
