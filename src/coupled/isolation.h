/* Cuts chosen rows of a square matrix off from the others, without changing its pattern, and adds
 * to its diagonal. That keeps rows which multigrid cannot use out of a hierarchy. */
#ifndef RAP_COUPLED_ISOLATION_H
#define RAP_COUPLED_ISOLATION_H

#include "parallel/dist_matrix.h"

/* The owner fills both vectors before each use. */
typedef struct rap_isolation {
    rap_vec keeps;  /* 0 for a row that is cleared along with its column */
    rap_vec shifts; /* is then added to the diagonal entry, if the row has one */
} rap_isolation;

/* For a finalized matrix without duplicates. */
rap_status rap_plan_isolation(rap_arena *arena, const rap_dist_matrix *a, rap_isolation *isolation);

/* Collective. */
void rap_isolate(rap_context *ctx, const rap_isolation *isolation, const rap_dist_matrix *a);

#endif
