/* How far the finest values have drifted from those that the coarse levels were computed for.
 *
 * A symmetric, diagonally dominant M-matrix has the energy
 *
 *     x^T A x = sum over i < j of |a_ij| (x_i - x_j)^2 + sum over i of s_i x_i^2
 *
 * where s_i is the sum of row i, and no term is negative. So if no entry and no row sum has changed
 * by more than some factor, then neither has the energy of any vector, however small it is. The old
 * coarse levels are then right within that factor for every mode: they hide no error, and a null
 * vector stays one. Other matrices have no such bound, since their energy is a difference.
 *
 * All calls are collective, and are for a real matrix. */
#ifndef RAP_AMG_REUSE_DRIFT_H
#define RAP_AMG_REUSE_DRIFT_H

#include "amg/reuse/kernels.h"
#include "amg/update.h"

/* Takes two bytes for each entry and each row. */
rap_status rap_allocate_drift_record(rap_arena *arena, const rap_hierarchy *h,
                                     rap_drift_record *record);

/* Records the finest values. Returns whether they, or their negatives, have the signs and the
 * dominance of such a matrix. The totals have their sums. */
bool rap_record_values(const rap_hierarchy *h, rap_finest_totals totals, rap_drift_record record);

/* Whether no entry or row sum has changed by more than the option max_drift, or changed its sign,
 * since then, and the mean change of the entries is small. */
bool rap_is_drift_small(const rap_hierarchy *h, rap_finest_totals totals, rap_drift_record record);

/* Whether A is so ill-conditioned that row sums which pass for rounding error could matter. */
bool rap_can_hide_drift(const rap_hierarchy *h);

#endif
