/* A distance-2 independent set (Bell, Dalton and Olson, 2012). A point gets in if it has the
 * highest key among those that it reaches within two links, and drops out if one of those is in. So
 * every point that takes part has one of the set within two links. */
#ifndef RAP_AMG_COARSEN_KERNELS_DISTANT_H
#define RAP_AMG_COARSEN_KERNELS_DISTANT_H

#include "amg/coarsen/kernels/keys.h"
#include "backend/kernel.h"

static void start_linked_points(rap_queue *queue, rap_local_csr graph, uint32_t *keys)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 keys[i] =
                     row_length(typed(graph), i) > 0 ? priority_of(graph.origin + i) : KEY_OUT);
}

/* A GPU thread loads so many keys together, since it waits for memory far longer than it computes.
 */
enum { KEYS_AT_ONCE = RAP_ROW_LANES > 1 ? 8 : 1 };

RAP_FN uint32_t greatest_around(csr graph, const uint32_t *keys, int64_t i)
{
    const rap_index *columns = graph.columns + graph.offsets[i];
    uint32_t greatest = keys[i];
    for (rap_offset left = row_length(graph, i); left > 0; left -= KEYS_AT_ONCE) {
        for (int u = 0; u < KEYS_AT_ONCE; u++) {
            const uint32_t key = u < left ? keys[columns[u]] : KEY_OUT;
            greatest = key > greatest ? key : greatest;
        }
        columns += left < KEYS_AT_ONCE ? 0 : KEYS_AT_ONCE;
    }
    return greatest;
}

/* `nearby` starts undecided, and once it is decided it stays so. */
RAP_FN void look_around_point(csr graph, const rap_index *labels, const uint32_t *keys,
                              uint32_t *nearby, int64_t i)
{
    if (is_undecided(nearby[i]))
        nearby[i] = !labels || labels[i] < 0 ? greatest_around(graph, keys, i) : KEY_OUT;
}

/* Returns whether the point is still undecided. */
RAP_FN bool decide_distant_point(csr graph, uint32_t *keys, const uint32_t *nearby, int64_t i)
{
    if (!is_undecided(keys[i]))
        return false;
    const uint32_t greatest = nearby[i] == KEY_IN ? KEY_IN : greatest_around(graph, nearby, i);
    if (greatest == keys[i] || greatest == KEY_IN)
        keys[i] = greatest == KEY_IN ? KEY_OUT : KEY_IN;
    return is_undecided(keys[i]);
}

static void look_around(rap_queue *queue, rap_local_csr graph, const void *labels,
                        const uint32_t *keys, uint32_t *nearby)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 look_around_point(typed(graph), (const rap_index *)labels, keys, nearby, i));
}

static int64_t decide_distant(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                              uint32_t *keys)
{
    int64_t undecided;
    RAP_SUM(queue, int64_t, undecided, i, unskipped_rows(graph),
            decide_distant_point(typed(graph), keys, nearby, graph.skipped_before + i));
    return undecided;
}

static void decide_distant_uncounted(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                                     uint32_t *keys)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(graph),
                 (void)decide_distant_point(typed(graph), keys, nearby, graph.skipped_before + i));
}

#endif
