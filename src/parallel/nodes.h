/* Distributed matrices with nodes; see core/nodes.h. No node lies on two ranks. All calls are
 * collective. */
#ifndef RAP_PARALLEL_NODES_H
#define RAP_PARALLEL_NODES_H

#include "core/nodes.h"
#include "parallel/dist_matrix.h"

/* The index map, not connected, of the nodes of `size` indices that `map` touches. */
rap_status rap_map_of_nodes(rap_arena *arena, const rap_index_map *map, int32_t size,
                            rap_index_map *nodes);

/* The finalized matrix that has this node pattern, with room for values. */
rap_status rap_expand_dist(rap_arena *arena, const rap_dist_matrix *pattern, rap_node_shape shape,
                           rap_dist_matrix *a);

/* Gives a square matrix nodes of `size` rows. If its blocks are whole, `a` shares its arrays and
 * *places is NULL. Else `a` has arrays of its own, with sorted rows and zeros for what was missing,
 * and `places` has the offset there of each given entry. If that would be mostly zeros, `a` is the
 * given matrix without nodes. */
rap_status rap_form_nodes(rap_arena *arena, const rap_dist_matrix *given, int32_t size,
                          rap_dist_matrix *a, void **places);

/* The values of `a` from the given ones, for these or any other places. */
void rap_scatter_values(rap_context *ctx, rap_local_csr given, const void *places, rap_local_csr a);

/* An array with `bytes` for each local index of a map, from the one for the own indices. It is that
 * one itself if there are no ghosts. */
rap_status rap_exchange_wide_halo(rap_arena *arena, const rap_index_map *map, size_t bytes,
                                  const void *own, void **all);

/* The rank's items of `bytes` under the partition `to`, from its items under another with the same
 * total. The result lies in `arena`, or in the given array. */
rap_status rap_repartition(rap_arena *arena, rap_partition from, rap_partition to, size_t bytes,
                           const void *own, void **moved);

#endif
