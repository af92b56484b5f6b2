#include "compact/compact.h"

#include "core/base.h"
#include "core/nodes.h"

/* With more slots than this for each entry, a copy is no smaller than the CSR. */
enum { MOST_SLOTS_PER_ENTRY = 2 };

/* A small matrix may be mostly padding, at no cost that matters. */
enum { FREE_SLOTS = 1 << 16 };

enum { MOST_INDICES = INT32_MAX - RAP_BLOCK_ROWS };

static const rap_compact_pattern_kernels *pattern_kernels(const rap_context *ctx, rap_view a)
{
    return RAP_PATTERN_KERNELS(rap_compact_pattern_tables, ctx, a);
}

static const rap_compact_value_kernels *value_kernels(const rap_context *ctx, rap_view a)
{
    return RAP_VALUE_KERNELS(rap_compact_value_tables, ctx, a);
}

static int64_t blocks_of(rap_view a)
{
    return (a.rows + RAP_BLOCK_ROWS - 1) / RAP_BLOCK_ROWS;
}

static rap_status shape_blocks(rap_arena *copy, rap_arena *scratch, rap_compact_plan *plan)
{
    rap_context *ctx = copy->ctx;
    const rap_compact_pattern_kernels *kernels = pattern_kernels(ctx, plan->a);
    const int64_t blocks = blocks_of(plan->a);
    plan->slices.blocks = rap_allocate(copy, blocks, sizeof(rap_block));
    plan->slices.ends = rap_allocate(copy, blocks * kernels->slices_in_block, sizeof(uint16_t));
    plan->slices.order = rap_allocate(copy, blocks * RAP_BLOCK_ROWS, sizeof(rap_placed_row));
    RAP_TRY(copy->status);
    plan->surveys = rap_allocate(scratch, blocks, sizeof *plan->surveys);
    plan->slots = rap_allocate(scratch, blocks + 1, sizeof *plan->slots);
    plan->column_words = rap_allocate(scratch, blocks + 1, sizeof *plan->column_words);
    RAP_TRY(scratch->status);
    kernels->shape_blocks(&ctx->queue, *plan);
    return RAP_SUCCESS;
}

/* Leaves the slices without blocks if they would be mostly padding. */
static rap_status plan_slices(rap_arena *copy, rap_arena *scratch, bool has_tails,
                              rap_compact_plan *plan)
{
    rap_context *ctx = copy->ctx;
    const rap_view a = plan->a;
    const size_t words = (rap_is_complex(a.value_type) ? 2 : 1) * sizeof(uint32_t);
    int64_t slots = 0;
    int64_t column_words = 0;
    RAP_TRY(shape_blocks(copy, scratch, plan));
    RAP_TRY(rap_scan(ctx, plan->slots, blocks_of(a), sizeof(int64_t), &slots));
    if (slots > MOST_SLOTS_PER_ENTRY * a.nnz + FREE_SLOTS) {
        rap_release_all(copy);
        plan->slices = (rap_slices){0};
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_scan(ctx, plan->column_words, blocks_of(a), sizeof(int64_t), &column_words));
    plan->slices.is_mostly_diagonals = 4 * column_words < slots;
    plan->slices.column_words = rap_allocate(copy, column_words, sizeof(uint16_t));
    plan->slices.heads = rap_allocate(copy, slots, words);
    plan->slices.tails = has_tails ? rap_allocate(copy, slots, words) : NULL;
    RAP_TRY(copy->status);
    pattern_kernels(ctx, a)->fill_columns(&ctx->queue, *plan);
    return RAP_SUCCESS;
}

