/* The factorised sparse approximate inverse (FSAI) of a Hermitian A: M = U^H D U. D is diagonal,
 * and U is unit lower triangular, on A's lower triangle by global index, less the entries that are
 * small at the setup. Among such U it minimises the diagonal of U A U^H, whose inverse is D. So no
 * row depends on another, or on the ranks. All calls are collective. */
#ifndef RAP_AMG_SMOOTH_APPROXIMATE_INVERSE_H
#define RAP_AMG_SMOOTH_APPROXIMATE_INVERSE_H

#include "amg/smooth/smoother.h"
#include "parallel/transpose.h"

typedef struct rap_approximate_inverse {
    const rap_operator *a;
    rap_extension rows; /* of A, for its ghosts too */
    rap_fsai_job job;
    rap_dist_matrix u;
    rap_transposition adjoint;
    rap_vec between; /* the two products */
} rap_approximate_inverse;

/* The work on the pattern, for multivectors of up to `width` columns. */
rap_status rap_plan_approximate_inverse(rap_arena *arena, const rap_operator *a, int width,
                                        rap_approximate_inverse *m);

/* The work on the values, once the operator's diagonal is queued. It takes any values. If A is
 * Hermitian and its diagonal has one sign, then M is definite on the rows not left alone. */
void rap_update_approximate_inverse(const rap_approximate_inverse *m);

/* A fused SpMV with M in place of A. x has room for the ghosts of U, which are among those of A. */
void rap_run_approximate_inverse(const rap_approximate_inverse *m, rap_vec x, rap_fused_spmv spmv);

#endif
