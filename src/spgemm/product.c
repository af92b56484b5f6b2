#include "spgemm/product.h"

#include "core/arguments.h"
#include "core/ranks.h"

#include <math.h>

static const rap_spgemm_pattern_kernels *pattern_kernels(const rap_context *ctx, rap_view c)
{
    return RAP_PATTERN_KERNELS(rap_spgemm_pattern_tables, ctx, c);
}

rap_status rap_read_budget(rap_context *ctx, const rap_csrgemm_options *options, int64_t *bytes)
{
    rap_csrgemm_options checked;
    RAP_TRY(rap_read_options(ctx, options, &checked, sizeof checked));
    if (checked.plan_budget < RAP_NONE)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_SIZE,
                        "plan_budget is %" PRId64 "; it must be a number of bytes or RAP_NONE",
                        checked.plan_budget);
    *bytes = checked.plan_budget == 0 ? INT64_MAX : checked.plan_budget;
    return RAP_SUCCESS;
}

rap_status rap_spend(rap_context *ctx, rap_allowance *allowance, int64_t entries, double weight)
{
    if (isinf(allowance->entries))
        return RAP_SUCCESS;
    allowance->entries -= weight * (double)rap_count_of_ranks(ctx, entries);
    return allowance->entries >= 0 ? ctx->ranks.failure : RAP_ERROR_OVERFLOW;
}

void rap_product_reset(rap_context *ctx, rap_product *plan)
{
    rap_release_all(&plan->arena);
    *plan = (rap_product){.arena = {.ctx = ctx}};
}

size_t rap_product_workspace_bytes(rap_context *ctx, const rap_operands *in, rap_view c)
{
    return pattern_kernels(ctx, c)->workspace_bytes(&ctx->queue, in, c);
}

/* The caller's workspace, or one from the plan's arena; rap_release passes over the former. */
static void *workspace_or_own(rap_product *plan, const rap_operands *in, rap_view c, void *given)
{
    if (given)
        return given;
    return rap_allocate(&plan->arena, (int64_t)rap_product_workspace_bytes(plan->arena.ctx, in, c),
                        1);
}

/* Not for a product that could overflow: it is to hear that, and not run out of memory first. */
static rap_status allocate_waiting(rap_product *plan, const rap_operands *in, rap_view c,
                                   void *workspace)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = pattern_kernels(ctx, c);
    rap_product_layout *layout = &plan->layout;
    if (!kernels->take_samples || layout->products == 0)
        return RAP_SUCCESS;
    kernels->take_samples(in, layout, c, workspace);
    if (c.index_type != RAP_INDEX_32 ||
        layout->waiting_bytes / (int64_t)sizeof(int32_t) < INT32_MAX)
        layout->waiting = rap_allocate(&plan->arena, layout->waiting_bytes, 1);
    return plan->arena.status;
}

static rap_status count_within(rap_product *plan, const rap_operands *in, void *workspace,
                               rap_allowance *allowance, rap_view *c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = pattern_kernels(ctx, *c);
    rap_product_layout *layout = &plan->layout;
    layout->steps_before = rap_allocate(&plan->arena, c->rows + 1, sizeof(int64_t));
    workspace = workspace_or_own(plan, in, *c, workspace);
    RAP_TRY(plan->arena.status);
    ctx->symbolic_passes++;
    layout->products = kernels->count_steps(&ctx->queue, in, c->rows, layout->steps_before);
    RAP_TRY(rap_spend(ctx, allowance, layout->products, 1.0 / 3));
    rap_tally tally;
    RAP_TRY(rap_scan_and_tally(ctx, layout->steps_before, c->rows, sizeof(int64_t), &tally));
    layout->steps = tally.total;
    layout->most_steps = tally.largest;
    RAP_TRY(allocate_waiting(plan, in, *c, workspace));
    kernels->count_rows(&ctx->queue, in, layout, *c, workspace);
    rap_release(&plan->arena, workspace);
    RAP_TRY(rap_scan_offsets(ctx, "the product", c, &layout->longest_row));
    return rap_spend(ctx, allowance, c->nnz, 1);
}

