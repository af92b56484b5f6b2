/* Gives a matrix's rows to the ranks that own them after a merge. Both calls are collective. */
#ifndef RAP_PARALLEL_MOVE_H
#define RAP_PARALLEL_MOVE_H

#include "parallel/fetch.h"

typedef struct rap_move {
    bool is_needed; /* else the result shares the matrix's values */
    rap_extension rows;
} rap_move;

/* `owners` is from rap_merge_partition. The result is finalized. */
rap_status rap_plan_move(rap_arena *arena, const rap_dist_matrix *a, rap_partition owners,
                         rap_move *move, rap_dist_matrix *moved);

void rap_move_values(rap_context *ctx, const rap_move *move, rap_local_csr a);

#endif
