#include "sell/sell.h"

#include "core/base.h"
#include "core/nodes.h"

/* With more slots than this for each entry, a copy is no smaller than the CSR. */
enum { MOST_SLOTS_PER_ENTRY = 2 };

/* A small matrix may be mostly padding, at no cost that matters. */
enum { FREE_SLOTS = 1 << 16 };

enum { MOST_INDICES = INT32_MAX - RAP_PANEL_ROWS };

static const rap_sell_pattern_kernels *pattern_kernels(const rap_context *ctx, rap_local_csr a)
{
    return RAP_PATTERN_KERNELS(rap_sell_pattern_tables, ctx, a);
}

static const rap_sell_value_kernels *value_kernels(const rap_context *ctx, rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_sell_value_tables, ctx, a);
}

static int64_t panels_of(rap_local_csr a)
{
    return (a.rows + RAP_PANEL_ROWS - 1) / RAP_PANEL_ROWS;
}

static rap_status shape_panels(rap_arena *copy, rap_arena *scratch, rap_sell_plan *plan)
{
    rap_context *ctx = copy->ctx;
    const rap_sell_pattern_kernels *kernels = pattern_kernels(ctx, plan->a);
    const int64_t panels = panels_of(plan->a);
    plan->arrays.panels = rap_allocate(copy, panels, sizeof(rap_panel));
    plan->arrays.ends = rap_allocate(copy, panels * kernels->slices_in_panel, sizeof(uint16_t));
    plan->arrays.order = rap_allocate(copy, panels * RAP_PANEL_ROWS, sizeof(rap_placed_row));
    RAP_TRY(copy->status);
    plan->surveys = rap_allocate(scratch, panels, sizeof *plan->surveys);
    plan->slots = rap_allocate(scratch, panels + 1, sizeof *plan->slots);
    plan->column_words = rap_allocate(scratch, panels + 1, sizeof *plan->column_words);
    RAP_TRY(scratch->status);
    kernels->shape_panels(&ctx->queue, *plan);
    return RAP_SUCCESS;
}

/* Makes no copy, and leaves the arrays NULL, if it would be mostly padding. */
static rap_status plan_arrays(rap_arena *copy, rap_arena *scratch, rap_sell_request request,
                              rap_sell_plan *plan)
{
    rap_context *ctx = copy->ctx;
    const rap_local_csr a = plan->a;
    const size_t words = (rap_is_complex(a.value_type) ? 2 : 1) * sizeof(uint32_t);
    const bool has_low_words = request.is_exact && !rap_is_single(a.value_type);
    int64_t slots = 0;
    int64_t column_words = 0;
    const bool has_short_words = a.value_type == RAP_VALUE_DOUBLE;
    plan->arrays.has_short_words = has_short_words;
    plan->arrays.is_complex = rap_is_complex(a.value_type);
    RAP_TRY(shape_panels(copy, scratch, plan));
    RAP_TRY(rap_scan(ctx, plan->slots, panels_of(a), sizeof(int64_t), &slots));
    if (!request.is_permuted && slots > MOST_SLOTS_PER_ENTRY * a.nnz + FREE_SLOTS) {
        rap_release_all(copy);
        plan->arrays = (rap_sell_arrays){0};
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_scan(ctx, plan->column_words, panels_of(a), sizeof(int64_t), &column_words));
    plan->arrays.is_mostly_diagonals = 4 * (column_words - (has_short_words ? slots : 0)) < slots;
    plan->arrays.column_words = rap_allocate(copy, column_words, sizeof(uint16_t));
    if (has_short_words)
        plan->arrays.middle_words = rap_allocate(copy, slots, sizeof(uint16_t));
    else
        plan->arrays.high_words = rap_allocate(copy, slots, words);
    plan->arrays.low_words = has_low_words ? rap_allocate(copy, slots, words) : NULL;
    RAP_TRY(copy->status);
    pattern_kernels(ctx, a)->fill_columns(&ctx->queue, *plan);
    return RAP_SUCCESS;
}

rap_status rap_plan_sell(rap_arena *arena, rap_local_csr a, rap_sell_request request,
                         rap_sell *sell)
{
    const bool is_single = rap_is_single(a.value_type);
    *sell = (rap_sell){.panel_sums = rap_allocate(arena, panels_of(a), RAP_PARTIAL_BYTES),
                       .is_made = true,
                       .is_exact = request.is_exact || is_single};
    const bool has_32_bit_indices = a.rows <= MOST_INDICES && a.cols <= MOST_INDICES;
    if (arena->status != RAP_SUCCESS || request.saves_memory || !has_32_bit_indices)
        return arena->status;
    rap_arena copy = {.ctx = arena->ctx};
    rap_arena scratch = {.ctx = arena->ctx};
    rap_sell_plan plan = {.a = a, .safe_begin = request.safe_begin, .safe_end = request.safe_end};
    plan.reach = request.finds_reach && !arena->ctx->on_gpu ? rap_clear_cells(arena->ctx) : NULL;
    const rap_status status = plan_arrays(&copy, &scratch, request, &plan);
    rap_release_all(&scratch);
    rap_move_all(&copy, arena);
    sell->arrays = plan.arrays;
    sell->arrays.source_rows = request.source_rows;
    if (plan.reach)
        rap_download(arena->ctx, &sell->reach, plan.reach, sizeof sell->reach);
    return status;
}