rap_status rap_product_count(rap_product *plan, const rap_operands *in, void *workspace,
                             rap_view *c)
{
    return count_within(plan, in, workspace, &(rap_allowance){RAP_NONE, INFINITY}, c);
}

static rap_status cut_tiles(rap_product *plan, const rap_operands *in, rap_view c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = pattern_kernels(ctx, c);
    rap_product_layout *layout = &plan->layout;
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

static bool schedule_fits(const rap_product *plan, const rap_operands *in, rap_view c,
                          int64_t budget)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = pattern_kernels(ctx, c);
    const rap_product_layout *layout = &plan->layout;
    const size_t bytes = (size_t)(layout->tile_count + 1) * sizeof *layout->tiles +
                         kernels->schedule_bytes(in, layout) +
                         kernels->scratch_bytes(&ctx->queue, in, layout, c, true);
    return layout->largest_tile > 0 && (int64_t)bytes <= budget;
}

static void decide_on_schedule(rap_product *plan, const rap_operands *in, rap_view c,
                               int64_t budget)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = pattern_kernels(ctx, c);
    rap_product_layout *layout = &plan->layout;
    if (layout->products == 0 || budget <= 0)
        return;
    if (kernels->choose_schedule)
        kernels->choose_schedule(&ctx->queue, in, layout, c);
    layout->has_schedule = schedule_fits(plan, in, c, budget);
    if (layout->has_schedule)
        plan->schedule_bytes = (int64_t)kernels->schedule_bytes(in, layout);
}

static rap_status allocate_for_numeric(rap_product *plan, const rap_operands *in, rap_view c)
{
    rap_context *ctx = plan->arena.ctx;
    rap_product_layout *layout = &plan->layout;
    if (layout->products == 0)
        return RAP_SUCCESS;
    if (layout->has_schedule)
        layout->schedule = rap_allocate(&plan->arena, plan->schedule_bytes, 1);
    const size_t scratch_bytes =
        pattern_kernels(ctx, c)->scratch_bytes(&ctx->queue, in, layout, c, layout->has_schedule);
    if (scratch_bytes > 0)
        layout->scratch = rap_allocate(&plan->arena, (int64_t)scratch_bytes, 1);
    return plan->arena.status;
}

/* A schedule that has a pass of its own takes the place of the waiting columns. */
static rap_status fill_and_schedule(rap_product *plan, const rap_operands *in, void *workspace,
                                    rap_view *c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_pattern_kernels *kernels = pattern_kernels(ctx, *c);
    rap_product_layout *layout = &plan->layout;
    if (!kernels->write_schedule)
        RAP_TRY(allocate_for_numeric(plan, in, *c));
    c->sorted = kernels->fill_rows(&ctx->queue, in, layout, *c, workspace);
    c->may_repeat = false;
    rap_release(&plan->arena, layout->steps_before);
    rap_release(&plan->arena, layout->waiting);
    layout->steps_before = layout->waiting = NULL;
    if (!kernels->write_schedule)
        return RAP_SUCCESS;
    RAP_TRY(allocate_for_numeric(plan, in, *c));
    if (layout->has_schedule)
        kernels->write_schedule(&ctx->queue, in, layout, *c, workspace);
    return RAP_SUCCESS;
}

rap_status rap_product_symbolic(rap_product *plan, const rap_operands *in, void *workspace,
                                int64_t budget, rap_view *c)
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

void rap_product_numeric(const rap_product *plan, const rap_operands *in, rap_scalar alpha,
                         rap_scalar beta, rap_view c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_value_kernels *kernels = RAP_VALUE_KERNELS(rap_spgemm_value_tables, ctx, c);
    if (plan->layout.products > 0)
        kernels->multiply(&ctx->queue, in, &plan->layout, alpha, c);
    else
        rap_fill(ctx, c.values, 0, rap_values_bytes(c));
    if (in->d.nnz > 0)
        kernels->add(&ctx->queue, beta, in->d, c);
}

/* Unless C has its array already. Done late, it can take the place of the symbolic stage's memory.
 */
