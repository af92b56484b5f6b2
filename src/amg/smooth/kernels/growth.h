/* Finds the entries of a vector that have outgrown a limit. */
#ifndef RAP_AMG_SMOOTH_KERNELS_GROWTH_H
#define RAP_AMG_SMOOTH_KERNELS_GROWTH_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

static int64_t count_larger(rap_queue *queue, int64_t n, const void *x, double limit)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, n, !(magnitude(widen(((const rap_value *)x)[i])) <= limit));
    return count;
}

#endif
