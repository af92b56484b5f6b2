/* New values on the levels' patterns. All calls are collective, and none allocates. */
#ifndef RAP_AMG_UPDATE_H
#define RAP_AMG_UPDATE_H

#include "amg/hierarchy.h"

/* What reading the finest values has left in the scratch. Either may be NULL. */
typedef struct rap_finest_totals {
    const void *sums, *sizes; /* for each own row: of its entries, and of their sizes */
} rap_finest_totals;

/* For a setup: the finest level's copy and diagonal take the values that it has imported. */
rap_status rap_start_finest(rap_hierarchy *h);

/* The first half of an update: the finest level and its SELL copy take the values of h->a. */
rap_finest_totals rap_take_finest(rap_hierarchy *h);

/* The second half, at depth GALERKIN or WEIGHTS. The totals are still in the scratch. */
rap_status rap_update_levels(rap_hierarchy *h, rap_reuse depth, rap_finest_totals totals);

/* In its place, for coarse levels that were made from a Hermitian A and are to lag. */
rap_status rap_update_finest(rap_hierarchy *h, rap_finest_totals totals);

/* The end of both a setup and an update: inverts the coarsest level, and chooses the precisions. */
rap_status rap_finish_values(rap_hierarchy *h);

/* Before a solve. If the values of h->a have changed since the update, the finest level and its
 * smoother take them, since a smoother for other values can diverge. The coarse levels then lag. */
rap_status rap_follow_finest(rap_hierarchy *h);

/* Before a cycle. It has work to do only on new values, and may then wait for the GPU. */
void rap_tune_smoothers(rap_hierarchy *h);

#endif
