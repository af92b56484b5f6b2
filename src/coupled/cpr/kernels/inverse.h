/* Inverts a small block in place, by Gauss-Jordan elimination with row exchanges. A cell's block is
 * not definite, and can have zeros on its diagonal. */
#ifndef RAP_COUPLED_CPR_KERNELS_INVERSE_H
#define RAP_COUPLED_CPR_KERNELS_INVERSE_H

#include "amg/operator/kernels/elimination.h"
#include "coupled/cpr/kernels.h"
#include "coupled/kernels/entries.h"

RAP_FN void exchange(rap_value *x, rap_value *y, int count, int stride)
{
    for (int k = 0; k < count * stride; k += stride) {
        const rap_value kept = x[k];
        x[k] = y[k];
        y[k] = kept;
    }
}

RAP_FN int best_pivot(const rap_value *m, int size, int p)
{
    int best = p;
    for (int i = p + 1; i < size; i++)
        if (magnitude(value_at(m, i * size + p)) > magnitude(value_at(m, best * size + p)))
            best = i;
    return best;
}

/* `m` is row-major. Returns false if it is singular. */
RAP_FN bool invert_block(rap_value *m, int size)
{
    uint8_t pivots[RAP_MOST_CELL_ROWS];
    for (int p = 0; p < size; p++) {
        pivots[p] = (uint8_t)best_pivot(m, size, p);
        exchange(m + (ptrdiff_t)p * size, m + (ptrdiff_t)pivots[p] * size, size, 1);
        if (!(magnitude(value_at(m, p * size + p)) > 1 / RAP_REAL_MAX))
            return false;
        eliminate(m, size, p);
    }
    for (int p = size - 1; p >= 0; p--)
        exchange(m + p, m + pivots[p], size, size);
    return true;
}

#endif
