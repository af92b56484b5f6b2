/* The matrices of the transposed cycle. Each A becomes its transpose, and P and R change places as
 * theirs. The smoothers stay.
 *
 * A smoother's scales must then be their own transpose. Hermitian levels may be scaled by Hermitian
 * blocks, so they take the conjugate transpose, which leaves A as it is. Any others are scaled by a
 * diagonal, or keep their blocks in both forms, and take the plain transpose. For the other op, the
 * user conjugates its vectors. */
#ifndef RAP_AMG_CYCLE_TRANSPOSES_H
#define RAP_AMG_CYCLE_TRANSPOSES_H

#include "amg/hierarchy.h"

/* A plan is all zeros where the level's own matrix serves. */
typedef struct rap_transposed_level {
    rap_transposition a, of_r, of_p;
} rap_transposed_level;

/* Start with zeros. */
typedef struct rap_transposes {
    rap_arena arena;
    rap_op op; /* NONE until they are made */
    uint64_t version;
    /* The finest A is always transposed, for the Krylov method: one that counts as Hermitian need
     * not be so to the bit. */
    rap_transposed_level *levels;
    rap_transposition inverse; /* of the coarsest level */
} rap_transposes;

/* Collective: the op that suits the hierarchy's current values. */
rap_op rap_transposing_op(rap_hierarchy *h);

/* Collective: makes them, or gives them the current values. Those for another op than that must be
 * released first. */
rap_status rap_transpose_levels(rap_hierarchy *h, rap_transposes *t);

void rap_release_transposes(rap_transposes *t);

static inline bool rap_is_planned(const rap_transposition *plan)
{
    return plan->result.csr.offsets != NULL;
}

#endif
