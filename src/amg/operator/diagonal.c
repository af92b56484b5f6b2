#include "amg/operator/diagonal.h"

#include <math.h>

/* The context's cells: one for each level's fault, and then these. */
enum { ZERO_ROWS_CELL = RAP_MAX_LEVELS, NEARLY_SINGULAR_CELL, NULL_ROWS_CELL, CANCELLATION_CELL };
_Static_assert((int)CANCELLATION_CELL < (int)RAP_CELL_COUNT, "the context has too few cells");

rap_status rap_add_diagonal(rap_operator *op, bool is_balanced)
{
    rap_arena *arena = &op->arena;
    rap_diagonal *diagonal = &op->diagonal;
    const rap_local_csr a = op->square;
    diagonal->positions = rap_allocate_counts(arena, a, a.rows);
    diagonal->inverse = rap_allocate_values(arena, a, a.rows);
    diagonal->full_sizes = rap_allocate_values(arena, a, a.rows);
    diagonal->balance = is_balanced ? rap_allocate_values(arena, a, a.rows) : NULL;
    if (op->matrix.sell.nodes.pattern.offsets && a.nodes.rows > 1 && a.nodes.rows == a.nodes.cols)
        diagonal->node_inverses = rap_allocate_values(arena, a, op->matrix.csr.rows * a.nodes.rows);
    RAP_TRY(arena->status);
    rap_operator_pattern(op->ctx, a)->find_diagonal(&op->ctx->queue, a, diagonal->positions);
    return RAP_SUCCESS;
}

/* Single precision has no room for a margin: the lowest mode of a 1000 x 1000 grid is near 20 eps.
 */
double rap_null_tolerance(rap_value_type type)
{
    return (rap_is_single(type) ? 2 : 256) * rap_epsilon(type);
}

void rap_restrict_sizes(const rap_operator *finer, const rap_dist_matrix *r, bool is_own_r,
                        const rap_operator *coarse, rap_scratch scratch)
{
    rap_context *ctx = finer->ctx;
    const rap_vec from = rap_with_room(ctx, rap_own_values(finer, finer->diagonal.full_sizes),
                                       rap_scratch_vec(scratch, 0, rap_column_shape(r)));
    const rap_operator_value_kernels *kernels = rap_operator_values(ctx, r->csr);
    (is_own_r ? kernels->restrict_sizes_one_sided : kernels->restrict_sizes)(
        &ctx->queue, r->csr, rap_fill_ghosts(ctx, &r->columns, from),
        rap_own_values(coarse, coarse->diagonal.full_sizes).values);
}

void rap_update_diagonal(const rap_operator *op, int level, const void *row_sizes,
                         bool keeps_tiny_rows)
{
    const rap_local_csr a = op->square;
    const rap_diagonal diagonal = op->diagonal;
    rap_context *ctx = op->ctx;
    const rap_operator_value_kernels *kernels = rap_operator_values(ctx, a);
    const rap_diagonal_job job = {.a = a,
                                  .diagonal = diagonal,
                                  .level = level,
                                  .row_sizes = row_sizes,
                                  .null_tolerance =
                                      keeps_tiny_rows ? 0 : rap_null_tolerance(a.value_type),
                                  .fault = &ctx->cells[level],
                                  .has_zero_rows = &ctx->cells[ZERO_ROWS_CELL],
                                  .nearly_singular_level = &ctx->cells[NEARLY_SINGULAR_CELL],
                                  .has_null_rows = &ctx->cells[NULL_ROWS_CELL],
                                  .cancellation = &ctx->cells[CANCELLATION_CELL]};
    if (diagonal.balance) {
        kernels->find_balance(&ctx->queue, a, diagonal.positions, diagonal.balance);
        (void)rap_exchange_values(op, diagonal.balance);
    }
    kernels->invert_diagonal(&ctx->queue, job);
    if (diagonal.node_inverses)
        kernels->invert_nodes(&ctx->queue, a, diagonal);
}

/* The ranks compare faults as numbers. The greatest is that of the finest level's first row. */
enum { LEVEL_SHIFT = 58 };

static uint64_t fault_at(const rap_operator *op, int level, int64_t global_row, uint64_t kind)
{
    return (uint64_t)(RAP_MAX_LEVELS - level) << LEVEL_SHIFT |
           ((uint64_t)(op->matrix.rows.total - global_row) * RAP_FAULT_KINDS + kind);
}

static uint64_t fault_in_cell(const rap_operator *op, int level, uint64_t cell)
{
    const int64_t local_row = op->square.rows - (int64_t)(cell / RAP_FAULT_KINDS);
    return cell ? fault_at(op, level, rap_global_index(&op->matrix.columns, local_row),
                           cell % RAP_FAULT_KINDS)
                : 0;
}

