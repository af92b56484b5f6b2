/* The state of a point while an independent set is chosen: out, in, or undecided with a priority
 * between the two. */
#ifndef RAP_AMG_COARSEN_KERNELS_KEYS_H
#define RAP_AMG_COARSEN_KERNELS_KEYS_H

#include "backend/kernel.h"

#define KEY_OUT 0U
#define KEY_IN UINT32_MAX

RAP_FN bool is_undecided(uint32_t key)
{
    return key + 1 > 1;
}

/* A bijection on 32 bits, so that no two nodes tie; the constants are MurmurHash3's. */
RAP_FN uint32_t priority_of(int64_t node)
{
    uint32_t x = (uint32_t)node + 1;
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    x ^= x >> 16;
    return is_undecided(x) ? x : 1;
}

static void mark_chosen(rap_queue *queue, int64_t n, const uint32_t *keys, void *counts)
{
    RAP_FOR_EACH(queue, i, n, ((rap_offset *)counts)[i] = keys[i] == KEY_IN);
}

#endif
