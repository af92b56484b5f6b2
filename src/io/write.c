/* The public calls that write, and the text of each format. */
#include "io/host.h"
#include "io/output.h"

#include <rapamg/io.h>

/* What is written, on the host: a sparse matrix, a dense one, or both. */
typedef struct subject {
    rap_local_csr sparse;
    rap_array dense;
} subject;

static void print_value(rap_output *output, const char *before, const void *values,
                        rap_value_type type, int64_t i)
{
    const rap_number value = rap_value_at(values, type, i);
    rap_print_real(output, before, value.re, rap_is_single(type));
    if (rap_is_complex(type))
        rap_print_real(output, " ", value.im, rap_is_single(type));
}

/* Here and below, each line is ended by what follows it. */
static void print_header(rap_output *output, const char *format, rap_value_type type, int64_t rows,
                         int64_t cols)
{
    rap_print_text(output, "%%MatrixMarket matrix ");
    rap_print_text(output, format);
    rap_print_text(output, rap_is_complex(type) ? " complex general" : " real general");
    rap_print_integer(output, "\n", rows);
    rap_print_integer(output, " ", cols);
}

static void print_coordinates(rap_output *output, const void *what)
{
    const rap_local_csr *a = &((const subject *)what)->sparse;
    print_header(output, "coordinate", a->value_type, a->rows, a->cols);
    rap_print_integer(output, " ", a->nnz);
    int64_t row = 0;
    for (int64_t entry = 0; entry < a->nnz && !output->error; entry++) {
        while (entry == rap_offset_at(a, row + 1))
            row++;
        rap_log_entries(output->ctx, "writing", output->path, entry, a->nnz);
        rap_print_integer(output, "\n", row + 1);
        rap_print_integer(output, " ", rap_column_at(a, entry) + 1);
        print_value(output, " ", a->values, a->value_type, entry);
    }
    rap_print_text(output, "\n");
}

static void print_array(rap_output *output, const void *what)
{
    const rap_array *a = &((const subject *)what)->dense;
    const int64_t count = a->rows * a->cols;
    print_header(output, "array", a->value_type, a->rows, a->cols);
    for (int64_t i = 0; i < count && !output->error; i++) {
        const bool by_row = a->layout == RAP_LAYOUT_ROW_MAJOR;
        rap_log_entries(output->ctx, "writing", output->path, i, count);
        print_value(output, "\n", a->values, a->value_type,
                    by_row ? i % a->rows * a->cols + i / a->rows : i);
    }
    rap_print_text(output, "\n");
}

static void print_line_of_values(rap_output *output, const void *values, rap_value_type type,
                                 int64_t count)
{
    rap_print_text(output, "\n");
    for (int64_t i = 0; i < count && !output->error; i++)
        print_value(output, i ? " " : "", values, type, i);
}

static void print_line_of_indices(rap_output *output, const void *indices, size_t width,
                                  int64_t count)
{
    rap_print_text(output, "\n");
    for (int64_t i = 0; i < count && !output->error; i++)
        rap_print_integer(output, i ? " " : "", rap_get_integer(indices, i, width));
}

static void print_csr_text(rap_output *output, const void *what)
{
    const rap_local_csr *a = &((const subject *)what)->sparse;
    const rap_array *vector = &((const subject *)what)->dense;
    rap_print_integer(output, "CSR ", a->rows);
    rap_print_integer(output, " x ", a->cols);
    print_line_of_values(output, a->values, a->value_type, a->nnz);
    print_line_of_indices(output, a->columns, rap_column_size(a->index_type), a->nnz);
    print_line_of_indices(output, a->offsets, rap_offset_size(a->index_type), a->rows + 1);
    if (vector->rows > 0)
        print_line_of_values(output, vector->values, vector->value_type, vector->rows);
    rap_print_text(output, "\n");
}

static rap_status bring_to_host(rap_arena *arena, const rap_matrix *matrix, const rap_dense *dense,
                                subject *what)
{
    if (matrix)
        RAP_TRY(rap_matrix_to_host(arena, matrix, &what->sparse));
    if (!dense)
        return RAP_SUCCESS;
    what->dense = dense->array;
    return rap_dense_to_host(arena, dense, &what->dense.values);
}

static rap_status write_with(rap_context *ctx, const rap_matrix *matrix, const rap_dense *dense,
                             const char *path, rap_print_fn *print)
{
    rap_arena arena = {.ctx = ctx};
    subject what = {0};
    rap_status status = bring_to_host(&arena, matrix, dense, &what);
    if (status == RAP_SUCCESS)
        status = rap_write_file(ctx, path, print, &what);
    rap_release_all(&arena);
    return status;
}

rap_status rap_matrix_write(const rap_matrix *matrix, const char *path)
{
    return matrix ? write_with(matrix->ctx, matrix, NULL, path, print_coordinates)
                  : RAP_ERROR_NULL_HANDLE;
}

rap_status rap_dense_write(const rap_dense *dense, const char *path)
{
    return dense ? write_with(dense->ctx, NULL, dense, path, print_array) : RAP_ERROR_NULL_HANDLE;
}

rap_status rap_matrix_write_csr_text(const rap_matrix *matrix, const rap_vector *vector,
                                     const char *path)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = matrix->ctx;
    const rap_local_csr a = matrix->csr;
    if (rap_is_complex(a.value_type))
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED,
                        "CSR text cannot hold a complex matrix; write Matrix Market");
    if (vector)
        RAP_TRY(rap_check_vector(ctx, "vector", vector, a.cols, a.value_type));
    return write_with(ctx, matrix, vector, path, print_csr_text);
}