rap_status rap_plan_compact(rap_arena *arena, rap_view a, rap_compact_request request,
                            rap_compact *compact)
{
    const bool is_single = rap_is_single(a.value_type);
    *compact = (rap_compact){.block_sums = rap_allocate(arena, blocks_of(a), RAP_PARTIAL_BYTES),
                             .is_made = true,
                             .is_exact = request.is_exact || is_single};
    const bool has_32_bit_indices = a.rows <= MOST_INDICES && a.cols <= MOST_INDICES;
    if (arena->status != RAP_SUCCESS || request.saves_memory || !has_32_bit_indices)
        return arena->status;
    rap_arena copy = {.ctx = arena->ctx};
    rap_arena scratch = {.ctx = arena->ctx};
    rap_compact_plan plan = {
        .a = a, .safe_begin = request.safe_begin, .safe_end = request.safe_end};
    plan.reach = request.finds_reach && !arena->ctx->on_gpu ? rap_clear_cells(arena->ctx) : NULL;
    const rap_status status = plan_slices(&copy, &scratch, request.is_exact && !is_single, &plan);
    rap_release_all(&scratch);
    rap_move_all(&copy, arena);
    compact->slices = plan.slices;
    if (plan.reach)
        rap_download(arena->ctx, &compact->reach, plan.reach, sizeof compact->reach);
    return status;
}

rap_status rap_plan_node_copy(rap_arena *arena, rap_view a, bool is_made, bool has_heads,
                              rap_compact *compact)
{
    *compact = (rap_compact){.is_made = is_made, .is_exact = true};
    if (has_heads)
        compact->nodes.heads = rap_allocate(arena, a.nnz, rap_value_size(a.value_type) / 2);
    return rap_node_pattern(arena, a, &compact->nodes.pattern);
}

void rap_fill_compact(rap_context *ctx, const rap_compact *compact, rap_view a,
                      rap_row_totals totals)
{
    if (!rap_is_compact(compact))
        return;
    if (compact->nodes.pattern.offsets)
        value_kernels(ctx, a)->fill_heads(&ctx->queue, a, compact->nodes.heads, totals);
    else if (compact->slices.blocks)
        value_kernels(ctx, a)->fill_values(&ctx->queue, a, compact->slices, totals);
    else if (totals.sums || totals.sizes)
        value_kernels(ctx, a)->total_rows(&ctx->queue, a, totals);
}

static void pass_on_bundles(rap_context *ctx, const rap_compact *compact, rap_link link)
{
    if (!rap_serves(compact, link.pass)) {
        link.slices = (rap_slices){0};
        link.block_sums = NULL;
        link.pass.partner = NULL;
        link.pass.is_rounded &= compact->nodes.pattern.offsets != NULL;
    }
    value_kernels(ctx, link.a)->bundle_pass(&ctx->queue, &link);
}

void rap_pass_rows(rap_context *ctx, const rap_compact *compact, rap_view a, rap_pass pass)
{
    const rap_compact_value_kernels *kernels = value_kernels(ctx, a);
    const rap_link link = rap_link_of(compact, a, pass);
    if (pass.width)
        pass_on_bundles(ctx, compact, link);
    else if (compact->nodes.pattern.offsets)
        kernels->node_pass(&ctx->queue, a, compact->nodes, pass);
    else if (rap_serves(compact, pass))
        kernels->compact_pass(&ctx->queue, &link);
    else
        kernels->csr_pass(&ctx->queue, a, pass);
}

void rap_pass_without_matrix(rap_context *ctx, rap_view a, rap_pass pass)
{
    const rap_link link = {.a = rap_view_like(a, a.rows, a.cols), .pass = pass};
    if (pass.width)
        value_kernels(ctx, a)->bundle_pass(&ctx->queue, &link);
    else
        value_kernels(ctx, a)->empty_pass(&ctx->queue, a.rows, pass);
}

void rap_run_links(rap_context *ctx, const rap_links *links)
{
    value_kernels(ctx, links->items->a)->run_links(&ctx->queue, links);
}

rap_scalar rap_dot_of_pass(rap_context *ctx, const rap_compact *compact, rap_view a)
{
    return value_kernels(ctx, a)->add_block_sums(&ctx->queue, blocks_of(a), compact->block_sums);
}

rap_status rap_fit_compact_to_bundles(rap_arena *arena, rap_view a, int width, rap_compact *compact)
{
    if (compact->block_sums)
        compact->block_sums =
            rap_allocate(arena, blocks_of(a) * RAP_BUNDLE_PARTS * width, RAP_PARTIAL_BYTES);
    return arena->status;
}

rap_by_place rap_dots_of_pass(rap_context *ctx, const rap_compact *compact, rap_view a, int width)
{
    return value_kernels(ctx, a)->add_bundle_sums(
        &ctx->queue, blocks_of(a) * RAP_BUNDLE_PARTS * width, compact->block_sums);
}
