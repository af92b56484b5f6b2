#include "spgemm/stages.h"

#include "core/ranks.h"

#include <math.h>

rap_status rap_spend(rap_context *ctx, rap_allowance *allowance, int64_t entries, double weight)
{
    if (isinf(allowance->entries))
        return RAP_SUCCESS;
    const double cost = weight * (double)rap_count_of_ranks(ctx, entries);
    allowance->is_exceeded = cost > allowance->entries;
    if (allowance->is_exceeded)
        return RAP_ERROR_OVERFLOW;
    allowance->entries -= cost;
    return ctx->ranks.failure;
}

rap_status rap_check_allowance(rap_context *ctx, rap_allowance *allowance, int64_t entries,
                               double weight)
{
    rap_allowance trial = *allowance;
    const rap_status status = rap_spend(ctx, &trial, entries, weight);
    allowance->is_exceeded = trial.is_exceeded;
    return status;
}

size_t rap_spgemm_workspace_bytes(rap_context *ctx, const rap_operands *in, rap_local_csr c)
{
    return rap_spgemm_pattern(ctx, c)->workspace_bytes(&ctx->queue, in, c);
}

/* The caller's workspace, or one from the plan's arena. rap_release ignores the former. */
static void *workspace_or_own(rap_spgemm_plan *plan, const rap_operands *in, rap_local_csr c,
                              void *given)
{
    if (given)
        return given;
    return rap_allocate(&plan->arena, (int64_t)rap_spgemm_workspace_bytes(plan->arena.ctx, in, c),
                        1);
}

/* Allocates room for the columns that counting finds. A product that may overflow its index type
 * gets none, so that it reports the overflow and does not run out of memory first. */
static rap_status allocate_saved_columns(rap_spgemm_plan *plan, const rap_operands *in,
                                         rap_local_csr c, void *workspace)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, c);
    rap_spgemm_layout *layout = &plan->layout;
    if (!kernels->take_samples || layout->products == 0)
        return RAP_SUCCESS;
    kernels->take_samples(in, layout, c, workspace);
    if (c.index_type != RAP_INDEX_32 || layout->saved_bytes / (int64_t)sizeof(int32_t) < INT32_MAX)
        layout->saved_columns = rap_allocate(&plan->arena, layout->saved_bytes, 1);
    return plan->arena.status;
}

rap_status rap_count_entries(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                             rap_allowance *allowance, rap_local_csr *c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, *c);
    rap_spgemm_layout *layout = &plan->layout;
    layout->tasks_before = rap_allocate(&plan->arena, c->rows + 1, sizeof(int64_t));
    workspace = workspace_or_own(plan, in, *c, workspace);
    RAP_TRY(plan->arena.status);
    ctx->symbolic_passes++;
    layout->products = kernels->count_tasks(&ctx->queue, in, c->rows, layout->tasks_before);
    RAP_TRY(rap_spend(ctx, allowance, layout->products, 1.0 / 3));
    rap_tally tally;
    RAP_TRY(rap_scan_and_tally(ctx, layout->tasks_before, c->rows, sizeof(int64_t), &tally));
    layout->tasks = tally.total;
    layout->most_tasks = tally.largest;
    RAP_TRY(allocate_saved_columns(plan, in, *c, workspace));
    kernels->count_rows(&ctx->queue, in, layout, *c, workspace);
    rap_release(&plan->arena, workspace);
    RAP_TRY(rap_scan_offsets(ctx, "the product", c, &layout->longest_row));
    return rap_spend(ctx, allowance, c->nnz, 1);
}

static rap_status cut_tiles(rap_spgemm_plan *plan, const rap_operands *in, rap_local_csr c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, c);
    rap_spgemm_layout *layout = &plan->layout;
    const int64_t chunk_rows = kernels->chunk_rows(&ctx->queue, layout, c);
    const int64_t chunk_count = (c.rows + chunk_rows - 1) / chunk_rows;
    int64_t *chunks = rap_allocate(&plan->arena, chunk_count + 1, sizeof *chunks);
    RAP_TRY(plan->arena.status);
    kernels->cut_tiles(&ctx->queue, in, layout, c, chunks, rap_clear_cells(ctx));
    RAP_TRY(rap_scan(ctx, chunks, chunk_count, sizeof *chunks, &layout->tile_count));
    uint64_t cells[RAP_TILE_CELLS];
    rap_read_cells(ctx, cells, RAP_TILE_CELLS);
    layout->largest_tile = (int64_t)cells[RAP_CELL_LARGEST_TILE];
    layout->has_long_rows = cells[RAP_CELL_LONG_ROWS];
    layout->tiles = rap_allocate(&plan->arena, layout->tile_count + 1, sizeof *layout->tiles);
    RAP_TRY(plan->arena.status);
    kernels->cut_tiles(&ctx->queue, in, layout, c, chunks, ctx->cells);
    rap_release(&plan->arena, chunks);
    return RAP_SUCCESS;
}

