/* The matrix handle: its life, its values and the way back to the caller's arrays. */
#include "core/matrix.h"

rap_status rap_check_types(rap_context *ctx, const char *name, rap_view a, rap_view expected)
{
    RAP_TRY(rap_check_value_type(ctx, name, a.value_type, expected.value_type));
    if (a.index_type == expected.index_type)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_TYPE_MISMATCH, "%s has index type %s where %s is needed", name,
                    rap_index_name(a.index_type), rap_index_name(expected.index_type));
}

rap_status rap_check_pattern(const char *name, const rap_matrix *matrix, rap_pattern_id planned)
{
    const rap_pattern_id id = matrix->id;
    const rap_view types = {.value_type = planned.value_type, .index_type = planned.index_type};
    RAP_TRY(rap_check_types(matrix->ctx, name, matrix->view, types));
    if (id.rows != planned.rows || id.cols != planned.cols || id.nnz != planned.nnz)
        return RAP_FAIL(matrix->ctx, RAP_ERROR_PATTERN_MISMATCH,
                        "%s has another pattern: %" PRId64 " x %" PRId64 " with %" PRId64
                        " entries, where %" PRId64 " x %" PRId64 " with %" PRId64 " was planned",
                        name, id.rows, id.cols, id.nnz, planned.rows, planned.cols, planned.nnz);
    if (id.hash != planned.hash)
        return RAP_FAIL(matrix->ctx, RAP_ERROR_PATTERN_MISMATCH,
                        "%s has another pattern: as many entries as were planned, but in other "
                        "places or another order",
                        name);
    return RAP_SUCCESS;
}

rap_status rap_matrix_adopt(rap_arena *arena, rap_view view, rap_matrix **matrix)
{
    rap_context *ctx = arena->ctx;
    const rap_pattern_id id = rap_identify(ctx, &view);
    RAP_TRY(rap_finish(ctx, RAP_SUCCESS));
    *matrix = rap_new(ctx, sizeof **matrix);
    if (!*matrix)
        return RAP_ERROR_OUT_OF_MEMORY;
    **matrix = (rap_matrix){.ctx = ctx, .arena = {.ctx = ctx}, .view = view, .id = id};
    rap_move_all(arena, &(*matrix)->arena);
    return RAP_SUCCESS;
}

void rap_matrix_set_borrowed(rap_matrix *matrix, const rap_csr *csr)
{
    matrix->borrowed = *csr;
    matrix->mirrored = csr->memory != matrix->ctx->memory;
}

rap_view rap_matrix_fetch(const rap_matrix *matrix)
{
    if (matrix->mirrored)
        rap_upload(matrix->ctx, matrix->view.values, matrix->borrowed.values,
                   rap_values_bytes(matrix->view));
    return matrix->view;
}

void rap_matrix_publish(rap_matrix *matrix)
{
    if (matrix->mirrored)
        rap_download(matrix->ctx, matrix->borrowed.values, matrix->view.values,
                     rap_values_bytes(matrix->view));
}

void rap_matrix_destroy(rap_matrix *matrix)
{
    if (!matrix)
        return;
    rap_release_all(&matrix->arena);
    rap_delete(matrix->ctx, matrix, sizeof *matrix);
}

static rap_csr describe(const rap_matrix *matrix)
{
    const rap_view a = matrix->view;
    if (matrix->borrowed.struct_size)
        return matrix->borrowed;
    return (rap_csr){.rows = a.rows,
                     .cols = a.cols,
                     .nnz = a.nnz,
                     .row_offsets = a.offsets,
                     .columns = a.columns,
                     .values = a.values,
                     .value_type = a.value_type,
                     .index_type = a.index_type,
                     .memory = matrix->ctx->memory};
}

rap_status rap_matrix_get_csr(const rap_matrix *matrix, rap_csr *csr)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    const rap_csr described = describe(matrix);
    return rap_write_struct(matrix->ctx, "csr", &described, sizeof described, csr);
}

typedef void shift_kernel(rap_queue *queue, void *indices, int64_t n, int shift);

