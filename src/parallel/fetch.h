/* Other ranks' rows of an operator: their pattern is fetched once, and their values whenever they
 * are new. `wanted` is a connected space of the operator's rows. All calls are collective. */
#ifndef RAP_PARALLEL_FETCH_H
#define RAP_PARALLEL_FETCH_H

#include "parallel/dist_matrix.h"

/* A row for each local index of `wanted`, as the right factor of a product needs them. On one rank
 * it is empty, and the operator serves as it is. */
typedef struct rap_extension {
    rap_local_csr csr;
    rap_index_map columns; /* not connected */
    void *own_values;      /* where the rank's own rows lie in the view's values */
    rap_comm_plan values;
} rap_extension;

/* Plans it, without values. */
rap_status rap_extend(rap_arena *arena, const rap_dist_matrix *a, const rap_index_map *wanted,
                      rap_extension *extension);

/* The extended view of `own`, with the values that it had at the last refresh. */
static inline rap_local_csr rap_extended(const rap_extension *extension, rap_local_csr own)
{
    return extension->csr.offsets ? extension->csr : own;
}

/* Brings the values of `own`, which may lie at own_values already, and returns that view. */
rap_local_csr rap_refresh(rap_context *ctx, const rap_extension *extension, rap_local_csr own);

/* The ghost rows of a square operator, to look a_ji up for a ghost j and an own i. The view has a
 * row for each local index, and the own ones are empty. It has only the entries in own columns. */
typedef struct rap_mirror {
    rap_local_csr csr;
    rap_comm_plan values;
} rap_mirror;

rap_status rap_plan_mirror(rap_arena *arena, const rap_dist_matrix *a, rap_mirror *mirror);
rap_local_csr rap_refresh_mirror(rap_context *ctx, const rap_mirror *mirror,
                                 const rap_dist_matrix *a);

#endif