static bool schedule_fits(const rap_spgemm_plan *plan, const rap_operands *in, rap_local_csr c,
                          int64_t budget)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, c);
    const rap_spgemm_layout *layout = &plan->layout;
    const size_t bytes = (size_t)(layout->tile_count + 1) * sizeof *layout->tiles +
                         kernels->schedule_bytes(in, layout) +
                         kernels->scratch_bytes(&ctx->queue, in, layout, c, true);
    return layout->largest_tile > 0 && (int64_t)bytes <= budget;
}

static void decide_on_schedule(rap_spgemm_plan *plan, const rap_operands *in, rap_local_csr c,
                               int64_t budget)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, c);
    rap_spgemm_layout *layout = &plan->layout;
    if (layout->products == 0 || budget <= 0)
        return;
    if (kernels->choose_schedule)
        kernels->choose_schedule(&ctx->queue, in, layout, c);
    layout->has_schedule = schedule_fits(plan, in, c, budget);
    if (layout->has_schedule)
        plan->schedule_bytes = (int64_t)kernels->schedule_bytes(in, layout);
}

static rap_status allocate_for_numeric(rap_spgemm_plan *plan, const rap_operands *in,
                                       rap_local_csr c)
{
    rap_context *ctx = plan->arena.ctx;
    rap_spgemm_layout *layout = &plan->layout;
    if (layout->products == 0)
        return RAP_SUCCESS;
    if (layout->has_schedule)
        layout->schedule = rap_allocate(&plan->arena, plan->schedule_bytes, 1);
    const size_t scratch_bytes =
        rap_spgemm_pattern(ctx, c)->scratch_bytes(&ctx->queue, in, layout, c, layout->has_schedule);
    if (scratch_bytes > 0)
        layout->scratch = rap_allocate(&plan->arena, (int64_t)scratch_bytes, 1);
    return plan->arena.status;
}

/* If the back end writes the schedule in a separate pass, it is allocated after the saved columns
 * are released, which lowers the peak. */
static rap_status fill_and_schedule(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                                    rap_local_csr *c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, *c);
    rap_spgemm_layout *layout = &plan->layout;
    if (!kernels->write_schedule)
        RAP_TRY(allocate_for_numeric(plan, in, *c));
    c->sorted = kernels->fill_rows(&ctx->queue, in, layout, *c, workspace);
    c->may_repeat = false;
    rap_release(&plan->arena, layout->tasks_before);
    rap_release(&plan->arena, layout->saved_columns);
    layout->tasks_before = layout->saved_columns = NULL;
    if (!kernels->write_schedule)
        return RAP_SUCCESS;
    RAP_TRY(allocate_for_numeric(plan, in, *c));
    if (layout->has_schedule)
        kernels->write_schedule(&ctx->queue, in, layout, *c, workspace);
    return RAP_SUCCESS;
}

rap_status rap_find_columns(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                            int64_t budget, rap_local_csr *c)
{
    rap_context *ctx = plan->arena.ctx;
    RAP_TRY(cut_tiles(plan, in, *c));
    decide_on_schedule(plan, in, *c, budget);
    workspace = workspace_or_own(plan, in, *c, workspace);
    RAP_TRY(plan->arena.status);
    ctx->symbolic_passes++;
    RAP_TRY(fill_and_schedule(plan, in, workspace, c));
    rap_release(&plan->arena, workspace);
    return rap_finish(ctx, RAP_SUCCESS);
}

void rap_sum_products(const rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                      rap_scalar beta, rap_local_csr c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_value_kernels *kernels = rap_spgemm_values(ctx, c);
    if (plan->layout.products > 0)
        kernels->multiply(&ctx->queue, in, &plan->layout, alpha, c);
    else
        rap_fill(ctx, c.values, 0, rap_values_bytes(c));
    if (in->d.nnz > 0)
        kernels->add(&ctx->queue, beta, in->d, c);
}

rap_status rap_provide_values(rap_arena *arena, rap_local_csr *c)
{
    if (!c->values)
        c->values = rap_allocate(arena, c->nnz, rap_value_size(c->value_type));
    return arena->status;
}

rap_status rap_finish_unplanned(rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                                rap_scalar beta, rap_arena *arena, rap_local_csr *c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_value_kernels *kernels = rap_spgemm_values(ctx, *c);
    void *workspace = workspace_or_own(plan, in, *c, NULL);
    RAP_TRY(plan->arena.status);
    if (kernels->fill_and_multiply && plan->layout.products > 0 && in->d.nnz == 0) {
        RAP_TRY(rap_provide_values(arena, c));
        if (kernels->fill_and_multiply(&ctx->queue, in, &plan->layout, alpha, c, workspace))
            return rap_finish(ctx, RAP_SUCCESS);
    }
    RAP_TRY(rap_find_columns(plan, in, workspace, RAP_NONE, c));
    RAP_TRY(rap_provide_values(arena, c));
    rap_sum_products(plan, in, alpha, beta, *c);
    return RAP_SUCCESS;
}
