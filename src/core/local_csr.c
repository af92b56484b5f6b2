#include "core/local_csr.h"

#include <inttypes.h>

rap_local_csr rap_csr_like(rap_local_csr like, int64_t rows, int64_t cols)
{
    return (rap_local_csr){
        .rows = rows, .cols = cols, .value_type = like.value_type, .index_type = like.index_type};
}

rap_local_csr rap_csr_with_rows_of(rap_local_csr like, int64_t cols)
{
    rap_local_csr result = rap_csr_like(like, like.rows, cols);
    result.origin = like.origin;
    return rap_row_window(result, like.skipped_before, like.rows - like.skipped_after);
}

rap_local_csr rap_shape_after(rap_local_csr a, rap_op op)
{
    rap_local_csr shape =
        op == RAP_OP_NONE ? rap_csr_like(a, a.rows, a.cols) : rap_csr_like(a, a.cols, a.rows);
    shape.nnz = a.nnz;
    return shape;
}

rap_status rap_check_fits(rap_context *ctx, const char *name, rap_local_csr a, int base)
{
    if (a.index_type != RAP_INDEX_64 && (a.rows > INT32_MAX || a.cols > INT32_MAX))
        return RAP_FAIL(ctx, RAP_ERROR_OVERFLOW,
                        "%s is %" PRId64 " x %" PRId64
                        ", too large for 32-bit indices; use RAP_INDEX_64",
                        name, a.rows, a.cols);
    if (a.index_type == RAP_INDEX_32 && a.nnz > INT32_MAX - base)
        return RAP_FAIL(ctx, RAP_ERROR_OVERFLOW,
                        "%s has %" PRId64 " entries, too many for 32-bit row offsets; use the "
                        "64-bit ones of RAP_INDEX_MIXED",
                        name, a.nnz);
    return RAP_SUCCESS;
}

rap_status rap_allocate_offsets(rap_arena *arena, rap_local_csr *a)
{
    a->offsets = rap_allocate(arena, a->rows + 1, rap_offset_size(a->index_type));
    return arena->status;
}

rap_status rap_scan_offsets(rap_context *ctx, const char *name, rap_local_csr *a,
                            int64_t *longest_row)
{
    rap_tally tally;
    RAP_TRY(rap_scan_and_tally(ctx, a->offsets, a->rows, rap_offset_size(a->index_type), &tally));
    a->nnz = tally.total;
    *longest_row = tally.largest;
    return rap_check_fits(ctx, name, *a, 0);
}

rap_status rap_allocate_entries(rap_arena *arena, rap_local_csr *a)
{
    a->columns = rap_allocate(arena, a->nnz, rap_column_size(a->index_type));
    a->values = rap_allocate(arena, a->nnz, rap_value_size(a->value_type));
    return arena->status;
}

rap_status rap_complete_offsets(rap_arena *arena, const char *name, rap_local_csr *a)
{
    int64_t longest_row = 0;
    RAP_TRY(rap_scan_offsets(arena->ctx, name, a, &longest_row));
    return rap_allocate_entries(arena, a);
}

void rap_release_columns(rap_arena *arena, rap_local_csr *a)
{
    rap_release(arena, a->columns);
    a->columns = NULL;
}

void rap_release_csr(rap_arena *arena, rap_local_csr *a)
{
    rap_release(arena, a->offsets);
    rap_release(arena, a->columns);
    rap_release(arena, a->values);
    a->offsets = a->columns = a->values = NULL;
}

rap_status rap_copy_csr(rap_arena *arena, rap_local_csr a, rap_local_csr *copy)
{
    *copy = a;
    RAP_TRY(rap_allocate_offsets(arena, copy));
    RAP_TRY(rap_allocate_entries(arena, copy));
    rap_copy_within(arena->ctx, copy->offsets, a.offsets, rap_offsets_bytes(a));
    rap_copy_within(arena->ctx, copy->columns, a.columns, rap_columns_bytes(a));
    rap_copy_within(arena->ctx, copy->values, a.values, rap_values_bytes(a));
    return RAP_SUCCESS;
}

rap_status rap_transpose_into(rap_context *ctx, rap_local_csr a, rap_transpose *t)
{
    const rap_core_pattern_kernels *kernels = rap_core_pattern(ctx, a);
    rap_arena scratch = {.ctx = ctx};
    void *workspace = rap_allocate(&scratch, (int64_t)kernels->transpose_bytes(&ctx->queue, a), 1);
    RAP_TRY(scratch.status);
    ctx->symbolic_passes++;
    kernels->transpose(&ctx->queue, a, t->csr, t->sources, workspace);
    t->csr.sorted = !a.may_repeat;
    t->csr.may_repeat = a.may_repeat;
    t->csr.nodes = (rap_node_shape){a.nodes.cols, a.nodes.rows};
    rap_release_all(&scratch);
    return RAP_SUCCESS;
}

rap_status rap_transpose_pattern(rap_arena *arena, rap_local_csr a, rap_transpose *t)
{
    t->csr = rap_shape_after(a, RAP_OP_TRANSPOSE);
    t->sources = rap_allocate(arena, a.nnz, rap_offset_size(a.index_type));
    RAP_TRY(rap_allocate_offsets(arena, &t->csr));
    RAP_TRY(rap_allocate_entries(arena, &t->csr));
    return rap_transpose_into(arena->ctx, a, t);
}

void rap_transpose_values(rap_context *ctx, const rap_transpose *t, const void *values,
                          bool conjugated)
{
    rap_core_values(ctx, t->csr)
        ->gather(&ctx->queue, t->csr.nnz, values, t->sources, conjugated, t->csr.values);
}