static rap_status allocate_values(rap_arena *arena, rap_view *c)
{
    if (!c->values)
        c->values = rap_allocate(arena, c->nnz, rap_value_size(c->value_type));
    return arena->status;
}

rap_status rap_product_finish_once(rap_product *plan, const rap_operands *in, rap_scalar alpha,
                                   rap_scalar beta, rap_arena *arena, rap_view *c)
{
    rap_context *ctx = plan->arena.ctx;
    const rap_spgemm_value_kernels *kernels = RAP_VALUE_KERNELS(rap_spgemm_value_tables, ctx, *c);
    void *workspace = workspace_or_own(plan, in, *c, NULL);
    RAP_TRY(plan->arena.status);
    if (kernels->fill_and_multiply && plan->layout.products > 0 && in->d.nnz == 0) {
        RAP_TRY(allocate_values(arena, c));
        if (kernels->fill_and_multiply(&ctx->queue, in, &plan->layout, alpha, c, workspace))
            return rap_finish(ctx, RAP_SUCCESS);
    }
    RAP_TRY(rap_product_symbolic(plan, in, workspace, RAP_NONE, c));
    RAP_TRY(allocate_values(arena, c));
    rap_product_numeric(plan, in, alpha, beta, *c);
    return RAP_SUCCESS;
}

static rap_status count_into(rap_product *plan, const rap_operands *in, rap_row_order order,
                             rap_allowance *allowance, rap_arena *arena, rap_view *c)
{
    const rap_view like = in->a.offsets ? in->a : in->d;
    *c = rap_view_like(like, like.rows, in->a.offsets ? in->b.cols : like.cols);
    rap_product_reset(arena->ctx, plan);
    plan->layout.any_order = order == RAP_ANY_ORDER;
    RAP_TRY(rap_allocate_offsets(arena, c));
    RAP_TRY(count_within(plan, in, NULL, allowance, c));
    c->columns = rap_allocate(arena, c->nnz, rap_column_size(c->index_type));
    return arena->status;
}

rap_status rap_product_plan(rap_product *plan, rap_view a, rap_view b, rap_row_order order,
                            rap_allowance *allowance, rap_arena *arena, rap_view *c)
{
    const rap_operands in = {.a = a, .b = b};
    RAP_TRY(count_into(plan, &in, order, allowance, arena, c));
    RAP_TRY(rap_product_symbolic(plan, &in, NULL, allowance->schedule_bytes, c));
    allowance->schedule_bytes -= plan->schedule_bytes;
    return allocate_values(arena, c);
}

rap_status rap_plan_merge(rap_product *plan, rap_view a, rap_arena *arena, rap_view *c)
{
    const rap_operands in = {.d = a};
    RAP_TRY(count_into(plan, &in, RAP_SORTED_ROWS, &(rap_allowance){RAP_NONE, INFINITY}, arena, c));
    RAP_TRY(rap_product_symbolic(plan, &in, NULL, RAP_NONE, c));
    return allocate_values(arena, c);
}

void rap_merge_values(const rap_product *plan, rap_view a, rap_view c)
{
    const rap_operands in = {.d = a};
    rap_product_numeric(plan, &in, rap_real_scalar(0), rap_real_scalar(1), c);
}

void rap_product_compute(const rap_product *plan, rap_view a, rap_view b, rap_view c)
{
    const rap_operands in = {.a = a, .b = b};
    rap_product_numeric(plan, &in, rap_real_scalar(1), rap_real_scalar(0), c);
}

rap_status rap_multiply_once(rap_arena *arena, rap_view a, rap_view b, rap_row_order order,
                             rap_view *c)
{
    rap_product plan = {0};
    const rap_operands in = {.a = a, .b = b};
    rap_status status =
        count_into(&plan, &in, order, &(rap_allowance){RAP_NONE, INFINITY}, arena, c);
    if (status == RAP_SUCCESS)
        status =
            rap_product_finish_once(&plan, &in, rap_real_scalar(1), rap_real_scalar(0), arena, c);
    rap_release_all(&plan.arena);
    return status;
}
