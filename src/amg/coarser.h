/* Makes the next level, within a bound on the hierarchy's size. */
#ifndef RAP_AMG_COARSER_H
#define RAP_AMG_COARSER_H

#include "amg/hierarchy.h"

/* What all coarser levels of the finest may take together. */
rap_allowance rap_allowance_for(const rap_hierarchy *h);

/* Gives the last level its P and R, and adds a level with their product; unless the last level is
 * to be the coarsest. */
rap_status rap_add_coarser_level(rap_hierarchy *h, rap_allowance *allowance);

#endif
