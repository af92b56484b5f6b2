/* The test of strength, which interpolation shares. */
#ifndef RAP_AMG_COARSEN_KERNELS_CUTOFF_H
#define RAP_AMG_COARSEN_KERNELS_CUTOFF_H

#include "backend/kernel.h"

/* An entry is strong if it lies beyond its row's cutoff, seen from a zero of the same sign. */
RAP_FN int is_strong(rap_value entry, rap_value cutoff)
{
    const double sign = copysign(1.0, (double)cutoff);
    return sign * (double)entry > sign * (double)cutoff;
}

#endif
