/* The SELL copies of A, P and R that the cycle reads, and the precision in which it does. */
#ifndef RAP_AMG_COPIES_H
#define RAP_AMG_COPIES_H

#include "amg/hierarchy.h"

/* These give them to a level that gains by it, and are collective. The copy of A is left for
 * rap_refill_copy_of_a. */
rap_status rap_add_copy_of_a(const rap_hierarchy *h, rap_level *level);
rap_status rap_add_copies_of_p(const rap_hierarchy *h, rap_level *level);

/* After new values of the level's A, and before its diagonal's update. If there is a copy, this
 * leaves each row's sum of sizes in the place of the inverse diagonal, unless that is balanced; and
 * on the finest level, each row's sum in the spare vector. */
void rap_refill_copy_of_a(const rap_level *level);

/* rap_fetch_finest and then that, for values that count as new. It reads them once if it can. */
void rap_fetch_and_refill_finest(rap_hierarchy *h);

void rap_refill_copies_of_p(const rap_level *level);

/* Sets each level's is_mixed, once the diagonals are checked and the coarsest level is inverted.
 * Collective. */
void rap_choose_precisions(rap_hierarchy *h);

#endif
