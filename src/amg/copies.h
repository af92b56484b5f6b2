/* The compact copies of A, P and R that the cycle reads, and the precision in which it does. */
#ifndef RAP_AMG_COPIES_H
#define RAP_AMG_COPIES_H

#include "amg/hierarchy.h"

/* Gives them, with their values, to the levels that gain by it. Collective. */
rap_status rap_add_copies(rap_hierarchy *h);

/* After new values of the level's A, or of its P and R. */
void rap_refill_copy_of_a(const rap_level *level);
void rap_refill_copies_of_p(const rap_level *level);

/* Sets each level's is_mixed, once the diagonals are checked and the coarsest level is inverted.
 * Collective. */
void rap_choose_precisions(rap_hierarchy *h);

#endif