static rap_status check_fault(const rap_operator *const *ops, uint64_t fault)
{
    if (!fault)
        return RAP_SUCCESS;
    const int level = RAP_MAX_LEVELS - (int)(fault >> LEVEL_SHIFT);
    const bool finite = fault % RAP_FAULT_KINDS == RAP_FAULT_NO_DIAGONAL;
    const uint64_t rows_from_end = fault % ((uint64_t)1 << LEVEL_SHIFT) / RAP_FAULT_KINDS;
    return RAP_FAIL(ops[level]->ctx, finite ? RAP_ERROR_ZERO_DIAGONAL : RAP_ERROR_NOT_FINITE,
                    "%s in row %" PRId64 " (counting from 0) on level %d",
                    finite ? "zero or missing diagonal" : "not finite: NaN or infinity",
                    ops[level]->matrix.rows.total - (int64_t)rows_from_end, level);
}

/* A zero row is a fault unless its column is zero too. So is a matrix of only zeros, which has more
 * likely not been assembled than been meant. */
static uint64_t fault_of_zero_rows(const rap_operator *op)
{
    rap_context *ctx = op->ctx;
    uint64_t cell = 0;
    if (rap_exchange_values(op, op->diagonal.inverse) != RAP_SUCCESS)
        return 0;
    rap_operator_values(ctx, op->square)
        ->check_zero_columns(&ctx->queue, op->square, op->diagonal.inverse, rap_clear_cells(ctx));
    rap_read_cells(ctx, &cell, 1);
    const uint64_t fault = rap_max_of_ranks(ctx, fault_in_cell(op, 0, cell));
    const bool is_all_zero = rap_norm(ctx, rap_own_values(op, op->diagonal.inverse)) == 0;
    return is_all_zero ? fault_at(op, 0, 0, RAP_FAULT_NO_DIAGONAL) : fault;
}

static void note_cancellation(rap_context *ctx, const uint64_t *cells, rap_row_findings *found)
{
    const rap_reduction all = rap_reduce(
        ctx, (rap_reduction){.maxima = {cells[NULL_ROWS_CELL], cells[CANCELLATION_CELL]}});
    found->has_null_rows |= all.maxima[0] > 0;
    found->most_cancellation = fmax(found->most_cancellation, rap_size_in_cell(all.maxima[1]));
}

rap_status rap_check_diagonals(const rap_operator *const *ops, int first, int end,
                               rap_row_findings *found)
{
    rap_context *ctx = ops[0]->ctx;
    uint64_t cells[RAP_CELL_COUNT];
    uint64_t fault = 0;
    rap_read_cells(ctx, cells, RAP_CELL_COUNT);
    for (int level = first; !fault && level < end; level++)
        fault = fault_in_cell(ops[level], level, cells[level]);
    const rap_reduction all =
        rap_reduce(ctx, (rap_reduction){.count = cells[ZERO_ROWS_CELL],
                                        .maxima = {fault, cells[NEARLY_SINGULAR_CELL]}});
    note_cancellation(ctx, cells, found);
    if ((int)all.maxima[1] > found->nearly_singular_level)
        found->nearly_singular_level = (int)all.maxima[1];
    if (first == 0)
        found->has_zero_rows = all.count > 0;
    const bool is_on_level_0 = all.maxima[0] >> LEVEL_SHIFT == RAP_MAX_LEVELS;
    fault = all.count > 0 && !is_on_level_0 ? fault_of_zero_rows(ops[0]) : 0;
    RAP_TRY(ctx->ranks.failure);
    return check_fault(ops, fault ? fault : all.maxima[0]);
}

void rap_invert_plain_diagonal(const rap_operator *op, void *inverse)
{
    rap_operator_values(op->ctx, op->square)
        ->invert_plain_diagonal(&op->ctx->queue, op->matrix.csr, rap_own_positions(op),
                                rap_l1_inverse(op), inverse);
}

double rap_mean_l1_ratio(const rap_operator *op)
{
    const double sum = rap_operator_values(op->ctx, op->square)
                           ->sum_l1_ratios(&op->ctx->queue, op->matrix.csr, rap_own_positions(op),
                                           rap_l1_inverse(op));
    return rap_sum_of_ranks(op->ctx, sum) / fmax(1, (double)op->nnz);
}

int64_t rap_count_l1_ratios_above(const rap_operator *op, double bound)
{
    return rap_count_of_ranks(op->ctx, rap_operator_values(op->ctx, op->square)
                                           ->count_l1_ratios_above(&op->ctx->queue, op->matrix.csr,
                                                                   rap_own_positions(op),
                                                                   rap_l1_inverse(op), bound));
}
