/* The roots of aggregates: a distance-2 independent set (Bell, Dalton and Olson, 2012) among the
 * nodes that have no aggregate yet. A node becomes a root if it has the highest key within two
 * steps, and drops out if a root is that near. The graph's rows include the node itself. */
#ifndef RAP_AMG_COARSEN_KERNELS_ROOTS_H
#define RAP_AMG_COARSEN_KERNELS_ROOTS_H

#include "amg/coarsen/kernels/keys.h"
#include "backend/kernel.h"

/* A bijection on 32 bits, so that no two nodes tie; the constants are MurmurHash3's. */
RAP_FN uint32_t priority_of(int64_t node)
{
    uint32_t x = (uint32_t)node + 1;
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    x ^= x >> 16;
    return is_undecided(x) ? x : 1;
}

RAP_FN uint32_t first_root_key(csr graph, int64_t origin, const rap_index *labels,
                               int min_neighbours, int64_t i)
{
    if (labels[i] >= 0)
        return KEY_OUT;
    int64_t free_nodes = 0;
    const rap_offset end = graph.offsets[i + 1];
    for (rap_offset k = graph.offsets[i]; k < end && free_nodes <= min_neighbours; k++)
        free_nodes += labels[graph.columns[k]] < 0;
    return free_nodes > min_neighbours ? priority_of(origin + i) : KEY_OUT;
}

static void start_roots(rap_queue *queue, rap_local_csr graph, const void *labels,
                        int min_neighbours, uint32_t *keys)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 keys[i] = first_root_key(typed(graph), graph.origin, (const rap_index *)labels,
                                          min_neighbours, i));
}

/* A GPU thread loads so many keys together, since it waits for memory far longer than it computes.
 */
enum { KEYS_AT_ONCE = RAP_ROW_LANES > 1 ? 8 : 1 };

RAP_FN uint32_t greatest_in_row(csr graph, const uint32_t *keys, int64_t i)
{
    const rap_index *columns = graph.columns + graph.offsets[i];
    uint32_t greatest = KEY_OUT;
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
RAP_FN void look_around_node(csr graph, const rap_index *labels, const uint32_t *keys,
                             uint32_t *nearby, int64_t i)
{
    if (is_undecided(nearby[i]))
        nearby[i] = labels[i] < 0 ? greatest_in_row(graph, keys, i) : KEY_OUT;
}

/* Returns whether the node is still undecided. */
RAP_FN bool decide_root(csr graph, uint32_t *keys, const uint32_t *nearby, int64_t i)
{
    if (!is_undecided(keys[i]))
        return false;
    const uint32_t greatest = greatest_in_row(graph, nearby, i);
    if (greatest == keys[i] || greatest == KEY_IN)
        keys[i] = greatest == KEY_IN ? KEY_OUT : KEY_IN;
    return is_undecided(keys[i]);
}

static void look_around(rap_queue *queue, rap_local_csr graph, const void *labels,
                        const uint32_t *keys, uint32_t *nearby)
{
    RAP_FOR_EACH(queue, i, graph.rows,
                 look_around_node(typed(graph), (const rap_index *)labels, keys, nearby, i));
}

static int64_t decide_roots(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                            uint32_t *keys)
{
    int64_t undecided;
    RAP_SUM(queue, int64_t, undecided, i, unskipped_rows(graph),
            decide_root(typed(graph), keys, nearby, graph.skipped_before + i));
    return undecided;
}

static void decide_roots_uncounted(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                                   uint32_t *keys)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(graph),
                 (void)decide_root(typed(graph), keys, nearby, graph.skipped_before + i));
}

RAP_FN void label_by_root(csr graph, const uint32_t *keys, rap_index *labels, int64_t i)
{
    if (labels[i] >= 0)
        return;
    int64_t root = i;
    for (rap_offset k = graph.offsets[i]; k < graph.offsets[i + 1] && keys[root] != KEY_IN; k++)
        root = graph.columns[k];
    if (keys[root] == KEY_IN)
        labels[i] = (rap_index)root;
}

static void label_roots(rap_queue *queue, rap_local_csr graph, const uint32_t *keys, void *labels)
{
    RAP_FOR_EACH(queue, i, graph.rows, label_by_root(typed(graph), keys, (rap_index *)labels, i));
}

static void mark_roots(rap_queue *queue, rap_local_csr graph, const void *labels, void *counts)
{
    const int64_t first = graph.skipped_before;
    RAP_FOR_EACH(queue, i, unskipped_rows(graph),
                 ((rap_offset *)counts)[i] = ((const rap_index *)labels)[first + i] == first + i);
}

static void number_roots(rap_queue *queue, int64_t n, const void *counts, int64_t first,
                         int64_t *numbers)
{
    RAP_FOR_EACH(queue, i, n, numbers[i] = first + ((const rap_offset *)counts)[i]);
}

static void number_members(rap_queue *queue, rap_local_csr graph, const void *labels,
                           const int64_t *of_root, int64_t *numbers)
{
    const rap_index *root = (const rap_index *)labels;
    RAP_FOR_EACH(queue, i, graph.rows,
                 numbers[i] = is_skipped(graph, i) || root[i] < 0 ? -1 : of_root[root[i]]);
}

#endif
