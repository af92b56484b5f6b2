/* The sum of |a_ij - conj(a_ji)|^2 / (d_i d_j), with d the l1 diagonal. Rows that fix their unknown
 * are left out, and so are their columns. */
#ifndef RAP_AMG_OPERATOR_KERNELS_SKEW_H
#define RAP_AMG_OPERATOR_KERNELS_SKEW_H

#include "amg/operator/kernels.h"
#include "backend/kernel.h"

RAP_FN double skew_weight(rap_diagonal diagonal, int64_t i)
{
    const bool is_fixed = diagonal.balance && is_zero(((const rap_value *)diagonal.balance)[i]);
    return is_fixed ? 0 : magnitude(widen(((const rap_value *)diagonal.inverse)[i]));
}

/* The larger entry of a pair counts for both, since the other may not be stored. */
RAP_FN double skew_of_row(rap_local_csr local, rap_local_csr mirror, rap_diagonal diagonal,
                          int64_t i)
{
    const csr a = typed(local);
    double sum = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const int64_t j = a.columns[k];
        const rap_wide entry = widen(a.values[k]);
        const rap_wide image = widen(conjugate(mirror_entry(local, mirror, i, j)));
        const double difference = magnitude(entry - image);
        const int count =
            (magnitude(entry) > magnitude(image)) + (magnitude(entry) >= magnitude(image));
        sum += count * (difference * skew_weight(diagonal, i)) *
               (difference * skew_weight(diagonal, j));
    }
    return sum;
}

static double sum_skew_squares(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                               rap_diagonal diagonal)
{
    double sum;
    RAP_SUM(queue, double, sum, i, unskipped_rows(a),
            skew_of_row(a, mirror, diagonal, a.skipped_before + i));
    return sum;
}

#endif
