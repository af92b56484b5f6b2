/* Aggregation AMG (Vanek, Mandel and Brezina, 1996): aggregates.c groups the nodes, and
 * prolongator.c makes P from the groups. */
#ifndef RAP_AMG_AGGREGATION_H
#define RAP_AMG_AGGREGATION_H

#include "amg/level.h"

/* What one level hands to the next. */
typedef struct rap_nodes {
    int64_t count;
    const void *of_row; /* labels; NULL if each row is a node */
    rap_modes modes;
} rap_nodes;

typedef struct rap_aggregates {
    int64_t count;
    const void *of_row; /* labels; -1 for a row left to the smoother */
    rap_view graph;     /* of the nodes, each with an edge to itself */
} rap_aggregates;

/* Nodes of `block_size` rows, with `modes` or, if that has no values, constants. */
rap_status rap_first_nodes(rap_arena *arena, rap_view a, int64_t block_size, rap_modes modes,
                           rap_nodes *nodes);

rap_status rap_aggregate(rap_arena *scratch, const rap_level *level, const rap_nodes *nodes,
                         double threshold, rap_aggregates *aggregates);

/* Makes level->p the tentative prolongator. The next level's nodes are in the level's arena. */
rap_status rap_tentative_prolongator(rap_arena *scratch, rap_level *level, const rap_nodes *nodes,
                                     const rap_aggregates *aggregates, rap_nodes *coarse);

/* Replaces the tentative level->p by the smoothed one, with a plan for renewing it. */
rap_status rap_smooth_prolongator(rap_arena *scratch, rap_level *level, const rap_nodes *nodes,
                                  const rap_aggregates *aggregates, int64_t *budget);

/* Recomputes P's values from A's, on the same patterns. */
void rap_renew_prolongator(const rap_level *level);

#endif
