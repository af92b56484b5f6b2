/* Whether new values have spent a hierarchy, so that no update on its patterns can serve.
 *
 * A row's anchoring is |its sum| / |its diagonal|, at most 1: it is 0 inside a diffusion problem,
 * grows with a mass or reaction term, and is 1 in a fixed or a zero row. Coarsening leaves out rows
 * that are anchored, and P fades towards them. Weak anchoring adds up from level to level until it
 * does the same. So the sum of what the finest rows have lost tells how many smooth errors the
 * levels now miss, on whichever level that happens. */
#ifndef RAP_AMG_REUSE_ANCHORING_H
#define RAP_AMG_REUSE_ANCHORING_H

#include "amg/hierarchy.h"

/* After a build. *anchoring is in the finest level's arena, and is NULL if other values could
 * not give other levels. */
rap_status rap_record_anchoring(rap_hierarchy *h, const float **anchoring);

/* After rap_fetch_and_refill_finest. */
bool rap_is_spent(const rap_hierarchy *h, const float *anchoring);

#endif
