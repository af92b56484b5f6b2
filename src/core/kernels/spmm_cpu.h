/* SpMM on OpenMP: each row of A is multiplied with a few columns of B at a time, in registers. */
#ifndef RAP_CORE_KERNELS_SPMM_CPU_H
#define RAP_CORE_KERNELS_SPMM_CPU_H

#include "backend/kernel.h"
#include "core/kernels.h"
#include "core/kernels/blend.h"

enum { MANY_COLUMNS = 8, FEW_COLUMNS = 4, SPMM_CHUNK_ROWS = 64 };

typedef struct spmm_operands {
    csr a;
    rap_strided b, c;
    rap_value alpha, beta;
    bool conjugate_b;
} spmm_operands;

/* Inlined with a constant width and, for row-major B, a constant stride, so that it vectorises. */
RAP_FN void multiply_row_by_columns(const spmm_operands *op, int64_t i, int64_t first, int width,
                                    int64_t col_stride)
{
    const csr a = op->a;
    const rap_value *b = op->b.values;
    rap_value *c = op->c.values;
    rap_value sums[MANY_COLUMNS] = {0};
    for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_value *row = b + a.columns[k] * op->b.row_stride + first * col_stride;
        for (int j = 0; j < width; j++)
            sums[j] += a.values[k] * conjugate_if(op->conjugate_b, row[j * col_stride]);
    }
    for (int j = 0; j < width; j++) {
        const int64_t at = i * op->c.row_stride + (first + j) * op->c.col_stride;
        c[at] = blend(op->alpha, sums[j], op->beta, c, at);
    }
}

/* A chunk of A's rows stays in cache while it is multiplied with all columns of B. */
RAP_FN void multiply_chunk(const spmm_operands *op, span rows, int64_t col_stride)
{
    int64_t j = 0;
    for (; j + MANY_COLUMNS <= op->c.cols; j += MANY_COLUMNS)
        for (int64_t i = rows.begin; i < rows.end; i++)
            multiply_row_by_columns(op, i, j, MANY_COLUMNS, col_stride);
    for (; j + FEW_COLUMNS <= op->c.cols; j += FEW_COLUMNS)
        for (int64_t i = rows.begin; i < rows.end; i++)
            multiply_row_by_columns(op, i, j, FEW_COLUMNS, col_stride);
    for (; j < op->c.cols; j++)
        for (int64_t i = rows.begin; i < rows.end; i++)
            multiply_row_by_columns(op, i, j, 1, col_stride);
}

static void spmm(rap_queue *queue, rap_local_csr a, rap_scalar alpha, rap_strided b,
                 bool conjugate_b, rap_scalar beta, rap_strided c)
{
#pragma omp parallel num_threads(threads_for(queue, a.nnz + a.rows))
    {
        const spmm_operands op = {typed(a),          b,          c, load_scalar(alpha),
                                  load_scalar(beta), conjugate_b};
        const span rows = rows_of_this_thread(a);
        for (int64_t i = rows.begin; i < rows.end; i += SPMM_CHUNK_ROWS) {
            const span chunk = {i, min64(i + SPMM_CHUNK_ROWS, rows.end)};
            if (b.col_stride == 1)
                multiply_chunk(&op, chunk, 1);
            else
                multiply_chunk(&op, chunk, b.col_stride);
        }
    }
}

#endif
