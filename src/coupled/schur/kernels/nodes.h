/* Guesses at the nodes of K, from its pattern alone. */
#ifndef RAP_COUPLED_SCHUR_KERNELS_NODES_H
#define RAP_COUPLED_SCHUR_KERNELS_NODES_H

#include "coupled/kernels/entries.h"
#include "coupled/schur/kernels.h"

/* The columns that two rows share, over those that either has. With zeros dropped, most nodes of
 * Taylor-Hood elements have over 0.75. A brick's node on a wall has 2/3 with the next one inside.
 */
#define LEAST_SHARED_COLUMNS 0.7

/* The search through an unsorted row starts anew for each column. */
enum { LONGEST_NODE_ROW = 512 };

RAP_FN bool continues_node(rap_local_csr local, int64_t i)
{
    const csr k = typed(local);
    const int64_t both = (int64_t)row_length(k, i) + row_length(k, i - 1);
    const double needed = LEAST_SHARED_COLUMNS / (1 + LEAST_SHARED_COLUMNS) * (double)both;
    int64_t possible = row_length(k, i);
    if (both > 2 * LONGEST_NODE_ROW)
        return false;
    for (rap_offset at = k.offsets[i]; at < k.offsets[i + 1] && (double)possible > needed; at++)
        possible -= find_entry(k, local.sorted, i - 1, k.columns[at]) < 0;
    return (double)possible > needed;
}

static void join_rows(rap_queue *queue, rap_local_csr k, uint8_t *joins)
{
    RAP_FOR_EACH(queue, i, k.rows, joins[i] = i > 0 && continues_node(k, i));
}

RAP_FN bool number_in_run(rap_row_runs runs, int size, uint8_t *components, int64_t own)
{
    const int64_t i = runs.first_own + own;
    int before = 0;
    int after = 0;
    while (before < size && runs.joins[i - before])
        before++;
    while (after < size && i + after + 1 < runs.count && runs.joins[i + after + 1])
        after++;
    const bool is_node = before + 1 + after == size;
    components[own] = (uint8_t)(is_node ? before : (int)RAP_NO_COMPONENT);
    return is_node;
}

static int64_t number_runs(rap_queue *queue, rap_row_runs runs, int size, uint8_t *components)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, runs.own_count, number_in_run(runs, size, components, i));
    return count;
}

#endif
