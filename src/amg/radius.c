/* The Lanczos method, in the inner product of M. */
#include "amg/radius.h"

#include <math.h>

/* An eigenvalue 20% above the others gains 10^8 on them in so many steps, and so shows even if it
 * belongs to a single node. A smaller excess does no harm to the smoother. */
enum { STEPS = 12 };

static const double PARTS_OF_AN_OCTAVE = 32;

/* LAPACK: the eigenvalues of a symmetric tridiagonal matrix, ascending. */
void dsterf_(const int *n, double *diagonal, double *beside, int *info);

typedef struct lanczos {
    const rap_level *level;
    double sign;       /* of M */
    rap_vec r, before; /* residuals; the level's spare vector is M r */
    int steps;
    double diagonal[STEPS], beside[STEPS];
} lanczos;

static double sign_of_diagonal(const rap_level *level)
{
    rap_context *ctx = level->arena.ctx;
    const rap_vec inverse = rap_own_values(level, level->diagonal.inverse);
    const double complex counts = rap_scalar_of_ranks(
        ctx,
        rap_amg_values(ctx, level->a)->count_signs(&ctx->queue, inverse.length, inverse.values));
    return (creal(counts) > 0) - (cimag(counts) > 0);
}

/* Computes M r, and returns the squared norm of r. */
static double precondition(const lanczos *state)
{
    const rap_level *level = state->level;
    rap_context *ctx = level->arena.ctx;
    const rap_fused_spmv spmv = {.b = state->r.values,
                                 .scales = level->diagonal.node_inverses,
                                 .scaled_rows = level->a.nodes.rows,
                                 .result = level->spare.values,
                                 .alpha = 1};
    rap_spmv_without_matrix(ctx, level->op.csr, spmv);
    return state->sign * creal(rap_dot(ctx, level->spare, state->r));
}

/* `norm` is that of r, and `recall` the share of the residual before it. */
static void take_step(lanczos *state, double norm, double recall)
{
    const rap_level *level = state->level;
    rap_context *ctx = level->arena.ctx;
    const rap_vec next = state->before;
    const rap_fused_spmv product = {
        .result = next.values, .alpha = -1 / norm, .gamma = -recall, .is_rounded = level->is_mixed};
    rap_run_spmv(ctx, &level->op, level->spare, product);
    const double share = state->sign * creal(rap_dot(ctx, level->spare, next)) / norm;
    rap_combine(ctx, 1, next, -share / norm, state->r, next);
    state->diagonal[state->steps++] = share;
    state->before = state->r;
    state->r = next;
}

/* It starts from A times noise, which has no part in a null space. */
static void run_steps(lanczos *state)
{
    const rap_level *level = state->level;
    rap_context *ctx = level->arena.ctx;
    const rap_vec noise = level->spare;
    rap_core_values(ctx, level->a)
        ->fill_noise(&ctx->queue, noise.length, noise.first, 0,
                     rap_own_values(level, level->diagonal.inverse).values, NULL, noise.values);
    rap_run_spmv(ctx, &level->op, noise, rap_product_spmv(state->r, level->is_mixed));
    const double exhausted = sqrt(rap_epsilon(level->a.value_type));
    for (double last_norm = INFINITY; state->steps < STEPS - 1;) {
        const double squared = precondition(state);
        if (!(squared > exhausted) || isinf(squared))
            return;
        const double norm = sqrt(squared);
        if (state->steps > 0)
            state->beside[state->steps - 1] = norm;
        take_step(state, norm, norm / last_norm);
        last_norm = norm;
    }
}

double rap_estimate_node_radius(const rap_level *level, rap_vec first, rap_vec second)
{
    lanczos state = {.level = level, .sign = sign_of_diagonal(level), .r = first, .before = second};
    int info = 0;
    if (state.sign != 0)
        run_steps(&state);
    if (state.steps == 0 || !isfinite(state.diagonal[state.steps - 1]))
        return 0;
    dsterf_(&state.steps, state.diagonal, state.beside, &info);
    /* The eigenvalues have a mean of 1, and exactly 1 is no place to round at. */
    const double largest = fmax(state.diagonal[state.steps - 1], 1.01);
    return info == 0 ? exp2(ceil(PARTS_OF_AN_OCTAVE * log2(largest)) / PARTS_OF_AN_OCTAVE) : 0;
}
