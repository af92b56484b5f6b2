#include "amg/coarse/row_sums.h"

#include "krylov/kernels.h"

#include <float.h>
#include <math.h>

/* What assembly leaves in a row sum that is meant to be zero, in eps of the diagonal. Single
 * precision has no room for a margin. */
static const double DOUBLE_ROUNDING = 32;
static const double SINGLE_ROUNDING = 4;

/* A matrix that was saved with fewer digits shows that in sums of the wrong sign. Those
 * beyond this share of the diagonal are meant. */
static const double COARSEST_ROUNDING = 1e-6;
static const double OPPOSING_SUM_MARGIN = 4;

void rap_multiply_in_order(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, bool adds,
                           rap_vec to)
{
    rap_amg_values(ctx, a->csr)
        ->multiply_in_order(&ctx->queue, a->csr, rap_fill_ghosts(ctx, &a->columns, x), adds,
                            to.values);
}

static void sum_rows(const rap_level *level, rap_vec sums)
{
    rap_context *ctx = level->arena.ctx;
    rap_amg_values(ctx, level->a)
        ->multiply_in_order(&ctx->queue, level->op.csr, NULL, false, sums.values);
}

static double largest_opposing(const rap_level *level, double most, rap_vec sums)
{
    rap_context *ctx = level->arena.ctx;
    rap_amg_values(ctx, level->a)
        ->find_opposing_sum(&ctx->queue, level->op.csr, rap_own_positions(level), sums.values, most,
                            rap_clear_cells(ctx));
    return rap_reported_size(ctx);
}

/* Over the l1 diagonal, which is quick to read, and twice the plain one in a row without a sum. */
static bool are_all_below(const rap_level *level, double share, rap_vec sums, rap_vec scratch)
{
    rap_context *ctx = level->arena.ctx;
    const rap_row_weights sizes = {.scales =
                                       rap_own_values(level, level->diagonal.full_sizes).values};
    RAP_VALUE_KERNELS(rap_krylov_value_tables, ctx, level->a)
        ->weigh(&ctx->queue, sums.length, 1, RAP_OVER_WEIGHTS, sizes, sums.values, scratch.values);
    return 2 * rap_largest_size(ctx, scratch) <= share;
}

/* A reported size is rounded up, also from zero. */
static bool is_all_zero(rap_context *ctx, rap_vec x)
{
    return rap_largest_size(ctx, x) < DBL_MIN;
}

double rap_largest_opposing_sum(const rap_level *level, rap_vec sums)
{
    sum_rows(level, sums);
    return largest_opposing(level, (double)INFINITY, sums);
}

double rap_relative_image(const rap_level *level, rap_vec x, rap_vec scratch)
{
    rap_context *ctx = level->arena.ctx;
    rap_fused_spmv image = rap_product_spmv(scratch, false);
    image.scales = rap_own_values(level, level->diagonal.inverse).values;
    rap_run_spmv(ctx, &level->op, x, image);
    const double largest = rap_largest_size(ctx, scratch);
    return largest / rap_largest_size(ctx, x);
}

/* Overwrites the level's spare vector. */
static void sum_finest_rows(const rap_level *level, rap_vec sums)
{
    rap_context *ctx = level->arena.ctx;
    const rap_local_csr a = level->op.csr;
    const double rounding = (rap_is_single(a.value_type) ? SINGLE_ROUNDING : DOUBLE_ROUNDING) *
                            rap_epsilon(a.value_type);
    sum_rows(level, sums);
    if (are_all_below(level, rounding, sums, level->spare)) {
        rap_zero(ctx, sums);
        return;
    }
    const double opposing = largest_opposing(level, COARSEST_ROUNDING, sums);
    rap_amg_values(ctx, a)->clear_small_sums(&ctx->queue, a, rap_own_positions(level),
                                             fmax(rounding, OPPOSING_SUM_MARGIN * opposing),
                                             sums.values);
}

void rap_find_rounding_in_sums(const rap_level *level, rap_vec rounding, rap_vec scratch)
{
    sum_finest_rows(level, scratch);
    sum_rows(level, rounding);
    rap_combine(level->arena.ctx, 1, rounding, -1, scratch, rounding);
}

static const void *mode_of(const rap_level *level)
{
    return level->number > 0 ? level[-1].transfer.coarse_mode : NULL;
}

static void fill_mode(const rap_level *level, rap_vec to)
{
    rap_context *ctx = level->arena.ctx;
    rap_amg_values(ctx, level->a)->fill_mode(&ctx->queue, to.length, mode_of(level), to.values);
}

/* Overwrites the level's own sums. */
static void carry_down(const rap_level *level, rap_vec sums, rap_row_sums coarser)
{
    rap_context *ctx = level->arena.ctx;
    const rap_vec defect = level->spare;
    fill_mode(level + 1, coarser.mode);
    rap_multiply_in_order(ctx, &level->transfer.p, coarser.mode, false, defect);
    rap_amg_values(ctx, level->a)
        ->subtract_mode(&ctx->queue, defect.length, mode_of(level),
                        rap_own_values(level, level->diagonal.full_sizes).values,
                        rap_own_values(level, level->diagonal.inverse).values, defect.values);
    /* Both are zero in a Neumann problem, which comes here at every update. */
    if (!is_all_zero(ctx, defect))
        rap_multiply_in_order(ctx, &level->op, defect, true, sums);
    if (!is_all_zero(ctx, sums))
        rap_multiply_in_order(ctx, &level->r.result, rap_with_room(ctx, sums, level->spare), false,
                              coarser.sums);
    else
        rap_zero(ctx, coarser.sums);
}

static void restore_diagonal(const rap_level *level, rap_row_sums known)
{
    rap_context *ctx = level->arena.ctx;
    rap_amg_values(ctx, level->a)
        ->restore_diagonal(&ctx->queue, level->op.csr, rap_own_positions(level),
                           rap_own_values(level, level->diagonal.inverse).values,
                           rap_fill_ghosts(ctx, &level->op.columns, known.mode), known.sums.values);
}

rap_row_sums rap_restore_row_sums(const rap_hierarchy *h, rap_vec scratch)
{
    rap_row_sums known = {scratch, h->levels->spare};
    sum_finest_rows(h->levels, known.sums);
    if (h->count == 1)
        fill_mode(h->levels, known.mode);
    for (const rap_level *level = h->levels + 1; level < h->levels + h->count; level++) {
        const rap_row_sums coarser = {level->b, level->x};
        carry_down(level - 1, known.sums, coarser);
        restore_diagonal(level, coarser);
        known = coarser;
    }
    return known;
}
