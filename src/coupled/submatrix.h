/* Chosen rows and columns of a matrix, as a matrix that follows its values. */
#ifndef RAP_COUPLED_SUBMATRIX_H
#define RAP_COUPLED_SUBMATRIX_H

#include "amg/nodes/search.h"

typedef struct rap_submatrix {
    rap_submatrix_job job;
    rap_dist_matrix matrix; /* finalized */
} rap_submatrix;

/* Collective. The job has all but `to`, and its column labels are local indices of `columns`. The
 * result's rows and columns have the partitions `rows` and `owners`. */
rap_status rap_plan_submatrix(rap_arena *arena, rap_submatrix_job job, rap_partition rows,
                              const rap_index_map *columns, rap_partition owners,
                              rap_submatrix *sub);

/* Takes the values of a matrix with the planned pattern. */
void rap_fill_submatrix(rap_context *ctx, const rap_submatrix *sub, rap_local_csr from);

#endif
