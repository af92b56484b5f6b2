/* PMIS coarsening (De Sterck, Yang and Heys, 2006). A point's priority is the number of points that
 * depend on it, then a hash. One that beats all undecided neighbours becomes coarse, and those that
 * depend on it become fine. */
#ifndef RAP_AMG_COARSEN_KERNELS_PMIS_H
#define RAP_AMG_COARSEN_KERNELS_PMIS_H

#include "amg/coarsen/kernels/keys.h"
#include "backend/kernel.h"

enum { HASH_BITS = 22, MAX_DEPENDANTS = (1 << (32 - HASH_BITS)) - 2 };

static void count_dependants(rap_queue *queue, rap_local_csr graph, uint32_t *counts)
{
    RAP_FOR_EACH(queue, k, graph.nnz, atomic_increment(&counts[typed(graph).columns[k]]));
}

/* A point that needs no one is left to the smoother; one that no one needs is never worth keeping.
 */
RAP_FN uint32_t first_key(rap_local_csr graph, uint32_t dependants, int64_t i)
{
    if (dependants == 0 || row_length(typed(graph), i) == 0)
        return KEY_OUT;
    return (uint32_t)min64(dependants, MAX_DEPENDANTS) << HASH_BITS |
           (uint32_t)(scramble((uint64_t)(graph.origin + i)) >> (64 - HASH_BITS));
}

static void start_splitting(rap_queue *queue, rap_local_csr graph, const uint32_t *dependants,
                            uint32_t *keys, uint8_t *beaten)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 (keys[i] = first_key(graph, dependants[i], i), beaten[i] = 0));
}

/* An edge may exist in one direction only, so its owner marks whichever end loses. A point that is
 * undecided was beaten in the round before, so marks that alternate need no clearing. */
RAP_FN void compete_in_row(csr graph, const uint32_t *keys, uint8_t *beaten, uint8_t mark,
                           int64_t i)
{
    const uint32_t mine = keys[i];
    if (!is_undecided(mine))
        return;
    const rap_offset end = graph.offsets[i + 1];
    for (rap_offset k = graph.offsets[i]; k < end; k++) {
        const int64_t j = graph.columns[k];
        const int64_t wins = mine + (i > j) > keys[j]; /* the higher index breaks a tie */
        /* GCC makes `wins ? j : i` a branch, and this kernel 2.3 times slower on poisson7. */
        const int64_t loser = i + wins * (j - i);
        atomic_set(&beaten[loser], mark);
    }
}

/* Returns whether the point is still undecided. It has beaten all fine points in its row, and has
 * no coarse ones there from earlier rounds, so an unbeaten one is becoming coarse. */
RAP_FN bool decide_point(csr graph, uint32_t *keys, const uint8_t *beaten, uint8_t mark, int64_t i)
{
    if (!is_undecided(keys[i]))
        return false;
    if (beaten[i] != mark) {
        keys[i] = KEY_IN;
        return false;
    }
    const rap_offset end = graph.offsets[i + 1];
    for (rap_offset k = graph.offsets[i]; k < end; k++) {
        if (beaten[graph.columns[k]] != mark) {
            keys[i] = KEY_OUT;
            return false;
        }
    }
    return true;
}

static void compete(rap_queue *queue, rap_local_csr graph, uint8_t mark, const uint32_t *keys,
                    uint8_t *beaten)
{
    RAP_FOR_EACH(queue, i, graph.rows, compete_in_row(typed(graph), keys, beaten, mark, i));
}

static int64_t decide(rap_queue *queue, rap_local_csr graph, uint8_t mark, const uint8_t *beaten,
                      uint32_t *keys)
{
    int64_t undecided;
    RAP_SUM(queue, int64_t, undecided, i, unskipped_rows(graph),
            decide_point(typed(graph), keys, beaten, mark, graph.skipped_before + i));
    return undecided;
}

static void mark_hubs(rap_queue *queue, rap_local_csr graph, const uint32_t *dependants,
                      int64_t limit, void *counts)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 ((rap_offset *)counts)[i] |=
                 max64(dependants[i], row_length(typed(graph), i)) > limit);
}

static void mark_given(rap_queue *queue, int64_t n, const uint8_t *is_coarse, void *counts)
{
    RAP_FOR_EACH(queue, i, n, ((rap_offset *)counts)[i] = is_coarse[i] != 0);
}

#endif
