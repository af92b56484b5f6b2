/* Aggressive coarsening: coarse points that are more than two links apart. A point becomes coarse
 * if it has the highest key among those that it depends on within two links, and fine if one of
 * those is coarse. So every fine point that depends on any has a coarse one within two links. */
#ifndef RAP_AMG_COARSEN_KERNELS_FAR_POINTS_H
#define RAP_AMG_COARSEN_KERNELS_FAR_POINTS_H

#include "amg/coarsen/kernels/keys.h"
#include "amg/coarsen/kernels/roots.h"
#include "backend/kernel.h"

static void start_far_points(rap_queue *queue, rap_local_csr graph, uint32_t *keys,
                             uint32_t *nearby)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 keys[i] = nearby[i] =
                     row_length(typed(graph), i) > 0 ? priority_of(graph.origin + i) : KEY_OUT);
}

/* The graph's rows lack the point itself. */
RAP_FN uint32_t greatest_around(csr graph, const uint32_t *keys, int64_t i)
{
    uint32_t greatest = keys[i];
    const rap_offset end = graph.offsets[i + 1];
    for (rap_offset k = graph.offsets[i]; k < end; k++)
        greatest = keys[graph.columns[k]] > greatest ? keys[graph.columns[k]] : greatest;
    return greatest;
}

/* Once `nearby` is decided it stays so. */
RAP_FN void look_from_point(csr graph, const uint32_t *keys, uint32_t *nearby, int64_t i)
{
    if (is_undecided(nearby[i]))
        nearby[i] = greatest_around(graph, keys, i);
}

static void look_near(rap_queue *queue, rap_local_csr graph, const uint32_t *keys, uint32_t *nearby)
{
    RAP_FOR_EACH(queue, i, graph.rows, look_from_point(typed(graph), keys, nearby, i));
}

/* Returns whether the point is still undecided. */
RAP_FN bool decide_far_point(csr graph, uint32_t *keys, const uint32_t *nearby, int64_t i)
{
    if (!is_undecided(keys[i]))
        return false;
    const uint32_t greatest = nearby[i] == KEY_IN ? KEY_IN : greatest_around(graph, nearby, i);
    if (greatest == keys[i] || greatest == KEY_IN)
        keys[i] = greatest == KEY_IN ? KEY_OUT : KEY_IN;
    return is_undecided(keys[i]);
}

static int64_t decide_far_points(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                                 uint32_t *keys)
{
    int64_t undecided;
    RAP_SUM(queue, int64_t, undecided, i, unskipped_rows(graph),
            decide_far_point(typed(graph), keys, nearby, graph.skipped_before + i));
    return undecided;
}

#endif
