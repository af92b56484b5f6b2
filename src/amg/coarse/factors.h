/* The solve on a last level that is too large to invert: sparse LU factors on the host. They cannot
 * tell a null mode from a small one, so they serve only while the level is regular. All calls that
 * take an operator or vectors are collective. */
#ifndef RAP_AMG_COARSE_FACTORS_H
#define RAP_AMG_COARSE_FACTORS_H

#include "amg/coarse/gathered.h"
#include "amg/coarse/sparse_lu.h"

/* Every rank that has rows of the level holds all of its factors. */
enum { RAP_MOST_FACTORISED_ROWS = 1 << 17 };

/* All zeros if there are none. */
typedef struct rap_factors {
    rap_arena arena;
    rap_gathered level;
    /* On the host: the level's matrix, with both sides divided by the roots of its rows' sizes, and
     * with the identity in the rows that are left alone. Each row has its diagonal first. */
    rap_host_csr scaled;
    double *scales, *vectors;
    rap_sparse_lu *lu;    /* NULL on a rank without rows */
    bool can_solve;       /* for the current values */
    double amplification; /* if so, as in rap_coarsest */
} rap_factors;

/* The work on the pattern. It leaves all zeros if the factors would cost more than `limit`. Release
 * them also after a failure. */
rap_status rap_plan_factors(const rap_operator *op, rap_lu_cost limit, rap_factors *factors);
void rap_release_factors(rap_factors *factors);

static inline bool rap_has_factors(const rap_factors *factors)
{
    return factors->arena.ctx != NULL;
}

/* The work on the values, once the operator's diagonal is checked. */
rap_status rap_update_factors(const rap_operator *op, rap_factors *factors);

/* x = inverse(A) b, or the same with the plain transpose. On a GPU this waits for b. */
void rap_solve_by_factors(const rap_factors *factors, bool is_transposed, rap_vec b, rap_vec x);

static inline int64_t rap_factors_bytes(const rap_factors *factors)
{
    return factors->arena.bytes + rap_lu_bytes(factors->lu);
}

#endif
