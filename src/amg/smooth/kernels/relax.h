/* The steps of Gauss-Seidel. */
#ifndef RAP_AMG_SMOOTH_KERNELS_RELAX_H
#define RAP_AMG_SMOOTH_KERNELS_RELAX_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

RAP_FN void relax_row(csr a, const rap_value *inverse, const rap_value *b,
                      const rap_value *with_ghosts, rap_value *x, int64_t i)
{
    rap_value residual = b[i];
    const rap_offset end = a.offsets[i + 1];
    for (rap_offset k = a.offsets[i]; k < end; k++)
        residual = residual - a.values[k] * with_ghosts[a.columns[k]];
    x[i] += inverse[i] * residual;
}

static void relax_rows(rap_queue *queue, rap_view a, const void *inverse, const void *rows,
                       int64_t n, const void *b, const void *with_ghosts, void *x)
{
    RAP_FOR_EACH(queue, k, n,
                 relax_row(typed(a), (const rap_value *)inverse, (const rap_value *)b,
                           (const rap_value *)with_ghosts, (rap_value *)x,
                           ((const rap_index *)rows)[k]));
}

#endif
