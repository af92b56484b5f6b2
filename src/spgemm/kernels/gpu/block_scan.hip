/* A prefix sum over a thread block of BLOCK_THREADS. */
#ifndef RAP_SPGEMM_KERNELS_GPU_BLOCK_SCAN_HIP
#define RAP_SPGEMM_KERNELS_GPU_BLOCK_SCAN_HIP

#include "backend/kernel.h"

constexpr int BLOCK_GROUPS = BLOCK_THREADS / GROUP_LANES;

/* Returns the sum over the threads before this one, and sets the thread block's total. `of_group`
 * is shared memory for BLOCK_GROUPS sums, which is free again after the next barrier. */
template <typename T> RAP_FN T sum_before_thread(T mine, T *of_group, T &total)
{
    T before = group_inclusive_scan(mine);
    if (lane_in_group() == GROUP_LANES - 1)
        of_group[group_in_block()] = before;
    __syncthreads();
    total = 0;
    for (int group = 0; group < BLOCK_GROUPS; group++) {
        before += group < group_in_block() ? of_group[group] : 0;
        total += of_group[group];
    }
    return before - mine;
}

#endif
