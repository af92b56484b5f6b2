/* The sizes by which a row's entries are kept or dropped. `diagonal` is the column that does not
 * count. */
#ifndef RAP_AMG_OPERATOR_KERNELS_OFF_DIAGONAL_H
#define RAP_AMG_OPERATOR_KERNELS_OFF_DIAGONAL_H

#include "backend/kernel.h"

RAP_FN double size_beside_diagonal(csr a, rap_offset k, int64_t diagonal)
{
    return a.columns[k] == diagonal ? 0 : magnitude(widen(a.values[k]));
}

typedef struct off_diagonal_sizes {
    double largest, sum;
} off_diagonal_sizes;

RAP_FN off_diagonal_sizes sizes_beside_diagonal(csr a, int64_t i, int64_t diagonal)
{
    off_diagonal_sizes sizes = {0, 0};
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const double size = size_beside_diagonal(a, k, diagonal);
        sizes.largest = size > sizes.largest ? size : sizes.largest;
        sizes.sum += size;
    }
    return sizes;
}

#endif
