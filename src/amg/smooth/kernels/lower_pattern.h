/* The pattern of a lower triangle with a full diagonal, and with a limit on its rows' length. */
#ifndef RAP_AMG_SMOOTH_KERNELS_LOWER_PATTERN_H
#define RAP_AMG_SMOOTH_KERNELS_LOWER_PATTERN_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

RAP_FN int64_t count_columns_before(csr a, int64_t i, int64_t bound)
{
    int64_t count = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        count += a.columns[k] < bound;
    return count;
}

RAP_FN int64_t last_column_before(csr a, bool sorted, int64_t i, int64_t bound)
{
    if (sorted)
        return a.columns[lower_bound(a.columns, a.offsets[i], a.offsets[i + 1], bound) - 1];
    int64_t last = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        last = a.columns[k] < bound ? max64(last, a.columns[k]) : last;
    return last;
}

RAP_FN void fill_lower_row(rap_local_csr a, int64_t first_own, csr lower, int64_t i)
{
    rap_offset k = lower.offsets[i + 1] - 1;
    lower.columns[k] = (rap_index)(first_own + i);
    for (; k > lower.offsets[i]; k--)
        lower.columns[k - 1] =
            (rap_index)last_column_before(typed(a), a.sorted, i, lower.columns[k]);
}

static void count_lower(rap_queue *queue, rap_local_csr a, int64_t first_own, int64_t longest,
                        void *counts)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_offset *)counts)[i] = (rap_offset)min64(
                     longest, 1 + count_columns_before(typed(a), i, first_own + i)));
}

static void fill_lower(rap_queue *queue, rap_local_csr a, int64_t first_own, rap_local_csr lower)
{
    RAP_FOR_EACH(queue, i, a.rows, fill_lower_row(a, first_own, typed(lower), i));
}

#endif
