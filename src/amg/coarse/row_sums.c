#include "amg/coarse/row_sums.h"

#include "krylov/kernels.h"

#include <float.h>
#include <math.h>

/* What assembly leaves in a row sum that is meant to be zero, in eps of the diagonal. Single
 * precision has no room for a margin. */
static const double DOUBLE_ROUNDING = 32;
static const double SINGLE_ROUNDING = 4;

/* A matrix that was saved with fewer digits shows that in sums of the wrong sign. Those
 * beyond this fraction of the diagonal are meant. */
static const double COARSEST_ROUNDING = 1e-6;
static const double OPPOSING_SUM_MARGIN = 4;

static void sum_rows(const rap_operator *op, rap_vec sums)
{
    rap_context *ctx = op->ctx;
    rap_operator_values(ctx, op->square)
        ->multiply_in_order(&ctx->queue, op->matrix.csr, NULL, false, sums.values);
}

static double largest_opposing(const rap_operator *op, double most, rap_vec sums)
{
    rap_context *ctx = op->ctx;
    rap_operator_values(ctx, op->square)
        ->find_opposing_sum(&ctx->queue, op->matrix.csr, rap_own_positions(op), sums.values, most,
                            rap_clear_cells(ctx));
    return rap_reported_size(ctx);
}

/* Over the l1 diagonal, which is quick to read, and twice the plain one in a row without a sum. */
static bool are_all_below(const rap_operator *op, double fraction, rap_vec sums, rap_vec scratch)
{
    rap_context *ctx = op->ctx;
    const rap_row_weights sizes = {.scales = rap_own_values(op, op->diagonal.full_sizes).values};
    RAP_VALUE_KERNELS(rap_krylov_value_tables, ctx, op->square)
        ->weigh(&ctx->queue, sums.length, 1, RAP_OVER_WEIGHTS, sizes, sums.values, scratch.values);
    return 2 * rap_largest_size(ctx, scratch) <= fraction;
}

/* A reported size is rounded up, also from zero. */
static bool is_all_zero(rap_context *ctx, rap_vec x)
{
    return rap_largest_size(ctx, x) < DBL_MIN;
}

double rap_largest_opposing_sum(const rap_operator *op, rap_vec sums)
{
    sum_rows(op, sums);
    return largest_opposing(op, (double)INFINITY, sums);
}

static void sum_finest_rows(const rap_operator *op, rap_vec sums, rap_vec scratch)
{
    rap_context *ctx = op->ctx;
    const rap_local_csr a = op->matrix.csr;
    const double rounding = (rap_is_single(a.value_type) ? SINGLE_ROUNDING : DOUBLE_ROUNDING) *
                            rap_epsilon(a.value_type);
    sum_rows(op, sums);
    if (are_all_below(op, rounding, sums, scratch)) {
        rap_zero(ctx, sums);
        return;
    }
    const double opposing = largest_opposing(op, COARSEST_ROUNDING, sums);
    rap_operator_values(ctx, a)->clear_small_sums(&ctx->queue, a, rap_own_positions(op),
                                                  fmax(rounding, OPPOSING_SUM_MARGIN * opposing),
                                                  sums.values);
}

void rap_find_rounding_in_sums(const rap_operator *op, rap_vec rounding, rap_vec scratch)
{
    sum_finest_rows(op, scratch, rounding);
    sum_rows(op, rounding);
    rap_combine(op->ctx, 1, rounding, -1, scratch, rounding);
}

/* c, or NULL for ones. */
static const void *mode_of(const rap_level *level)
{
    return level->number > 0 ? level[-1].transfer.coarse_mode : NULL;
}

static void fill_mode(const rap_level *level, rap_vec to)
{
    const rap_operator *op = &level->a;
    rap_operator_values(op->ctx, op->square)
        ->fill_mode(&op->ctx->queue, to.length, mode_of(level), to.values);
}

/* Overwrites the level's own sums, and `defect`. */
static void carry_down(const rap_level *level, rap_vec sums, rap_vec defect, rap_row_sums coarser)
{
    const rap_operator *op = &level->a;
    rap_context *ctx = op->ctx;
    fill_mode(level + 1, coarser.mode);
    rap_multiply_in_order(ctx, &level->p, coarser.mode, false, defect);
    rap_operator_values(ctx, op->square)
        ->subtract_mode(&ctx->queue, defect.length, mode_of(level),
                        rap_own_values(op, op->diagonal.full_sizes).values, rap_l1_inverse(op),
                        defect.values);
    /* Both are zero in a Neumann problem, which comes here at every update. */
    if (!is_all_zero(ctx, defect))
        rap_multiply_in_order(ctx, &op->matrix, defect, true, sums);
    if (!is_all_zero(ctx, sums))
        rap_multiply_in_order(ctx, &level->r, sums, false, coarser.sums);
    else
        rap_zero(ctx, coarser.sums);
}

static void restore_diagonal(const rap_operator *op, rap_row_sums known)
{
    rap_context *ctx = op->ctx;
    rap_operator_values(ctx, op->square)
        ->restore_diagonal(&ctx->queue, op->matrix.csr, rap_own_positions(op), rap_l1_inverse(op),
                           rap_fill_ghosts(ctx, &op->matrix.columns, known.mode),
                           known.sums.values);
}

/* The levels' sums take turns in the first two scratch vectors. */
enum { MODE = 2, DEFECT = RAP_ROW_SUM_VECTORS };

static rap_vec vector_of(const rap_hierarchy *h, int number, int which)
{
    return rap_scratch_vec(rap_scratch_of(h), which, rap_vector_shape(h, number));
}

rap_row_sums rap_restore_row_sums(const rap_hierarchy *h)
{
    rap_row_sums known = {vector_of(h, 0, 0), vector_of(h, 0, MODE)};
    sum_finest_rows(&h->levels->a, known.sums, known.mode);
    if (h->count == 1)
        fill_mode(h->levels, known.mode);
    for (int number = 1; number < h->count; number++) {
        const rap_row_sums coarser = {vector_of(h, number, number % 2), vector_of(h, number, MODE)};
        carry_down(&h->levels[number - 1], known.sums, vector_of(h, number - 1, DEFECT), coarser);
        restore_diagonal(&h->levels[number].a, coarser);
        known = coarser;
    }
    return known;
}
