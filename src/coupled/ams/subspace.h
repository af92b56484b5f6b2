/* An auxiliary space, and the matrix R A P of its part. The calls are collective.
 *
 * Where nothing conducts, the gradients are null vectors of A, and their rows of R A P hold only
 * rounding error. Each update finds those rows, and cuts them off from the hierarchy. */
#ifndef RAP_COUPLED_AMS_SUBSPACE_H
#define RAP_COUPLED_AMS_SUBSPACE_H

#include "coupled/ams/transfers.h"
#include "coupled/isolation.h"
#include "coupled/system.h"

typedef struct rap_subspace {
    int space;
    rap_dist_matrix p, r;
    rap_operator product; /* without a diagonal */
    rap_isolation isolation;
    /* If not NULL, p and r have values of their own: this one's, without the fixed edges. */
    const rap_edge_transfer *given;
} rap_subspace;

static inline int rap_factor_of_p(int space)
{
    return 2 * space - 1;
}

static inline int rap_factor_of_r(int space)
{
    return 2 * space;
}

/* Gives the system the space, its two factors and its part. It must stay where it is. */
rap_status rap_plan_subspace(rap_coupled_system *system, int space,
                             const rap_edge_transfer *transfer, bool has_fixed_edges,
                             rap_subspace *subspace);

/* `diagonal` is A's, with 0 for each fixed edge and room for R's ghosts. It overwrites the shared
 * buffer. */
rap_status rap_update_subspace(rap_coupled_system *system, const rap_subspace *subspace,
                               rap_vec diagonal, rap_reuse reuse);

#endif
