/* The sum of |a_ij - conj(a_ji)|^2 |w_i w_j|, for weights w. */
#ifndef RAP_AMG_OPERATOR_KERNELS_SKEW_H
#define RAP_AMG_OPERATOR_KERNELS_SKEW_H

#include "amg/operator/kernels.h"
#include "backend/kernel.h"

/* The larger entry of a pair counts for both, since the other may not be stored. */
RAP_FN double skew_of_row(rap_local_csr local, rap_local_csr mirror, const rap_value *weights,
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
        sum += count * (difference * magnitude(widen(weights[i]))) *
               (difference * magnitude(widen(weights[j])));
    }
    return sum;
}

static double sum_skew_squares(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                               const void *weights, rap_row_sample sample)
{
    double sum;
    RAP_SUM(queue, double, sum, n, sample.count,
            skew_of_row(a, mirror, (const rap_value *)weights,
                        a.skipped_before + sample.first + n * sample.stride));
    return sum;
}

#endif
