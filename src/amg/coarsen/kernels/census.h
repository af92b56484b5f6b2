/* Counts of rows and entries, from which defaults.c chooses how to coarsen. */
#ifndef RAP_AMG_COARSEN_KERNELS_CENSUS_H
#define RAP_AMG_COARSEN_KERNELS_CENSUS_H

#include "amg/operator/kernels.h"
#include "backend/kernel.h"

RAP_FN bool is_opposed(csr a, const rap_value *mode, const rap_value *l1_inverse, double fraction,
                       int64_t i)
{
    const rap_value of_mode = mode ? mode[i] : from_real(1);
    rap_wide sum = make_wide(0, 0);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        sum += widen(mode ? a.values[k] * mode[a.columns[k]] : a.values[k]);
    return real_part(sum * widen(l1_inverse[i]) * widen(conjugate(of_mode))) <
           -fraction * squared_magnitude(widen(of_mode));
}

static int64_t count_opposed_rows(rap_queue *queue, rap_local_csr a, rap_row_sample sample,
                                  const void *mode, const void *l1_inverse, double fraction)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, n, sample.count,
            is_opposed(typed(a), (const rap_value *)mode, (const rap_value *)l1_inverse, fraction,
                       a.skipped_before + sample.first + n * sample.stride));
    return count;
}

RAP_FN int64_t entries_above(csr a, const rap_value *l1_inverse, double fraction, int64_t i)
{
    const double scale = magnitude(widen(l1_inverse[i]));
    int64_t count = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        count += scale * magnitude(widen(a.values[k])) > fraction;
    return count;
}

static int64_t count_entries_above(rap_queue *queue, rap_local_csr a, const void *l1_inverse,
                                   double fraction)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, a.rows,
            entries_above(typed(a), (const rap_value *)l1_inverse, fraction, i));
    return count;
}

#endif
