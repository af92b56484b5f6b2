/* An order of a rank's rows that keeps neighbours together, and a measure of how well one does. */
#ifndef RAP_AMG_REORDER_ORDER_H
#define RAP_AMG_REORDER_ORDER_H

#include "amg/reorder/kernels.h"
#include "parallel/dist_matrix.h"

static inline const rap_reorder_value_kernels *rap_reorder_values(const rap_context *ctx,
                                                                  rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_reorder_value_tables, ctx, a);
}

static inline rap_renumbering rap_own_renumbering(const rap_index_map *map, rap_permutation order)
{
    return (rap_renumbering){order.places, map->lower, map->own.count};
}

/* Sorts P's rows by the coarse point that each mostly follows. `order` comes in as that of the
 * coarse points, whose arrays this releases. From the coarsest level up, that numbers the leaves of
 * a tree, much as a space-filling curve would. */
rap_status rap_refine_order(rap_arena *arena, const rap_dist_matrix *p, rap_permutation *order);

/* Collective: the cache lines of x that a panel of A's rows reads, for each of those rows, if both
 * are in this order. It is estimated from a sample. */
rap_status rap_lines_per_row(rap_arena *scratch, const rap_dist_matrix *a, rap_permutation order,
                             double *lines);

#endif
