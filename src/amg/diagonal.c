#include "amg/diagonal.h"

#include <math.h>

/* The context's cells: one for each level's fault, and then these. */
enum { ZERO_ROWS_CELL = RAP_MAX_LEVELS, NEARLY_SINGULAR_CELL, NULL_ROWS_CELL, CANCELLATION_CELL };
_Static_assert((int)CANCELLATION_CELL < (int)RAP_CELL_COUNT, "the context has too few cells");

rap_status rap_diagonal_setup(rap_arena *arena, rap_local_csr a, bool is_balanced,
                              rap_diagonal *diagonal)
{
    diagonal->positions = rap_allocate_counts(arena, a, a.rows);
    diagonal->inverse = rap_allocate_values(arena, a, a.rows);
    diagonal->full_sizes = rap_allocate_values(arena, a, a.rows);
    diagonal->balance = is_balanced ? rap_allocate_values(arena, a, a.rows) : NULL;
    RAP_TRY(arena->status);
    rap_amg_pattern(arena->ctx, a)->find_diagonal(&arena->ctx->queue, a, diagonal->positions);
    return RAP_SUCCESS;
}

rap_status rap_add_node_inverses(rap_level *level)
{
    const rap_local_csr a = level->op.csr;
    if (level->op.sell.nodes.pattern.offsets && a.nodes.rows > 1 && a.nodes.rows == a.nodes.cols)
        level->diagonal.node_inverses =
            rap_allocate_values(&level->arena, a, a.rows * a.nodes.rows);
    return level->arena.status;
}

/* Single precision has no room for a margin: the lowest mode of a 1000 x 1000 grid is near 20 eps.
 */
double rap_null_tolerance(rap_value_type type)
{
    return (rap_is_single(type) ? 2 : 256) * rap_epsilon(type);
}

static void restrict_sizes(const rap_level *finer, rap_vec sizes)
{
    rap_context *ctx = finer->arena.ctx;
    const rap_dist_matrix *r = &finer->r.result;
    const rap_vec from =
        rap_with_room(ctx, rap_own_values(finer, finer->diagonal.full_sizes), finer->spare);
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, r->csr);
    (rap_has_own_r(&finer->transfer) ? kernels->restrict_sizes_one_sided : kernels->restrict_sizes)(
        &ctx->queue, r->csr, rap_fill_ghosts(ctx, &r->columns, from), sizes.values);
}

void rap_diagonal_update(const rap_level *level, bool keeps_tiny_rows)
{
    const int number = level->number;
    const rap_diagonal diagonal = level->diagonal;
    rap_context *ctx = level->arena.ctx;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, level->a);
    const rap_diagonal_job job = {.a = level->a,
                                  .diagonal = diagonal,
                                  .level = number,
                                  .has_row_sizes = rap_has_sell(&level->op.sell),
                                  .null_tolerance =
                                      keeps_tiny_rows ? 0 : rap_null_tolerance(level->a.value_type),
                                  .fault = &ctx->cells[number],
                                  .has_zero_rows = &ctx->cells[ZERO_ROWS_CELL],
                                  .nearly_singular_level = &ctx->cells[NEARLY_SINGULAR_CELL],
                                  .has_null_rows = &ctx->cells[NULL_ROWS_CELL],
                                  .cancellation = &ctx->cells[CANCELLATION_CELL]};
    if (number > 0)
        restrict_sizes(level - 1, rap_own_values(level, diagonal.full_sizes));
    if (diagonal.balance) {
        kernels->find_balance(&ctx->queue, level->a, diagonal.positions, diagonal.balance);
        (void)rap_share_values(level, diagonal.balance);
    }
    kernels->invert_diagonal(&ctx->queue, job);
    if (diagonal.node_inverses)
        kernels->invert_nodes(&ctx->queue, level->a, diagonal);
}

/* A fault as the ranks compare it: the greatest is that of the finest level's first row. */
enum { LEVEL_SHIFT = 58 };

static uint64_t fault_at(const rap_level *level, int64_t global_row, uint64_t kind)
{
    return (uint64_t)(RAP_MAX_LEVELS - level->number) << LEVEL_SHIFT |
           ((uint64_t)(level->op.rows.total - global_row) * RAP_FAULT_KINDS + kind);
}

