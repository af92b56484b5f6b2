/* Inverting small dense blocks. */
#ifndef RAP_AMG_OPERATOR_KERNELS_ELIMINATION_H
#define RAP_AMG_OPERATOR_KERNELS_ELIMINATION_H

#include "backend/kernel.h"

/* One pivot of Gauss-Jordan elimination in place. */
RAP_FN void eliminate(rap_value *m, int size, int p)
{
    rap_value *pivot_row = m + (ptrdiff_t)p * size;
    const rap_wide pivot = widen(pivot_row[p]);
    const rap_value reciprocal = narrow(inverse_with_phase(pivot, magnitude(pivot)));
    pivot_row[p] = from_real(1);
    for (int j = 0; j < size; j++)
        pivot_row[j] = pivot_row[j] * reciprocal;
    for (int i = 0; i < size; i++) {
        if (i == p)
            continue;
        const rap_value factor = m[i * size + p];
        m[i * size + p] = from_real(0);
        for (int j = 0; j < size; j++)
            m[i * size + j] = m[i * size + j] - factor * pivot_row[j];
    }
}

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
        if (magnitude(widen(m[i * size + p])) > magnitude(widen(m[best * size + p])))
            best = i;
    return best;
}

/* Gauss-Jordan elimination with row exchanges, for a row-major block of up to RAP_MOST_NODE_ROWS
 * that need not be definite. Returns false if it is singular. */
RAP_FN bool invert_block(rap_value *m, int size)
{
    uint8_t pivots[RAP_MOST_NODE_ROWS];
    for (int p = 0; p < size; p++) {
        pivots[p] = (uint8_t)best_pivot(m, size, p);
        exchange(m + (ptrdiff_t)p * size, m + (ptrdiff_t)pivots[p] * size, size, 1);
        if (!(magnitude(widen(m[p * size + p])) > 1 / RAP_REAL_MAX))
            return false;
        eliminate(m, size, p);
    }
    for (int p = size - 1; p >= 0; p--)
        exchange(m + p, m + pivots[p], size, size);
    return true;
}

#endif
