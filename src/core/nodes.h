/* Matrices with nodes; see rap_node_shape. They stay CSR, so that any kernel can read them. Those
 * that gain from the blocks read a node pattern instead, which has an entry for each block. */
#ifndef RAP_CORE_NODES_H
#define RAP_CORE_NODES_H

#include "core/local_csr.h"

static inline bool rap_has_nodes(rap_local_csr a)
{
    return a.nodes.rows > 0;
}

/* The node pattern of a matrix that has nodes. It has no values. */
rap_status rap_node_pattern(rap_arena *arena, rap_local_csr a, rap_local_csr *pattern);

/* The reverse: the sizes alone, which must fit the index type; and the whole matrix, with room for
 * values. It has nodes unless the pattern may repeat a block. */
rap_status rap_expanded_shape(rap_context *ctx, const char *name, rap_local_csr pattern,
                              rap_node_shape shape, rap_local_csr *a);
rap_status rap_expand_pattern(rap_arena *arena, const char *name, rap_local_csr pattern,
                              rap_node_shape shape, rap_local_csr *a);

/* The same for an `a` that has its sizes already. */
rap_status rap_expand_into(rap_arena *arena, rap_local_csr pattern, rap_node_shape shape,
                           rap_local_csr *a);

/* Whether this rank's rows could be given nodes of this shape. */
bool rap_has_whole_blocks(rap_context *ctx, rap_local_csr a, rap_node_shape shape);

#endif
