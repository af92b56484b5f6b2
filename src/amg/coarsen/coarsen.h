/* The steps that choose a coarser level's unknowns. Each allocates its result in `arena`.
 * All are collective, and their results do not depend on how the rows are distributed over ranks.
 */
#ifndef RAP_AMG_COARSEN_COARSEN_H
#define RAP_AMG_COARSEN_COARSEN_H

#include "amg/coarsen/kernels.h"
#include "amg/operator/operator.h"

/* `a` is the level's square form, or one with other values. */
rap_status rap_find_strength(rap_arena *arena, const rap_operator *op, rap_local_csr a,
                             double threshold, double max_row_sum, rap_strength *strength);

/* The graph, without values, of the entries that are large in their rows, whatever their signs. */
rap_status rap_find_ties(rap_arena *arena, const rap_operator *op, double threshold,
                         rap_local_csr *graph);

/* A count for each point: 1 if it is coarse and 0 if it is fine. */
typedef struct rap_splitting {
    void *marks;
} rap_splitting;

rap_status rap_split_by_pmis(rap_arena *arena, const rap_index_map *points, rap_local_csr graph,
                             rap_splitting *splitting);

/* Coarse points that are more than two links apart, for a graph without hubs: one would put all of
 * its neighbours within two links of each other. */
rap_status rap_split_aggressively(rap_arena *arena, const rap_index_map *points,
                                  rap_local_csr graph, rap_splitting *splitting);
bool rap_has_hubs(rap_context *ctx, const rap_index_map *points, rap_local_csr graph);

/* Fine points of which no two are linked, in either direction. */
rap_status rap_split_for_reduction(rap_arena *arena, const rap_index_map *points,
                                   rap_local_csr graph, rap_splitting *splitting);

/* `is_coarse` is in host memory, and has the rank's own points. */
rap_status rap_split_as_given(rap_arena *arena, const rap_index_map *points, rap_local_csr graph,
                              const uint8_t *is_coarse, rap_splitting *splitting);

/* Point i is coarse if numbers[i + 1] > numbers[i], and is then local index numbers[i] of the
 * coarse points. */
typedef struct rap_numbering {
    const void *numbers;
    rap_index_map coarse;
} rap_numbering;

/* Uses the splitting's memory up. */
rap_status rap_number_coarse_points(rap_arena *arena, const rap_index_map *points,
                                    rap_local_csr graph, rap_splitting splitting,
                                    rap_numbering *numbering);

/* Finalizes a P whose arrays are in `arena`. Ranks merge until each owns `least` of its columns. */
rap_status rap_merge_and_finalize(rap_arena *arena, rap_arena *scratch, int64_t least,
                                  rap_dist_matrix *p);

/* The rank's own rows, as aggregation keeps them together. */
typedef struct rap_nodes {
    int64_t count;
    const void *of_row; /* labels; NULL if each row is a node */
    const void *mode;   /* the one near-null vector of a scalar problem, with ghosts; else NULL */
    int32_t size;       /* the rows of each, if all ranks' have as many; else 0 */
    /* Where they are the nodes of the level's A: the near-null vectors with ghosts, of which the
     * first so many move all nodes alike. */
    rap_modes modes;
    int32_t translations;
} rap_nodes;

static inline bool rap_are_nodes_of(const rap_operator *op, rap_nodes nodes)
{
    return op->diagonal.node_inverses && op->square.nodes.rows == nodes.size;
}

/* A square matrix with a row for each node, ghosts too. */
typedef struct rap_node_graph {
    rap_local_csr csr;
    rap_index_map nodes;
} rap_node_graph;

/* The strong connections of an operator whose diagonal is balanced. Each node has an edge to
 * itself. */
rap_status rap_find_node_graph(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                               double threshold, rap_node_graph *graph);

typedef struct rap_aggregates {
    rap_index_map map;  /* not connected */
    const void *of_row; /* its local indices, for the own rows; -1 for one left to the smoother */
} rap_aggregates;

typedef struct rap_aggregate_rule {
    /* A gap between the first aggregates gets one of its own around a node that has this fraction
     * of its neighbours in the gap. Smaller gaps are shared out. */
    double gap_fraction;
    int64_t least_per_rank; /* ranks merge until each owns so many aggregates */
} rap_aggregate_rule;

rap_status rap_aggregate(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                         const rap_node_graph *graph, rap_aggregate_rule rule,
                         rap_aggregates *aggregates);

static inline const rap_coarsen_pattern_kernels *rap_coarsen_pattern(const rap_context *ctx,
                                                                     rap_local_csr a)
{
    return RAP_PATTERN_KERNELS(rap_coarsen_pattern_tables, ctx, a);
}

static inline const rap_coarsen_value_kernels *rap_coarsen_values(const rap_context *ctx,
                                                                  rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_coarsen_value_tables, ctx, a);
}

#endif
