/* Coarse row sums that do not cancel, for a scalar problem.
 *
 * A region that is tied only weakly to the rest has a mode whose energy is a tiny fraction of its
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

enum { RAP_ROW_SUM_VECTORS = 3 };

/* Collective: restores the diagonal of the coarse rows that are left alone, and returns the sums of
 * the coarsest level. They lie in the first RAP_ROW_SUM_VECTORS of the hierarchy's scratch. */
rap_row_sums rap_restore_row_sums(const rap_hierarchy *h);

/* Collective: writes the operator's row sums. Returns the largest that opposes its diagonal, as a
 * fraction of that. */
double rap_largest_opposing_sum(const rap_operator *op, rap_vec sums);

/* Collective: writes those of the finest operator's sums that count as zero. Overwrites `scratch`.
 */
void rap_find_rounding_in_sums(const rap_operator *op, rap_vec rounding, rap_vec scratch);

#endif
