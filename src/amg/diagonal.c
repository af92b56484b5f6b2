#include "amg/diagonal.h"

/* The context's cells: one for each level's fault, and then this. */
enum { ZERO_ROWS_CELL = RAP_MAX_LEVELS };
_Static_assert((int)ZERO_ROWS_CELL < (int)RAP_CELL_COUNT, "the context has too few cells");

rap_status rap_diagonal_setup(rap_arena *arena, rap_view a, bool is_balanced,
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

/* Single precision has no room for a margin: the lowest mode of a 1000 x 1000 grid is near 20 eps.
 */
double rap_null_tolerance(rap_value_type type)
{
    return (rap_is_single(type) ? 2 : 256) * rap_epsilon(type);
}

void rap_diagonal_update(const rap_level *level)
{
    const int number = level->number;
    const rap_diagonal diagonal = level->diagonal;
    rap_context *ctx = level->arena.ctx;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, level->a);
    const rap_diagonal_job job = {.a = level->a,
                                  .diagonal = diagonal,
                                  .is_finest = number == 0,
                                  .null_tolerance = rap_null_tolerance(level->a.value_type),
                                  .fault = &ctx->cells[number],
                                  .has_zero_rows = &ctx->cells[ZERO_ROWS_CELL]};
    if (number > 0)
        kernels->restrict_sizes(&ctx->queue, level[-1].r.view, level[-1].diagonal.full_sizes,
                                diagonal.full_sizes);
    if (diagonal.balance)
        kernels->find_balance(&ctx->queue, level->a, diagonal.positions, diagonal.balance);
    kernels->invert_diagonal(&ctx->queue, job);
}

static rap_status check_fault(const rap_level *level, uint64_t fault)
{
    if (!fault)
        return RAP_SUCCESS;
    const bool finite = fault % RAP_FAULT_KINDS == RAP_FAULT_NO_DIAGONAL;
    return RAP_FAIL(level->arena.ctx, finite ? RAP_ERROR_ZERO_DIAGONAL : RAP_ERROR_NOT_FINITE,
                    "%s in row %" PRId64 " (counting from 0) on level %d",
                    finite ? "zero or missing diagonal" : "not finite: NaN or infinity",
                    level->a.rows - (int64_t)(fault / RAP_FAULT_KINDS), level->number);
}

/* A matrix that is all zeros has more likely not been assembled than been meant. */
static rap_status check_zero_rows(const rap_level *level)
{
    rap_context *ctx = level->arena.ctx;
    uint64_t fault = 0;
    rap_amg_values(ctx, level->a)
        ->check_zero_columns(&ctx->queue, level->a, level->diagonal.inverse, rap_clear_cells(ctx));
    rap_read_cells(ctx, &fault, 1);
    if (rap_norm(ctx, rap_vec_for(level->a, level->diagonal.inverse)) == 0)
        fault = (uint64_t)level->a.rows * RAP_FAULT_KINDS + RAP_FAULT_NO_DIAGONAL;
    return check_fault(level, fault);
}

rap_status rap_check_diagonals(rap_level *first, int count)
{
    uint64_t cells[RAP_CELL_COUNT];
    rap_read_cells(first->arena.ctx, cells, RAP_CELL_COUNT);
    for (rap_level *level = first; level < first + count; level++) {
        RAP_TRY(check_fault(level, cells[level->number]));
        if (level->number > 0)
            continue;
        if (cells[ZERO_ROWS_CELL])
            RAP_TRY(check_zero_rows(level));
        rap_set_note(level, RAP_NOTE_ZERO_ROWS, cells[ZERO_ROWS_CELL]);
    }
    return RAP_SUCCESS;
}

bool rap_is_diagonally_dominant(const rap_level *level)
{
    /* A dominant row's l1 sum is at most twice its diagonal. */
    const double bound = 2.1;
    rap_context *ctx = level->arena.ctx;
    return rap_amg_values(ctx, level->a)
               ->sum_l1_ratios(&ctx->queue, level->a, level->diagonal.positions,
                               level->diagonal.inverse) <= bound * (double)level->a.nnz;
}
