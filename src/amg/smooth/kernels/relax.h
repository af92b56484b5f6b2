/* The steps of Gauss-Seidel. */
#ifndef RAP_AMG_SMOOTH_KERNELS_RELAX_H
#define RAP_AMG_SMOOTH_KERNELS_RELAX_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* The vectors start at one member's value. */
RAP_FN void relax_row(csr a, const rap_value *inverse, int members, const rap_value *b,
                      const rap_value *with_ghosts, rap_value *x, int64_t i)
{
    rap_value residual = b[i * members];
    const rap_offset end = a.offsets[i + 1];
    for (rap_offset k = a.offsets[i]; k < end; k++)
        residual = residual - a.values[k] * with_ghosts[(int64_t)a.columns[k] * members];
    x[i * members] += inverse[i] * residual;
}

static void relax_rows(rap_queue *queue, rap_view a, const void *inverse, const void *rows,
                       int64_t n, int members, const void *b, const void *with_ghosts, void *x)
{
    const int bits = __builtin_ctz((unsigned)members);
    RAP_FOR_EACH(queue, k, n << bits, {
        const int64_t member = k & (members - 1);
        relax_row(typed(a), (const rap_value *)inverse, members, (const rap_value *)b + member,
                  (const rap_value *)with_ghosts + member, (rap_value *)x + member,
                  ((const rap_index *)rows)[k >> bits]);
    });
}

#endif
