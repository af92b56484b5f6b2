/* The system is A x = 0, so that x is its own error, and a singular A does no harm. */
#include "amg/cycle/trial.h"

#include "amg/reuse/work.h"

#include <math.h>

/* Any cycle removes rough errors, so the first half of the iterations does not count. */
enum { HALF = 5 };

typedef struct iteration {
    const rap_amg_cycle *cycle;
    rap_vec x, r, z;
    rap_vec p, q;             /* CG's direction, and A p */
    double rho;               /* its r . M r, or 0 before the first iteration */
    rap_vec images[2 * HALF]; /* GCR's, orthonormal */
    int count;                /* of those */
} iteration;

static double dot(const iteration *it, rap_vec x, rap_vec y)
{
    return creal(rap_dot(it->cycle->h->ctx, x, y));
}

/* Conjugate gradients. Returns the energy norm of the error. */
static double lower_energy(iteration *it)
{
    const rap_hierarchy *h = it->cycle->h;
    rap_apply_levels(it->cycle, it->r, it->z);
    const double rho = dot(it, it->r, it->z);
    rap_combine(h->ctx, 1, it->z, it->rho != 0 ? rho / it->rho : 0, it->p, it->p);
    rap_apply_matrix(h->ctx, &h->levels->a.matrix, it->p, it->q);
    const double alpha = rho / dot(it, it->p, it->q);
    rap_combine(h->ctx, 1, it->x, -alpha, it->p, it->x);
    rap_combine(h->ctx, 1, it->r, -alpha, it->q, it->r);
    it->rho = rho;
    return sqrt(fabs(dot(it, it->x, it->r)));
}

/* GCR, which has the residuals of GMRES. Returns their norm. */
static double lower_residual(iteration *it)
{
    const rap_hierarchy *h = it->cycle->h;
    const rap_vec q = it->images[it->count];
    rap_apply_levels(it->cycle, it->r, it->z);
    rap_apply_matrix(h->ctx, &h->levels->a.matrix, it->z, q);
    for (int k = 0; k < it->count; k++)
        rap_combine(h->ctx, 1, q, -dot(it, it->images[k], q), it->images[k], q);
    rap_scale(h->ctx, 1 / rap_norm(h->ctx, q), q, q);
    rap_combine(h->ctx, 1, it->r, -dot(it, q, it->r), q, it->r);
    it->count++;
    return rap_norm(h->ctx, it->r);
}

/* The noise is larger in smaller rows, so that the units of the unknowns do not matter. */
static void start(iteration *it)
{
    const rap_hierarchy *h = it->cycle->h;
    const rap_operator *a = &h->levels->a;
    rap_core_values(h->ctx, a->square)
        ->fill_noise(&h->ctx->queue, it->x.length, it->x.first, 0, rap_l1_inverse(a), NULL,
                     it->x.values);
    rap_apply_matrix(h->ctx, &a->matrix, it->x, it->r);
    rap_zero(h->ctx, it->p);
}

/* An error that falls to rounding ends the trial, with the gain of all iterations so far. */
static double digits_gained(iteration *it)
{
    const double rounding = 100 * rap_epsilon(it->x.type);
    const bool is_hermitian = it->cycle->h->symmetry == RAP_HERMITIAN;
    double (*const step)(iteration *) = is_hermitian ? lower_energy : lower_residual;
    double sizes[2 * HALF + 1];
    start(it);
    sizes[0] =
        is_hermitian ? sqrt(fabs(dot(it, it->x, it->r))) : rap_norm(it->cycle->h->ctx, it->r);
    for (int k = 1; k <= 2 * HALF; k++) {
        sizes[k] = step(it);
        if (sizes[k] <= sqrt(rounding) * sizes[0])
            return -log10(sqrt(rounding)) / k;
    }
    return fmax(0, log10(sizes[HALF] / sizes[2 * HALF]) / HALF);
}

static iteration iteration_on(const rap_amg_cycle *cycle, rap_vec x)
{
    const rap_scratch scratch = rap_scratch_of(cycle->h);
    const rap_vec shape = cycle->levels->spare;
    return (iteration){.cycle = cycle,
                       .x = x,
                       .r = rap_scratch_vec(scratch, 0, shape),
                       .z = rap_scratch_vec(scratch, 1, shape),
                       .p = rap_scratch_vec(scratch, 2, shape),
                       .q = rap_scratch_vec(scratch, 3, shape)};
}

/* With r = A x - b in place of A x, the same steps lead to the solution for b. */
void rap_solve_roughly(const void *cycle, rap_vec b, rap_vec x)
{
    const int iterations = 8;
    iteration it = iteration_on(cycle, x);
    rap_context *ctx = it.cycle->h->ctx;
    rap_zero(ctx, x);
    rap_zero(ctx, it.p);
    rap_scale(ctx, -1, b, it.r);
    for (int k = 0; k < iterations; k++)
        (void)lower_energy(&it);
}

rap_status rap_run_trial(const rap_amg_cycle *cycle, rap_trial *trial)
{
    const rap_hierarchy *h = cycle->h;
    const rap_vec shape = cycle->levels->spare;
    rap_arena arena = {.ctx = h->ctx};
    iteration it = iteration_on(cycle, rap_new_vec(&arena, shape));
    for (size_t k = 0; h->symmetry != RAP_HERMITIAN && k < RAP_COUNT(it.images); k++)
        it.images[k] = rap_new_vec(&arena, rap_vec_at(shape, NULL));
    const rap_status status = rap_agree(h->ctx, arena.status);
    if (status == RAP_SUCCESS)
        *trial = (rap_trial){.digits = digits_gained(&it), .work = rap_iteration_work(h)};
    rap_release_all(&arena);
    return status;
}
