/* A wave equation's mass term opposes its diagonal, and so do the sums of its rows. */
#ifndef RAP_AMG_COARSEN_KERNELS_WAVES_H
#define RAP_AMG_COARSEN_KERNELS_WAVES_H

#include "backend/kernel.h"

RAP_FN bool is_opposed(const rap_value *sums, const rap_value *mode, const rap_value *l1_inverse,
                       double fraction, int64_t i)
{
    const rap_value of_mode = mode ? mode[i] : from_real(1);
    return real_part(widen(sums[i]) * widen(l1_inverse[i]) * widen(conjugate(of_mode))) <
           -fraction * squared_magnitude(widen(of_mode));
}

static int64_t count_opposed_rows(rap_queue *queue, int64_t n, const void *sums, const void *mode,
                                  const void *l1_inverse, double fraction)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, n,
            is_opposed((const rap_value *)sums, (const rap_value *)mode,
                       (const rap_value *)l1_inverse, fraction, i));
    return count;
}

#endif