static uint64_t fault_in_cell(const rap_level *level, uint64_t cell)
{
    const int64_t local_row = level->a.rows - (int64_t)(cell / RAP_FAULT_KINDS);
    return cell ? fault_at(level, rap_global_index(&level->op.columns, local_row),
                           cell % RAP_FAULT_KINDS)
                : 0;
}

static rap_status check_fault(const rap_level *level, uint64_t fault)
{
    if (fault >> LEVEL_SHIFT != (uint64_t)(RAP_MAX_LEVELS - level->number))
        return RAP_SUCCESS;
    const bool finite = fault % RAP_FAULT_KINDS == RAP_FAULT_NO_DIAGONAL;
    const uint64_t rows_from_end = fault % ((uint64_t)1 << LEVEL_SHIFT) / RAP_FAULT_KINDS;
    return RAP_FAIL(level->arena.ctx, finite ? RAP_ERROR_ZERO_DIAGONAL : RAP_ERROR_NOT_FINITE,
                    "%s in row %" PRId64 " (counting from 0) on level %d",
                    finite ? "zero or missing diagonal" : "not finite: NaN or infinity",
                    level->op.rows.total - (int64_t)rows_from_end, level->number);
}

/* A matrix that is all zeros has more likely not been assembled than been meant. */
static rap_status check_zero_rows(const rap_level *level)
{
    rap_context *ctx = level->arena.ctx;
    uint64_t cell = 0;
    RAP_TRY(rap_share_values(level, level->diagonal.inverse));
    rap_amg_values(ctx, level->a)
        ->check_zero_columns(&ctx->queue, level->a, level->diagonal.inverse, rap_clear_cells(ctx));
    rap_read_cells(ctx, &cell, 1);
    uint64_t fault = rap_max_of_ranks(ctx, fault_in_cell(level, cell));
    if (rap_norm(ctx, rap_own_values(level, level->diagonal.inverse)) == 0)
        fault = fault_at(level, 0, RAP_FAULT_NO_DIAGONAL);
    return check_fault(level, fault);
}

static void note_cancellation(rap_context *ctx, const uint64_t *cells, rap_cancellation *found)
{
    const rap_reduction all = rap_reduce(
        ctx, (rap_reduction){.maxima = {cells[NULL_ROWS_CELL], cells[CANCELLATION_CELL]}});
    found->has_null_rows |= all.maxima[0] > 0;
    found->most = fmax(found->most, rap_size_in_cell(all.maxima[1]));
}

rap_status rap_check_diagonals(rap_level *first, int count, rap_cancellation *cancellation)
{
    rap_context *ctx = first->arena.ctx;
    uint64_t cells[RAP_CELL_COUNT];
    uint64_t fault = 0;
    rap_read_cells(ctx, cells, RAP_CELL_COUNT);
    for (const rap_level *level = first; !fault && level < first + count; level++)
        fault = fault_in_cell(level, cells[level->number]);
    const rap_reduction all =
        rap_reduce(ctx, (rap_reduction){.count = cells[ZERO_ROWS_CELL],
                                        .maxima = {fault, cells[NEARLY_SINGULAR_CELL]}});
    const bool has_zero_rows = all.count > 0;
    note_cancellation(ctx, cells, cancellation);
    for (rap_level *level = first; level < first + count; level++) {
        RAP_TRY(check_fault(level, all.maxima[0]));
        level->is_nearly_singular = level->number > 0 && all.maxima[1] == (uint64_t)level->number;
        if (level->number > 0)
            continue;
        if (has_zero_rows)
            RAP_TRY(check_zero_rows(level));
        rap_set_note(level, RAP_NOTE_ZERO_ROWS, has_zero_rows);
    }
    return ctx->ranks.failure;
}

bool rap_is_diagonally_dominant(const rap_level *level)
{
    /* A dominant row's l1 sum is at most twice its diagonal. */
    const double bound = 2.1;
    rap_context *ctx = level->arena.ctx;
    const double sum = rap_amg_values(ctx, level->a)
                           ->sum_l1_ratios(&ctx->queue, level->op.csr, rap_own_positions(level),
                                           rap_own_values(level, level->diagonal.inverse).values);
    return rap_sum_of_ranks(ctx, sum) <= bound * (double)level->nnz;
}
