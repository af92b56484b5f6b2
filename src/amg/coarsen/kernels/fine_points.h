/* The splitting of a reduction: the fine points are a maximal independent set, so that A is nearly
 * diagonal among them. They compete as in PMIS, and KEY_IN is fine. An edge counts in both
 * directions, though only one of its ends may list it. */
#ifndef RAP_AMG_COARSEN_KERNELS_FINE_POINTS_H
#define RAP_AMG_COARSEN_KERNELS_FINE_POINTS_H

#include "amg/coarsen/kernels/keys.h"
#include "backend/kernel.h"

/* A competition adds one to a key, to break ties, and that must not reach KEY_IN. */
static void start_fine_points(rap_queue *queue, rap_local_csr graph, uint32_t *keys)
{
    RAP_FOR_EACH(queue, i, graph.rows, keys[i] = priority_of(graph.origin + i) / 2 + 1);
}

RAP_FN void claim_point(csr graph, uint8_t mark, const uint8_t *beaten, uint32_t *keys,
                        uint8_t *is_tied, int64_t i)
{
    if (!is_undecided(keys[i]) || beaten[i] == mark)
        return;
    keys[i] = KEY_IN;
    for (rap_offset k = graph.offsets[i]; k < graph.offsets[i + 1]; k++)
        atomic_set(&is_tied[graph.columns[k]], 1);
}

static void claim_fine_points(rap_queue *queue, rap_local_csr graph, uint8_t mark,
                              const uint8_t *beaten, uint32_t *keys, uint8_t *is_tied)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(graph),
                 claim_point(typed(graph), mark, beaten, keys, is_tied, graph.skipped_before + i));
}

/* Returns whether the point is still undecided. It has beaten the decided points in its row, so an
 * unbeaten one there has just become fine. */
RAP_FN bool yield_point(csr graph, uint8_t mark, const uint8_t *beaten, const uint8_t *is_tied,
                        uint32_t *keys, int64_t i)
{
    if (!is_undecided(keys[i]))
        return false;
    bool is_coarse = is_tied[i];
    for (rap_offset k = graph.offsets[i]; k < graph.offsets[i + 1]; k++)
        is_coarse |= beaten[graph.columns[k]] != mark;
    keys[i] = is_coarse ? KEY_OUT : keys[i];
    return !is_coarse;
}

static int64_t yield_to_fine_points(rap_queue *queue, rap_local_csr graph, uint8_t mark,
                                    const uint8_t *beaten, const uint8_t *is_tied, uint32_t *keys)
{
    int64_t undecided;
    RAP_SUM(queue, int64_t, undecided, i, unskipped_rows(graph),
            yield_point(typed(graph), mark, beaten, is_tied, keys, graph.skipped_before + i));
    return undecided;
}

static void mark_unchosen(rap_queue *queue, int64_t n, const uint32_t *keys, void *counts)
{
    RAP_FOR_EACH(queue, i, n, ((rap_offset *)counts)[i] = keys[i] != KEY_IN);
}

#endif
