/* Local copies of other ranks' rows of a distributed matrix. For example, a rank's rows of A P need
 * a row of P for each column that they have in A, including the ghosts.
 *
 * The pattern of such rows is fetched once, and their values each time that they change. All calls
 * are collective. */
#ifndef RAP_PARALLEL_FETCH_H
#define RAP_PARALLEL_FETCH_H

#include "parallel/dist_matrix.h"

/* The rank's own rows of a matrix with fetched rows before and after them, as the right factor of a
 * product needs them. With one rank it is empty, and the matrix serves as it is. */
typedef struct rap_extension {
    rap_local_csr csr;
    rap_index_map columns; /* not connected */
    void *own_values;      /* where the rank's own rows lie in csr.values */
    rap_comm_plan values;
} rap_extension;

/* Plans an extension, without values. It has a row for each local index of `wanted`, which is a
 * connected map of a's rows. */
rap_status rap_extend(rap_arena *arena, const rap_dist_matrix *a, const rap_index_map *wanted,
                      rap_extension *extension);

/* The extended matrix, with the values of the last refresh. `own` is the rank's own rows. */
static inline rap_local_csr rap_extended(const rap_extension *extension, rap_local_csr own)
{
    return extension->csr.offsets ? extension->csr : own;
}

/* Copies in the values of `own`, unless they lie at own_values already, and fetches the other
 * ranks'. Returns the extended matrix. */
rap_local_csr rap_refresh(rap_context *ctx, const rap_extension *extension, rap_local_csr own);

/* The ghost rows of a square matrix, in which to look up a_ji for a ghost j and an own i. `csr` has
 * a row for each local index. The own rows are empty, and the others have only their entries in
 * this rank's own columns. */
typedef struct rap_mirror {
    rap_local_csr csr;
    rap_comm_plan values;
} rap_mirror;

rap_status rap_plan_mirror(rap_arena *arena, const rap_dist_matrix *a, rap_mirror *mirror);
rap_local_csr rap_refresh_mirror(rap_context *ctx, const rap_mirror *mirror,
                                 const rap_dist_matrix *a);

#endif
