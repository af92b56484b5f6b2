/* The conjugate transpose of a distributed matrix. The owner of a column fetches every row that has
 * an entry in it, and transposes them by itself. All calls but the last are collective. */
#ifndef RAP_PARALLEL_TRANSPOSE_H
#define RAP_PARALLEL_TRANSPOSE_H

#include "parallel/fetch.h"

typedef struct rap_transposition {
    rap_dist_matrix result; /* finalized */
    rap_extension rows;
    /* Of the entries that `rows` has in the rank's own columns. If it has blocks of several
     * entries, its sources are those of core/kernels/transpose_blocks.h. */
    rap_transpose local;
} rap_transposition;

/* Plans it, without values, for a finalized matrix. `halo_bytes` is as in rap_connect. */
rap_status rap_plan_transposition(rap_arena *arena, const rap_dist_matrix *a, size_t halo_bytes,
                                  rap_transposition *t);

void rap_adjoint_values(rap_context *ctx, const rap_transposition *t, rap_local_csr a);

/* The same, with conjugation only if `op` asks for it. */
void rap_transpose_values_by(rap_context *ctx, const rap_transposition *t, rap_local_csr a,
                             rap_op op);

/* Releases what those calls need, for values that will not change again. */
void rap_fix_transposition(rap_arena *arena, rap_transposition *t);

#endif
