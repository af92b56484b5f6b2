/* The transposed cycle. Each A becomes its transpose, P and R change places as theirs, and the
 * smoothers stay.
 *
 * A smoother's scales must then be their own transpose. So Hermitian levels, which may be scaled by
 * Hermitian blocks, take the conjugate transpose, which leaves A as it is. Any others are scaled by
 * a diagonal, and take the plain one. For the other op, the user conjugates its vectors. */
#ifndef RAP_AMG_TRANSPOSED_H
#define RAP_AMG_TRANSPOSED_H

#include "amg/borrowed.h"

typedef struct rap_transposed_level {
    rap_transposition a, of_r, of_p; /* all zeros for one that is shared */
} rap_transposed_level;

typedef struct rap_transposed {
    rap_borrowed cycle;
    rap_borrowed multi; /* borrows from the first */
    rap_transposed_level *levels;
    rap_transposition inverse;
    bool is_hermitian; /* on all levels */
    bool is_current;   /* the owner clears this when the values change */
} rap_transposed;

/* Collective: makes it, or brings it up to date. The cycle is prepared, and its symmetry known. */
rap_status rap_transpose_levels(const rap_hierarchy *h, rap_transposed *t);

/* The finest A's own transpose, since one that counts as Hermitian need not be so to the bit. */
static inline const rap_dist_matrix *rap_transposed_a(const rap_transposed *t)
{
    return &t->levels->a.result;
}

static inline rap_op rap_op_of(const rap_transposed *t)
{
    return t->is_hermitian ? RAP_OP_CONJUGATE_TRANSPOSE : RAP_OP_TRANSPOSE;
}

void rap_release_transposed(rap_transposed *t);

#endif
