/* Gauss-Seidel on the rows of one colour. */
#ifndef RAP_AMG_SMOOTH_KERNELS_RELAX_H
#define RAP_AMG_SMOOTH_KERNELS_RELAX_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* The vectors start at one column's value. */
RAP_FN void relax_row(csr a, const rap_value *inverse, int cols, const rap_value *b,
                      const rap_value *with_ghosts, rap_value *x, int64_t i)
{
    rap_value residual = b[i * cols];
    const rap_offset end = a.offsets[i + 1];
    for (rap_offset k = a.offsets[i]; k < end; k++)
        residual = residual - a.values[k] * with_ghosts[(int64_t)a.columns[k] * cols];
    x[i * cols] += inverse[i] * residual;
}

static void relax_rows(rap_queue *queue, rap_local_csr a, const void *inverse, const void *rows,
                       int64_t n, int cols, const void *b, const void *with_ghosts, void *x)
{
    const int bits = __builtin_ctz((unsigned)cols);
    RAP_FOR_EACH(queue, k, n << bits, {
        const int64_t col = k & (cols - 1);
        relax_row(typed(a), (const rap_value *)inverse, cols, (const rap_value *)b + col,
                  (const rap_value *)with_ghosts + col, (rap_value *)x + col,
                  ((const rap_index *)rows)[k >> bits]);
    });
}

#endif
