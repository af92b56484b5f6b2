/* Coarse row sums that do not cancel, for a scalar problem.
 *
 * A region that is tied only weakly to the rest has a mode whose energy is a tiny share of its
 * entries. R * A * P loses it in the rounding of the coarse diagonal, while the weak links beside
 * the diagonal stay accurate. So the diagonal is restored from them and from the row sums, which
 * are carried down from the finest level:
 *
 *   s' = R (s + A (P c' - c))
 *
 * Here c is the level's form of the constant, and s = A c. Where s on the finest level, or
 * P c' - c, is only rounding error, it counts as zero. A singular problem then has sums that are
 * exactly zero, and any other has not. */
#ifndef RAP_AMG_COARSE_ROW_SUMS_H
#define RAP_AMG_COARSE_ROW_SUMS_H

#include "amg/hierarchy.h"

typedef struct rap_row_sums {
    rap_vec sums, mode; /* s and c */
} rap_row_sums;

/* Collective: restores the diagonal of the coarse rows that are left alone, and returns the sums of
 * the coarsest level. They lie in the cycle's vectors, or in `scratch`, a vector of the finest
 * level. */
rap_row_sums rap_restore_row_sums(const rap_hierarchy *h, rap_vec scratch);

/* Collective: to = A x, or to += A x, with the same bits at any rank count. */
void rap_multiply_in_order(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, bool adds,
                           rap_vec to);

/* Collective: writes the level's row sums. Returns the largest that opposes its diagonal, as a
 * share of that. */
double rap_largest_opposing_sum(const rap_level *level, rap_vec sums);

/* Collective: writes those of the finest level's sums that count as zero. */
void rap_find_rounding_in_sums(const rap_level *level, rap_vec rounding, rap_vec scratch);

/* Collective: the largest entry of A x over its row's diagonal, as a share of x's largest. */
double rap_relative_image(const rap_level *level, rap_vec x, rap_vec scratch);

#endif
