/* Aggregation's P = (I - w inverse(D) A) T, where T reproduces the near-nullspace on each
 * aggregate, D is the l1 diagonal and w = 3 / (2 rho(inverse(D) A)).
 *
 * With that D, rho is at most 1 and moves little when the coefficients do. So it is estimated once,
 * and renewing P takes one pass over A and one numeric product. */
#include "amg/aggregation.h"
#include "amg/labels.h"

#include <math.h>

enum { POWER_STEPS = 8 };

/* A row this many times the mean, and this long, is not smoothed: it would reach every aggregate,
 * and make the coarse operator dense. */
enum { DENSE_ROW_FACTOR = 16, MIN_DENSE_ROW = 256 };

/* Over the estimate of rho. On Poisson and elasticity this takes an iteration less than the usual
 * 4/3. */
static const double DAMPING = 1.5;
static const double MIN_RADIUS = 0.25;

static rap_status coarse_nodes(rap_level *level, const rap_aggregates *aggregates, int64_t modes,
                               const void *starts, const void *factors, rap_nodes *coarse)
{
    rap_context *ctx = level->arena.ctx;
    const rap_view t = level->p;
    void *of_row = rap_allocate_labels(&level->arena, t, t.cols);
    const rap_modes coarse_modes = {modes, rap_allocate_values(&level->arena, t, t.cols * modes)};
    RAP_TRY(level->arena.status);
    rap_amg_values(ctx, t)->coarsen_modes(&ctx->queue, aggregates->count, starts, factors,
                                          coarse_modes, of_row);
    *coarse = modes > 1 ? (rap_nodes){aggregates->count, of_row, coarse_modes}
                        : (rap_nodes){t.cols, NULL, coarse_modes};
    return RAP_SUCCESS;
}

rap_status rap_tentative_prolongator(rap_arena *scratch, rap_level *level, const rap_nodes *nodes,
                                     const rap_aggregates *aggregates, rap_nodes *coarse)
{
    rap_context *ctx = scratch->ctx;
    const rap_view a = level->a;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    const int64_t modes = nodes->modes.count;
    const rap_modes q = {modes, rap_allocate_values(scratch, a, a.rows * modes)};
    void *factors = rap_allocate_values(scratch, a, aggregates->count * modes * modes);
    void *starts = rap_allocate_counts(scratch, a, aggregates->count);
    rap_view members;
    RAP_TRY(rap_class_members(scratch, a, aggregates->of_row, aggregates->count, &members));
    rap_copy_within(ctx, q.values, nodes->modes.values, rap_vector_bytes(a) * (size_t)modes);
    kernels->orthonormalise(&ctx->queue, members, q, factors, starts);
    rap_view *t = &level->p;
    *t = rap_view_like(a, a.rows, 0);
    t->sorted = true;
    RAP_TRY(rap_scan(ctx, starts, aggregates->count, rap_offset_size(a.index_type), &t->cols));
    RAP_TRY(rap_allocate_offsets(&level->arena, t));
    kernels->count_tentative(&ctx->queue, aggregates->of_row, starts, *t);
    RAP_TRY(rap_complete_offsets(&level->arena, "P", t));
    kernels->fill_tentative(&ctx->queue, aggregates->of_row, starts, q, *t);
    return coarse_nodes(level, aggregates, modes, starts, factors, coarse);
}

static void fill_smoothing_matrix(const rap_level *level, double damping)
{
    rap_context *ctx = level->arena.ctx;
    const rap_jacobi_job job = {level->a, level->smoothed.s, level->weights, level->smoothed.mode,
                                damping};
    rap_amg_values(ctx, level->a)->jacobi_matrix(&ctx->queue, job);
}

/* Power iteration on inverse(D) A = I - S, with norms taken in A's own scaling. */
static rap_status estimate_radius(rap_arena *scratch, const rap_level *level, double *radius)
{
    rap_context *ctx = scratch->ctx;
    const rap_view s = level->smoothed.s;
    const rap_core_value_kernels *kernels = rap_core_values(ctx, s);
    void *x[2] = {rap_allocate_values(scratch, s, s.rows), rap_allocate_values(scratch, s, s.rows)};
    RAP_TRY(scratch->status);
    fill_smoothing_matrix(level, 1);
    kernels->fill_noise(&ctx->queue, s.rows, 0, NULL, NULL, x[0]);
    for (int step = 0; step < POWER_STEPS; step++)
        rap_multiply_add(ctx, s, -1, x[step % 2], 1, x[step % 2], x[1 - step % 2]);
    const double last =
        kernels->sum_of_squares(&ctx->queue, s.rows, x[POWER_STEPS % 2], (rap_row_weights){0}, 1);
    const double before = kernels->sum_of_squares(&ctx->queue, s.rows, x[1 - POWER_STEPS % 2],
                                                  (rap_row_weights){0}, 1);
    *radius = before > 0 ? fmax(MIN_RADIUS, fmin(1, sqrt(last / before))) : 1;
    return RAP_SUCCESS;
}

/* S has the pattern of `full`, less its dense rows. */
static rap_status shape_smoothing_matrix(rap_level *level, rap_view full)
{
    rap_arena *arena = &level->arena;
    const rap_amg_pattern_kernels *kernels = rap_amg_pattern(arena->ctx, full);
    rap_view *s = &level->smoothed.s;
    *s = rap_view_like(full, full.rows, full.cols);
    RAP_TRY(rap_allocate_offsets(arena, s));
    kernels->count_thinned(&arena->ctx->queue, full,
                           MIN_DENSE_ROW + DENSE_ROW_FACTOR * full.nnz / full.rows, *s);
    RAP_TRY(rap_complete_offsets(arena, "the smoothing of P", s));
    kernels->fill_thinned(&arena->ctx->queue, full, *s);
    return RAP_SUCCESS;
}

rap_status rap_smooth_prolongator(rap_arena *scratch, rap_level *level, const rap_nodes *nodes,
                                  const rap_aggregates *aggregates, int64_t *budget)
{
    rap_smoothed_prolongator *smoothed = &level->smoothed;
    /* Lumping can preserve one mode, so only a scalar problem drops its weak entries. */
    const bool is_scalar = !nodes->of_row && nodes->modes.count == 1;
    smoothed->mode = is_scalar ? nodes->modes.values : NULL;
    RAP_TRY(shape_smoothing_matrix(level, is_scalar ? aggregates->graph : level->a));
    double radius = 1;
    RAP_TRY(estimate_radius(scratch, level, &radius));
    smoothed->damping = DAMPING / radius;
    smoothed->t = level->p;
    RAP_TRY(rap_product_plan(&smoothed->plan, level->smoothed.s, smoothed->t, RAP_SORTED_ROWS,
                             budget, &level->arena, &level->p));
    rap_renew_prolongator(level);
    return RAP_SUCCESS;
}

void rap_renew_prolongator(const rap_level *level)
{
    fill_smoothing_matrix(level, level->smoothed.damping);
    rap_product_compute(&level->smoothed.plan, level->smoothed.s, level->smoothed.t, level->p);
}
