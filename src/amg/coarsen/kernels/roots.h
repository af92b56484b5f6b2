/* The roots of aggregates are a distance-2 independent set among the nodes that have no aggregate
 * yet. The graph's rows include the node itself. */
#ifndef RAP_AMG_COARSEN_KERNELS_ROOTS_H
#define RAP_AMG_COARSEN_KERNELS_ROOTS_H

#include "amg/coarsen/kernels.h"
#include "amg/coarsen/kernels/keys.h"
#include "backend/kernel.h"

RAP_FN uint32_t first_root_key(csr graph, int64_t origin, const rap_index *labels,
                               rap_root_rule rule, int64_t i)
{
    if (labels[i] >= 0)
        return KEY_OUT;
    const int64_t min_neighbours =
        max64(rule.neighbours, (int64_t)(rule.fraction * (double)row_length(graph, i)));
    int64_t free_nodes = 0;
    const rap_offset end = graph.offsets[i + 1];
    for (rap_offset k = graph.offsets[i]; k < end && free_nodes <= min_neighbours; k++)
        free_nodes += labels[graph.columns[k]] < 0;
    return free_nodes > min_neighbours ? priority_of(origin + i) : KEY_OUT;
}

static void start_roots(rap_queue *queue, rap_local_csr graph, const void *labels,
                        rap_root_rule rule, uint32_t *keys)
{
    RAP_FOR_EACH(
        queue, i, graph.rows,
        keys[i] = first_root_key(typed(graph), graph.origin, (const rap_index *)labels, rule, i));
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