rap_status rap_plan_node_copy(rap_arena *arena, rap_local_csr a, bool is_made, bool has_high_words,
                              rap_sell *sell)
{
    *sell = (rap_sell){.is_made = is_made, .is_exact = true};
    if (has_high_words)
        sell->nodes.high_words = rap_allocate(arena, a.nnz, rap_value_size(a.value_type) / 2);
    return rap_node_pattern(arena, a, &sell->nodes.pattern);
}

void rap_shorten_sell(rap_arena *arena, rap_sell *sell)
{
    if (sell->is_exact)
        return;
    rap_release(arena, sell->arrays.middle_words);
    sell->arrays.middle_words = NULL;
    sell->is_short = true;
}

void rap_release_sell(rap_arena *arena, rap_sell *sell)
{
    const rap_sell_arrays arrays = sell->arrays;
    void *buffers[] = {arrays.panels,       arrays.ends,       arrays.order,
                       arrays.column_words, arrays.high_words, arrays.middle_words,
                       arrays.low_words,    sell->panel_sums};
    for (size_t k = 0; k < RAP_COUNT(buffers); k++)
        rap_release(arena, buffers[k]);
    *sell = (rap_sell){0};
}

rap_status rap_restore_from_sell(rap_arena *arena, const rap_sell *sell, int64_t first_own,
                                 rap_local_csr *a)
{
    rap_context *ctx = arena->ctx;
    if (sell->nodes.pattern.offsets)
        return rap_expand_into(arena, sell->nodes.pattern, a->nodes, a);
    a->columns = NULL;
    RAP_TRY(rap_allocate_offsets(arena, a));
    pattern_kernels(ctx, *a)->restore_rows(&ctx->queue, sell->arrays, first_own, *a);
    RAP_TRY(rap_complete_offsets(arena, "the matrix", a));
    pattern_kernels(ctx, *a)->restore_rows(&ctx->queue, sell->arrays, first_own, *a);
    return RAP_SUCCESS;
}

void rap_fill_sell(rap_context *ctx, const rap_sell *sell, rap_local_csr a, rap_row_totals totals)
{
    if (!rap_has_sell(sell))
        return;
    if (sell->nodes.pattern.offsets)
        value_kernels(ctx, a)->fill_high_words(&ctx->queue, a, sell->nodes.high_words, totals);
    else if (sell->arrays.panels)
        value_kernels(ctx, a)->fill_values(&ctx->queue, a, sell->arrays, totals);
    else if (totals.sums || totals.sizes || totals.lumps)
        value_kernels(ctx, a)->total_rows(&ctx->queue, a, totals);
}

static void spmv_on_multivectors(rap_context *ctx, const rap_sell *sell, rap_spmv_stage stage)
{
    if (!rap_sell_can_run(sell, stage.spmv)) {
        stage.arrays = (rap_sell_arrays){0};
        stage.panel_sums = NULL;
        stage.spmv.partner = NULL;
        stage.spmv.is_rounded &= sell->nodes.pattern.offsets != NULL;
    }
    value_kernels(ctx, stage.a)->multivector_spmv(&ctx->queue, &stage);
}

void rap_spmv_rows(rap_context *ctx, const rap_sell *sell, rap_local_csr a, rap_fused_spmv spmv)
{
    const rap_sell_value_kernels *kernels = value_kernels(ctx, a);
    const rap_spmv_stage stage = rap_stage_of(sell, a, spmv);
    if (spmv.width)
        spmv_on_multivectors(ctx, sell, stage);
    else if (sell->nodes.pattern.offsets)
        kernels->node_spmv(&ctx->queue, a, sell->nodes, spmv);
    else if (rap_sell_can_run(sell, spmv))
        kernels->sell_spmv(&ctx->queue, &stage);
    else
        kernels->csr_spmv(&ctx->queue, a, spmv);
}

void rap_spmv_without_matrix(rap_context *ctx, rap_local_csr a, rap_fused_spmv spmv)
{
    const rap_spmv_stage stage = {.a = rap_csr_like(a, a.rows, a.cols), .spmv = spmv};
    if (spmv.width)
        value_kernels(ctx, a)->multivector_spmv(&ctx->queue, &stage);
    else
        value_kernels(ctx, a)->zero_spmv(&ctx->queue, a.rows, spmv);
}

void rap_run_stages(rap_context *ctx, const rap_spmv_stages *stages)
{
    value_kernels(ctx, stages->items->a)->run_stages(&ctx->queue, stages);
}

rap_scalar rap_dot_of_spmv(rap_context *ctx, const rap_sell *sell, rap_local_csr a)
{
    return value_kernels(ctx, a)->add_panel_sums(&ctx->queue, panels_of(a), sell->panel_sums);
}

rap_status rap_fit_sell_to_multivectors(rap_arena *arena, rap_local_csr a, int width,
                                        rap_sell *sell)
{
    if (sell->panel_sums)
        sell->panel_sums =
            rap_allocate(arena, panels_of(a) * RAP_MULTIVECTOR_PARTS * width, RAP_PARTIAL_BYTES);
    return arena->status;
}

rap_by_place rap_dots_of_spmv(rap_context *ctx, const rap_sell *sell, rap_local_csr a, int width)
{
    return value_kernels(ctx, a)->add_multivector_sums(
        &ctx->queue, panels_of(a) * RAP_MULTIVECTOR_PARTS * width, sell->panel_sums);
}
