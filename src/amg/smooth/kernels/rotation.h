/* How far a row turns the spectrum of inverse(D) A off the real axis, where D is the l1 diagonal.
 *
 * With B = inverse(D) A, a pair of entries adds eigenvalues near +-sqrt(b_ij b_ji). Those are
 * imaginary where the two have opposite signs, as central differences do above a cell Peclet number
 * of 1. A row's rotation is the sum of those imaginary parts. It does not change when rows or
 * columns are scaled, and sees a narrow jet as well as a uniform wind. */
#ifndef RAP_AMG_SMOOTH_KERNELS_ROTATION_H
#define RAP_AMG_SMOOTH_KERNELS_ROTATION_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* The l1 diagonal of a dominant row is at most twice its own. Such a row's eigenvalues lie in the
 * disc through 0 and 1, whatever its signs. */
#define DOMINANT_RATIO 2.05

RAP_FN double rotation_of_row(rap_local_csr local, rap_local_csr mirror, const rap_value *inverse,
                              int64_t i)
{
    const csr a = typed(local);
    double sum = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_index j = a.columns[k];
        if (j == i)
            continue;
        const rap_wide product =
            widen(inverse[i] * a.values[k]) * widen(inverse[j] * mirror_entry(local, mirror, i, j));
        sum += sqrt((magnitude(product) - real_part(product)) / 2);
    }
    return sum;
}

RAP_FN bool rotates(rap_local_csr a, rap_local_csr mirror, rap_diagonal diagonal, double limit,
                    int64_t i)
{
    const rap_value *inverse = (const rap_value *)diagonal.inverse;
    const rap_wide own = diagonal_of(typed(a), (const rap_offset *)diagonal.positions, i);
    return DOMINANT_RATIO * magnitude(widen(inverse[i]) * own) < 1 &&
           rotation_of_row(a, mirror, inverse, i) > limit;
}

static int64_t count_rotating_rows(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                                   rap_diagonal diagonal, double limit, int64_t first_row,
                                   uint64_t skipping_bits)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, unskipped_rows(a),
            !(scramble((uint64_t)(first_row + i)) & skipping_bits) &&
                rotates(a, mirror, diagonal, limit, a.skipped_before + i));
    return count;
}

#endif