static rap_status export_indices(rap_context *ctx, const void *from, int64_t n, size_t width,
                                 shift_kernel *shift, const rap_csr *csr, void *to)
{
    if (!to)
        return RAP_SUCCESS;
    RAP_TRY(rap_check_array(ctx, "an array of csr", to, n, csr->memory));
    rap_copy(ctx, to, csr->memory, from, ctx->memory, (size_t)n * width);
    if (csr->base)
        shift(&ctx->queue, to, n, csr->base);
    return RAP_SUCCESS;
}

rap_status rap_export_pattern(rap_context *ctx, rap_view a, const rap_csr *csr)
{
    /* The base is added where the arrays land, by the back end that can reach them. */
    const rap_core_pattern_kernels *kernels =
        rap_core_pattern_tables[csr->memory == RAP_MEMORY_DEVICE && ctx->on_gpu][a.index_type];
    RAP_TRY(rap_check_fits(ctx, "the matrix", a, csr->base));
    RAP_TRY(export_indices(ctx, a.offsets, a.rows + 1, rap_offset_size(a.index_type),
                           kernels->shift_offsets, csr, csr->row_offsets));
    return export_indices(ctx, a.columns, a.nnz, rap_column_size(a.index_type),
                          kernels->shift_columns, csr, csr->columns);
}

rap_status rap_matrix_export(const rap_matrix *matrix, const rap_csr *csr)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = matrix->ctx;
    const rap_csr from = describe(matrix);
    rap_csr to;
    RAP_TRY(rap_read_csr(ctx, csr, &to));
    RAP_TRY(rap_check_types(ctx, "csr", rap_view_of_csr(&to), matrix->view));
    if (to.rows != from.rows || to.cols != from.cols || to.nnz != from.nnz)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "csr must be %" PRId64 " x %" PRId64 " with %" PRId64 " entries", from.rows,
                        from.cols, from.nnz);
    RAP_TRY(rap_check_array(ctx, "values", to.values, to.values ? to.nnz : 0, to.memory));
    RAP_TRY(rap_export_pattern(ctx, matrix->view, &to));
    if (to.values)
        rap_copy(ctx, to.values, to.memory, from.values, from.memory,
                 rap_values_bytes(matrix->view));
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_matrix_set_values(rap_matrix *matrix, const void *values, rap_memory memory)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    const rap_csr to = describe(matrix);
    RAP_TRY(rap_check_array(matrix->ctx, "values", values, to.nnz, memory));
    rap_copy(matrix->ctx, to.values, to.memory, values, memory, rap_values_bytes(matrix->view));
    return rap_finish(matrix->ctx, RAP_SUCCESS);
}

static rap_status transpose(rap_arena *arena, rap_view a, rap_op op, rap_matrix **result)
{
    rap_transpose t;
    RAP_TRY(rap_transpose_pattern(arena, a, &t));
    rap_transpose_values(arena->ctx, &t, a.values, op == RAP_OP_CONJUGATE_TRANSPOSE);
    rap_release(arena, t.sources);
    return rap_matrix_adopt(arena, t.view, result);
}

rap_status rap_matrix_transpose(const rap_matrix *matrix, rap_op op, rap_matrix **result)
{
    if (result)
        *result = NULL;
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = matrix->ctx;
    RAP_TRY(rap_check_pointer(ctx, "result", result));
    RAP_TRY(rap_check_enum(ctx, "op", (int)op, RAP_OP_CONJUGATE_TRANSPOSE));
    if (op == RAP_OP_NONE)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "op is RAP_OP_NONE, not a transpose");
    rap_log(ctx, RAP_LOG_TRACE, "rap_matrix_transpose(matrix=%" PRId64 "x%" PRId64 ", op=%s)",
            matrix->view.rows, matrix->view.cols, rap_op_name(op));
    rap_arena arena = {.ctx = ctx};
    const rap_status status = transpose(&arena, rap_matrix_fetch(matrix), op, result);
    rap_release_all(&arena);
    return status;
}
