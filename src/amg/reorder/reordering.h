/* The finest level in another order, for the cycle alone.
 *
 * Where a mesh is numbered badly, most of an SpMV's time goes into fetching x. The cycle then
 * brings its right side into a better order, works on copies in that order, and brings the result
 * back. Each row is summed as before, so all results keep their bits.
 *
 * These copies take the place of the level's SELL copies, and are filled as those would be. Every
 * other SpMV with the level's matrices reads their CSR. */
#ifndef RAP_AMG_REORDER_REORDERING_H
#define RAP_AMG_REORDER_REORDERING_H

#include "amg/operator/operator.h"
#include "amg/reorder/order.h"

/* All zeros if the level keeps its order. */
typedef struct rap_reordering {
    rap_dist_matrix into, out_of; /* the permutation matrices that lead to that order, and back */
    rap_dist_matrix a, p, r;      /* they serve only SpMVs that rap_reordering_serves allows */
    void *l1_inverse;
    uint32_t *lumps;  /* NULL if the operator has none */
    uint64_t version; /* of the values that these two are for */
} rap_reordering;

/* Collective. A and P must have SELL copies. All that is new goes in `arena`, which has the order's
 * arrays and the copies of P and R. */
rap_status rap_reorder(rap_arena *arena, rap_permutation order, rap_operator *a, rap_dist_matrix *p,
                       rap_dist_matrix *r, rap_reordering *made);

/* Brings those two up to this version of a's values, if the level is reordered. */
void rap_reorder_diagonal(const rap_operator *a, uint64_t version, rap_reordering *reordering);

static inline bool rap_is_reordered(const rap_reordering *reordering)
{
    return reordering->l1_inverse != NULL;
}

/* A copy that holds only the high words cannot serve a cycle that is not rounded. */
static inline bool rap_reordering_serves(const rap_reordering *reordering, bool is_rounded)
{
    return rap_is_reordered(reordering) && (is_rounded || reordering->a.sell.is_exact);
}

#endif
