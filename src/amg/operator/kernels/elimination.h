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

#endif
