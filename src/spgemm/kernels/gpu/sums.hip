/* The entries of C that a lane group adds up in shared memory. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SUMS_HIP
#define RAP_SPGEMM_KERNELS_GPU_SUMS_HIP

#include "backend/kernel.h"

RAP_FN void clear_sums(rap_value *sums, int entries)
{
#pragma unroll 1
    for (int k = lane_in_group(); k < entries; k += GROUP_LANES)
        sums[k] = rap_value();
    group_barrier();
}

RAP_FN void store_sums(const rap_value *sums, int entries, rap_value alpha, rap_value *to)
{
#pragma unroll 1
    for (int k = lane_in_group(); k < entries; k += GROUP_LANES)
        to[k] = alpha * sums[k];
}

#endif
