#include "core/nodes.h"

rap_status rap_node_pattern(rap_arena *arena, rap_local_csr a, rap_local_csr *pattern)
{
    const rap_node_shape shape = a.nodes;
    *pattern = rap_csr_like(a, a.rows / shape.rows, a.cols / shape.cols);
    pattern->nnz = a.nnz / shape.rows / shape.cols;
    pattern->sorted = a.sorted;
    pattern->skipped_before = a.skipped_before / shape.rows;
    pattern->skipped_after = a.skipped_after / shape.rows;
    pattern->origin = a.origin / shape.rows;
    pattern->columns = rap_allocate(arena, pattern->nnz, rap_column_size(a.index_type));
    RAP_TRY(rap_allocate_offsets(arena, pattern));
    rap_core_pattern(arena->ctx, a)->contract_nodes(&arena->ctx->queue, a, *pattern);
    return RAP_SUCCESS;
}

rap_status rap_expanded_shape(rap_context *ctx, const char *name, rap_local_csr pattern,
                              rap_node_shape shape, rap_local_csr *a)
{
    const int64_t most = INT64_MAX / shape.rows / shape.cols;
    if (pattern.rows > most || pattern.cols > most || pattern.nnz > most)
        return RAP_FAIL(ctx, RAP_ERROR_OVERFLOW, "%s is too large for 64-bit indices", name);
    *a = rap_csr_like(pattern, pattern.rows * shape.rows, pattern.cols * shape.cols);
    a->nnz = pattern.nnz * shape.rows * shape.cols;
    a->sorted = pattern.sorted;
    a->may_repeat = pattern.may_repeat;
    a->nodes = pattern.may_repeat ? (rap_node_shape){0} : shape;
    return rap_check_fits(ctx, name, *a, 0);
}

rap_status rap_expand_into(rap_arena *arena, rap_local_csr pattern, rap_node_shape shape,
                           rap_local_csr *a)
{
    rap_context *ctx = arena->ctx;
    RAP_TRY(rap_allocate_offsets(arena, a));
    RAP_TRY(rap_allocate_entries(arena, a));
    rap_core_pattern(ctx, *a)->expand_offsets(&ctx->queue, pattern, shape, *a);
    rap_core_pattern(ctx, *a)->expand_columns(&ctx->queue, pattern, shape, *a);
    return RAP_SUCCESS;
}

rap_status rap_expand_pattern(rap_arena *arena, const char *name, rap_local_csr pattern,
                              rap_node_shape shape, rap_local_csr *a)
{
    RAP_TRY(rap_expanded_shape(arena->ctx, name, pattern, shape, a));
    return rap_expand_into(arena, pattern, shape, a);
}

bool rap_has_whole_blocks(rap_context *ctx, rap_local_csr a, rap_node_shape shape)
{
    if (a.may_repeat || a.rows % shape.rows != 0 || a.cols % shape.cols != 0)
        return false;
    return (a.nodes.rows == shape.rows && a.nodes.cols == shape.cols) ||
           rap_core_pattern(ctx, a)->has_whole_blocks(&ctx->queue, a, shape);
}
