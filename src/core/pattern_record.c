#include "core/pattern_record.h"

#include "core/nodes.h"

static rap_status record_runs(rap_arena *arena, rap_local_csr a, void *runs_before,
                              rap_pattern_record *record)
{
    rap_context *ctx = arena->ctx;
    const rap_core_pattern_kernels *kernels = rap_core_pattern(ctx, a);
    const size_t width = rap_column_size(a.index_type);
    int64_t count = 0;
    kernels->mark_runs(&ctx->queue, a, record->stride, runs_before);
    RAP_TRY(rap_scan(ctx, runs_before, a.rows, rap_offset_size(a.index_type), &count));
    record->templates = rap_csr_like(a, count, a.cols);
    record->first_rows = rap_allocate(arena, count, width);
    RAP_TRY(rap_allocate_offsets(arena, &record->templates));
    kernels->count_templates(&ctx->queue, a, runs_before, *record);
    RAP_TRY(rap_scan(ctx, record->templates.offsets, count, rap_offset_size(a.index_type),
                     &record->templates.nnz));
    record->templates.columns = rap_allocate(arena, record->templates.nnz, width);
    RAP_TRY(arena->status);
    kernels->fill_templates(&ctx->queue, a, *record);
    return RAP_SUCCESS;
}

/* On a grid each row has the columns of the one before plus 1. The rows of a node all have the same
 * columns. */
rap_status rap_record_pattern(rap_arena *arena, rap_local_csr a, rap_pattern_record *record)
{
    rap_arena scratch = {.ctx = arena->ctx};
    void *runs_before = rap_allocate(&scratch, a.rows + 1, rap_offset_size(a.index_type));
    RAP_TRY(scratch.status);
    *record = (rap_pattern_record){.stride = rap_has_nodes(a) ? 0 : 1};
    const rap_status status = record_runs(arena, a, runs_before, record);
    rap_release_all(&scratch);
    return status;
}

rap_status rap_restore_pattern(rap_arena *arena, rap_pattern_record record, rap_local_csr *a)
{
    rap_context *ctx = arena->ctx;
    const rap_core_pattern_kernels *kernels = rap_core_pattern(ctx, *a);
    RAP_TRY(rap_allocate_offsets(arena, a));
    kernels->count_restored(&ctx->queue, record, *a);
    RAP_TRY(rap_complete_offsets(arena, "the matrix", a));
    kernels->fill_restored(&ctx->queue, record, *a);
    return RAP_SUCCESS;
}
