/* A coarse row, or a mode of the coarsest level, that has shrunk to the size of rounding error is
 * either null or only small. The cycle must leave out the first kind, which it would blow up. It
 * must keep the second, or it would hide that part of the error from every norm.
 *
 * A scalar problem decides by its row sums; see row_sums.h. A system has no such sums. There the
 * modes are interpolated to the finest level, and count as null if every row maps them to zero,
 * however small that row is. */
#ifndef RAP_AMG_COARSE_TINY_MODES_H
#define RAP_AMG_COARSE_TINY_MODES_H

#include "amg/hierarchy.h"

/* Collective, once the diagonals are checked: inverts or factorises the coarsest level, and decides
 * for each tiny mode whether it is null. */
rap_status rap_finish_coarse_levels(rap_hierarchy *h);

#endif
