/* Whether new values have contrasts that P was not made for.
 *
 * P follows the coefficient's jumps. Where a barrier appears or moves, the region behind it has a
 * mode that P cannot form, and the cycle shrinks it by about the contrast. A slower solve would not
 * show that: the mode is hidden from the preconditioned norm, and leaves next to no residual. So an
 * update looks for the two marks of a new barrier. A sharp one makes strong links faint, and a
 * broad one changes the diagonal by very different factors from row to row. */
#ifndef RAP_AMG_REUSE_CONTRAST_H
#define RAP_AMG_REUSE_CONTRAST_H

#include "amg/operator/operator.h"
#include "amg/reuse/kernels.h"

/* A front between densities of 1 and 1000 stays within this while it moves, and the errors that it
 * can hide stay small. */
#define RAP_TOLERATED_CONTRAST 5e3

/* Collective, for the finest level after a build. The record is in its arena. */
rap_status rap_record_contrasts(rap_operator *op, bool is_hermitian, rap_contrast_record *record);

/* Collective, once the rows have been compared into the context's cells: the largest new contrast
 * if P no longer fits, and else 1. */
double rap_new_contrast(const rap_operator *op, rap_contrast_record record);

static inline const rap_reuse_value_kernels *rap_reuse_values(const rap_context *ctx,
                                                              rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_reuse_value_tables, ctx, a);
}

#endif
