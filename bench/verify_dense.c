#include "verify_dense.h"
#include "calls.h"

#include <math.h>
#include <stdlib.h>

enum { GROUP_ROWS = 256 };

static double column_weight(int64_t col)
{
    return bench_left_probe(-1 - col);
}

/* Entry i of `nnz` is value_of(i), in row i / row_length and column i % cols. */
static rap_status make_matrix(rap_context *ctx, int64_t nnz, int64_t row_length, int64_t cols,
                              double (*value_of)(int64_t), rap_matrix **matrix)
{
    const int64_t rows = (nnz + row_length - 1) / row_length;
    int32_t *offsets = calloc((size_t)rows + 1, sizeof *offsets);
    int32_t *columns = calloc((size_t)nnz + 1, sizeof *columns);
    double *values = calloc((size_t)nnz + 1, sizeof *values);
    rap_status status = RAP_ERROR_OUT_OF_MEMORY;
    if (offsets && columns && values) {
        for (int64_t row = 1; row <= rows; row++)
            offsets[row] = (int32_t)(row < rows ? row * row_length : nnz);
#pragma omp parallel for
        for (int64_t i = 0; i < nnz; i++) {
            columns[i] = (int32_t)(i % cols);
            values[i] = value_of(i);
        }
        const rap_csr csr = {.struct_size = sizeof csr,
                             .rows = rows,
                             .cols = cols,
                             .nnz = nnz,
                             .row_offsets = offsets,
                             .columns = columns,
                             .values = values};
        status = rap_matrix_copy(ctx, &csr, matrix);
    }
    free(values);
    free(columns);
    free(offsets);
    return status;
}

static rap_array host_array(int64_t rows, int64_t cols)
{
    return (rap_array){.struct_size = sizeof(rap_array),
                       .rows = rows,
                       .cols = cols,
                       .values = calloc((size_t)(rows * cols) + 1, sizeof(double)),
                       .layout = RAP_LAYOUT_ROW_MAJOR};
}

rap_status bench_fill_dense(rap_context *ctx, rap_dense *b)
{
    const rap_array shape = bench_array_of(b);
    const rap_array weights = host_array(1, shape.cols);
    if (!weights.values)
        return RAP_ERROR_OUT_OF_MEMORY;
    for (int64_t col = 0; col < shape.cols; col++)
        ((double *)weights.values)[col] = column_weight(col);
    rap_matrix *x = NULL;
    rap_dense *w = NULL;
    rap_status status = make_matrix(ctx, shape.rows, 1, 1, bench_right_probe, &x);
    if (status == RAP_SUCCESS)
        status = rap_dense_copy(ctx, &weights, &w);
    if (status == RAP_SUCCESS)
        status = bench_multiply_dense(ctx, x, w, b);
    rap_dense_destroy(w);
    rap_matrix_destroy(x);
    free(weights.values);
    return status;
}

rap_status bench_dense_check_open(bench_dense_check *check, const bench_verifier *verifier,
                                  const rap_csr *a)
{
    *check = (bench_dense_check){NULL, calloc((size_t)a->rows / GROUP_ROWS + 1, sizeof(double))};
    if (!check->group_sums)
        return RAP_ERROR_OUT_OF_MEMORY;
    BENCH_TRY(bench_apply_to_probe(verifier, a, 1));
    for (int64_t i = 0; i < a->rows; i++)
        check->group_sums[i / GROUP_ROWS] += bench_left_probe(i) * verifier->host[i];
    return make_matrix(verifier->ctx, a->rows, GROUP_ROWS, a->rows, bench_left_probe,
                       &check->grouping);
}

void bench_dense_check_close(bench_dense_check *check)
{
    rap_matrix_destroy(check->grouping);
    free(check->group_sums);
}

static double compare_sums(const bench_dense_check *check, const rap_array *sums)
{
    const double *found = sums->values;
    double wrong = 0, whole = 0;
    for (int64_t group = 0; group < sums->rows; group++)
        for (int64_t col = 0; col < sums->cols; col++) {
            const double expected = check->group_sums[group] * column_weight(col);
            const double difference = found[group * sums->cols + col] - expected;
            wrong += difference * difference;
            whole += expected * expected;
        }
    return wrong == 0 ? 0 : sqrt(wrong / whole);
}

/* C = 0 * grouping' * sums */
static rap_status clear(const bench_dense_check *check, rap_context *ctx, const rap_dense *sums,
                        rap_dense *c)
{
    rap_spmm_terms terms = bench_spmm_terms(check->grouping, sums);
    terms.alpha = terms.beta;
    terms.op_a = RAP_OP_TRANSPOSE;
    return rap_spmm(ctx, &terms, c);
}

double bench_dense_error(const bench_dense_check *check, rap_context *ctx, rap_dense *c)
{
    const rap_array sums = host_array(bench_csr_of(check->grouping).rows, bench_array_of(c).cols);
    rap_dense *wrapped = NULL;
    double error = NAN;
    if (rap_dense_wrap(ctx, &sums, &wrapped) == RAP_SUCCESS &&
        bench_multiply_dense(ctx, check->grouping, c, wrapped) == RAP_SUCCESS &&
        clear(check, ctx, wrapped, c) == RAP_SUCCESS)
        error = compare_sums(check, &sums);
    rap_dense_destroy(wrapped);
    free(sums.values);
    return error;
}
