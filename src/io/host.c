#include "io/host.h"

#include "core/host_loops.h"

static const double GIB = 1024.0 * 1024.0 * 1024.0;

rap_status rap_check_matrix_types(rap_context *ctx, rap_value_type value_type,
                                  rap_index_type index_type)
{
    const rap_csr types = {
        .struct_size = sizeof types, .value_type = value_type, .index_type = index_type};
    rap_csr checked;
    return rap_read_csr(ctx, &types, &checked);
}

rap_status rap_check_room(rap_context *ctx, const char *name, double bytes)
{
    const double physical = (double)ctx->physical_bytes;
    if (bytes <= physical)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_OUT_OF_MEMORY,
                    "out of memory: %s needs %.1f GiB, and this machine has %.1f GiB", name,
                    bytes / GIB, physical / GIB);
}

double rap_matrix_bytes(rap_local_csr a)
{
    return (double)rap_offsets_bytes(a) + (double)rap_columns_bytes(a) +
           (double)rap_values_bytes(a);
}

rap_status rap_allocate_host_offsets(rap_arena *arena, rap_local_csr *a)
{
    a->offsets = rap_allocate_host(arena, a->rows + 1, rap_offset_size(a->index_type));
    return arena->status;
}

rap_status rap_allocate_counted_entries(rap_arena *arena, const char *name, rap_local_csr *a)
{
    RAP_TRY(rap_host_scan(arena, a->offsets, a->rows, rap_offset_size(a->index_type), &a->nnz));
    RAP_TRY(rap_check_fits(arena->ctx, name, *a, 0));
    a->columns = rap_allocate_host(arena, a->nnz, rap_column_size(a->index_type));
    a->values = rap_allocate_host(arena, a->nnz, rap_value_size(a->value_type));
    return arena->status;
}

/* Gives `to` the buffer, or a device copy in its place. */
static void *hand_over(rap_arena *from, void *buffer, size_t bytes, rap_arena *to)
{
    if (!from->ctx->on_gpu) {
        rap_move_buffer(from, buffer, to);
        return buffer;
    }
    void *copy = rap_allocate(to, (int64_t)bytes, 1);
    if (copy)
        rap_upload(from->ctx, copy, buffer, bytes);
    rap_release(from, buffer);
    return copy;
}

rap_status rap_matrix_from_host(rap_arena *arena, rap_local_csr a, rap_matrix **matrix)
{
    rap_arena own = {.ctx = arena->ctx};
    a.offsets = hand_over(arena, a.offsets, rap_offsets_bytes(a), &own);
    a.columns = hand_over(arena, a.columns, rap_columns_bytes(a), &own);
    a.values = hand_over(arena, a.values, rap_values_bytes(a), &own);
    const rap_status status =
        own.status == RAP_SUCCESS ? rap_matrix_adopt(&own, a, matrix) : own.status;
    rap_release_all(&own);
    return rap_finish(arena->ctx, status);
}

static void *download(rap_arena *arena, const void *array, size_t bytes)
{
    void *copy = rap_allocate_host(arena, (int64_t)bytes, 1);
    if (copy)
        rap_download(arena->ctx, copy, array, bytes);
    return copy;
}

rap_status rap_matrix_to_host(rap_arena *arena, const rap_matrix *matrix, rap_local_csr *a)
{
    RAP_TRY(rap_check_whole(arena->ctx, "the matrix", matrix));
    *a = rap_matrix_fetch(matrix);
    if (!matrix->ctx->on_gpu)
        return RAP_SUCCESS;
    a->offsets = download(arena, a->offsets, rap_offsets_bytes(*a));
    a->columns = download(arena, a->columns, rap_columns_bytes(*a));
    a->values = download(arena, a->values, rap_values_bytes(*a));
    return rap_finish(matrix->ctx, arena->status);
}

rap_status rap_dense_from_host(rap_context *ctx, rap_value_type type, int64_t rows, int64_t cols,
                               void *values, rap_dense **dense)
{
    const rap_array array = {.struct_size = sizeof array,
                             .rows = rows,
                             .cols = cols,
                             .values = values,
                             .value_type = type};
    return rap_dense_copy(ctx, &array, dense);
}

rap_status rap_dense_to_host(rap_arena *arena, const rap_dense *dense, void **values)
{
    const rap_array *array = &dense->array;
    *values =
        rap_allocate_host(arena, array->rows * array->cols, rap_value_size(array->value_type));
    RAP_TRY(arena->status);
    return rap_dense_get_values(dense, *values, RAP_MEMORY_HOST);
}
