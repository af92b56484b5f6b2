/* SpMM on OpenMP: each row of A is multiplied with a few columns of B at a time, in registers. */
#ifndef RAP_CORE_KERNELS_SPMM_CPU_H
#define RAP_CORE_KERNELS_SPMM_CPU_H

#include "backend/kernel.h"
#include "core/kernels.h"
#include "core/kernels/blend.h"

enum { WIDE_PANEL = 8, NARROW_PANEL = 4, SPMM_BLOCK_ROWS = 64 };

typedef struct spmm_operands {
    csr a;
    rap_strided b, c;
    rap_value alpha, beta;
    bool conjugate_b;
} spmm_operands;

/* Inlined with a constant width and, for row-major B, a constant stride, so that it vectorises. */
RAP_FN void multiply_panel(const spmm_operands *op, int64_t i, int64_t first, int width,
                           int64_t col_stride)
{
    const csr a = op->a;
    const rap_value *b = op->b.values;
    rap_value *c = op->c.values;
    rap_value sums[WIDE_PANEL] = {0};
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

/* A block of A's rows stays in cache while the panels pass over it. */
RAP_FN void multiply_block(const spmm_operands *op, span rows, int64_t col_stride)
{
    int64_t j = 0;
    for (; j + WIDE_PANEL <= op->c.cols; j += WIDE_PANEL)
        for (int64_t i = rows.begin; i < rows.end; i++)
            multiply_panel(op, i, j, WIDE_PANEL, col_stride);
    for (; j + NARROW_PANEL <= op->c.cols; j += NARROW_PANEL)
        for (int64_t i = rows.begin; i < rows.end; i++)
            multiply_panel(op, i, j, NARROW_PANEL, col_stride);
    for (; j < op->c.cols; j++)
        for (int64_t i = rows.begin; i < rows.end; i++)
            multiply_panel(op, i, j, 1, col_stride);
}

static void spmm(rap_queue *queue, rap_local_csr a, rap_scalar alpha, rap_strided b,
                 bool conjugate_b, rap_scalar beta, rap_strided c)
{
#pragma omp parallel num_threads(threads_for(queue, a.nnz + a.rows))
    {
        const spmm_operands op = {typed(a),          b,          c, load_scalar(alpha),
                                  load_scalar(beta), conjugate_b};
        const span rows = rows_of_this_thread(a);
        for (int64_t i = rows.begin; i < rows.end; i += SPMM_BLOCK_ROWS) {
            const span block = {i, min64(i + SPMM_BLOCK_ROWS, rows.end)};
            if (b.col_stride == 1)
                multiply_block(&op, block, 1);
            else
                multiply_block(&op, block, b.col_stride);
        }
    }
}

#endif
