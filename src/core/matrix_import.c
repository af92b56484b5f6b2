#include "core/matrix_import.h"

static rap_status check_arrays(rap_context *ctx, const rap_csr *csr)
{
    RAP_TRY(rap_check_size(ctx, "nnz", csr->nnz));
    RAP_TRY(rap_check_fits(ctx, "the matrix", rap_as_local_csr(csr), csr->base));
    RAP_TRY(rap_check_array(ctx, "row_offsets", csr->row_offsets, csr->rows + 1, csr->memory));
    RAP_TRY(rap_check_array(ctx, "columns", csr->columns, csr->nnz, csr->memory));
    return rap_check_array(ctx, "values", csr->values, csr->nnz, csr->memory);
}

static int64_t read_index(rap_context *ctx, const void *array, int64_t i, size_t width)
{
    int32_t narrow = 0;
    int64_t wide = 0;
    void *to = width == sizeof wide ? (void *)&wide : (void *)&narrow;
    rap_download(ctx, to, (const char *)array + (size_t)i * width, width);
    return wide + narrow;
}

static rap_status validate_offsets(rap_context *ctx, rap_local_csr a, int base, int64_t first_row)
{
    const size_t width = rap_offset_size(a.index_type);
    const int64_t first = read_index(ctx, a.offsets, 0, width);
    const int64_t last = read_index(ctx, a.offsets, a.rows, width);
    if (first != base || last != a.nnz + base)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_STRUCTURE,
                        "row_offsets run from %" PRId64 " to %" PRId64
                        ", but base %d and nnz %" PRId64 " need %d to %" PRId64,
                        first, last, base, a.nnz, base, a.nnz + base);
    uint64_t bad_row = 0;
    rap_core_pattern(ctx, a)->check_offsets(&ctx->queue, a, base, rap_clear_cells(ctx));
    rap_read_cells(ctx, &bad_row, 1);
    if (bad_row)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_STRUCTURE,
                        "row_offsets decrease or pass nnz at row %" PRId64 " (counting from 0)",
                        first_row + a.rows - (int64_t)bad_row);
    return RAP_SUCCESS;
}

static rap_status validate(rap_matrix *matrix, int base, rap_placement whole)
{
    RAP_TRY(validate_offsets(matrix->ctx, matrix->csr, base, whole.first_row));
    const int64_t row = rap_inspect_pattern(matrix->ctx, &matrix->csr, base, &matrix->id);
    if (row == matrix->csr.rows)
        return RAP_SUCCESS;
    return RAP_FAIL(matrix->ctx, RAP_ERROR_INVALID_STRUCTURE,
                    "row %" PRId64 " (counting from 0) has a column outside %d to %" PRId64,
                    whole.first_row + row, base, whole.cols - 1 + base);
}

static void *copy_in(rap_arena *arena, const void *array, rap_memory memory, size_t bytes)
{
    void *copy = rap_allocate(arena, (int64_t)bytes, 1);
    if (copy)
        rap_copy(arena->ctx, copy, arena->ctx->memory, array, memory, bytes);
    return copy;
}

static rap_status take_arrays(rap_matrix *matrix, const rap_csr *csr, bool borrow,
                              rap_placement whole)
{
    rap_context *ctx = matrix->ctx;
    rap_arena *arena = &matrix->arena;
    rap_local_csr a = rap_as_local_csr(csr);
    const bool share_values = borrow && csr->memory == ctx->memory;
    const bool share_pattern = share_values && csr->base == 0;
    a.offsets = share_pattern ? csr->row_offsets
                              : copy_in(arena, csr->row_offsets, csr->memory, rap_offsets_bytes(a));
    a.columns = share_pattern ? csr->columns
                              : copy_in(arena, csr->columns, csr->memory, rap_columns_bytes(a));
    if (share_values)
        a.values = csr->values;
    else if (borrow)
        a.values = rap_allocate(arena, a.nnz, rap_value_size(a.value_type));
    else
        a.values = copy_in(arena, csr->values, csr->memory, rap_values_bytes(a));
    RAP_TRY(arena->status);
    matrix->csr = a;
    RAP_TRY(validate(matrix, csr->base, whole));
    if (csr->base) {
        rap_core_pattern(ctx, a)->shift_offsets(&ctx->queue, a.offsets, a.rows + 1, -1);
        rap_core_pattern(ctx, a)->shift_columns(&ctx->queue, a.columns, a.nnz, -1);
    }
    if (borrow)
        rap_matrix_set_borrowed(matrix, csr);
    return RAP_SUCCESS;
}

rap_status rap_import_matrix(rap_context *ctx, const rap_csr *csr, bool borrow, rap_placement whole,
                             rap_matrix **matrix)
{
    RAP_TRY(check_arrays(ctx, csr));
    *matrix = rap_new(ctx, sizeof **matrix);
    if (!*matrix)
        return RAP_ERROR_OUT_OF_MEMORY;
    (*matrix)->ctx = (*matrix)->arena.ctx = ctx;
    return rap_finish(ctx, take_arrays(*matrix, csr, borrow, whole));
}

static rap_status import(rap_context *ctx, const rap_csr *given, bool borrow, rap_matrix **result)
{
    if (result)
        *result = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_csr csr;
    RAP_TRY(rap_check_pointer(ctx, "matrix", result));
    RAP_TRY(rap_read_csr(ctx, given, &csr));
    rap_matrix *matrix = NULL;
    const rap_status status =
        rap_import_matrix(ctx, &csr, borrow, (rap_placement){0, csr.cols}, &matrix);
    if (status == RAP_SUCCESS)
        *result = matrix;
    else
        rap_matrix_destroy(matrix);
    return status;
}

rap_status rap_matrix_wrap(rap_context *ctx, const rap_csr *csr, rap_matrix **matrix)
{
    return import(ctx, csr, true, matrix);
}

rap_status rap_matrix_copy(rap_context *ctx, const rap_csr *csr, rap_matrix **matrix)
{
    return import(ctx, csr, false, matrix);
}
