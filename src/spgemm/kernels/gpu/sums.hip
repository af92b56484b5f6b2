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

/* Batches loaded together, and turns taken between two votes on whether more are needed. On an
 * H200, any of 2 to 6 batches and 1 to 3 turns is within 7% of these on Galerkin products. */
constexpr int BATCHES_IN_FLIGHT = 3;
constexpr int TURNS_PER_VOTE = 2;

constexpr int NO_TURN = -1;

RAP_FN void add_in_turns(rap_value *sums, int slot, int turn, rap_value product)
{
    do {
#pragma unroll
        for (int now = 0; now < TURNS_PER_VOTE; now++) {
            if (turn == now)
                sums[slot] += product;
            group_barrier();
        }
        turn -= TURNS_PER_VOTE;
    } while (group_any(turn >= 0));
}

RAP_FN void store_sums(const rap_value *sums, int entries, rap_value alpha, rap_value *to)
{
#pragma unroll 1
    for (int k = lane_in_group(); k < entries; k += GROUP_LANES)
        to[k] = alpha * sums[k];
}

#endif
