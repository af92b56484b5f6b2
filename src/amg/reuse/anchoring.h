/* Whether rows have been fixed or freed since the levels were built.
 *
 * A row's anchoring is |its sum| / |its diagonal|, at most 1: it is 0 inside a diffusion problem,
 * grows with a mass or reaction term, and is 1 in a fixed or a zero row. Coarsening leaves out rows
 * that are anchored, and P fades towards them. Weak anchoring adds up from level to level until it
 * does the same. So the sum of what the finest rows have lost tells how many smooth errors the
 * levels now miss, on whichever level that happens. */
#ifndef RAP_AMG_REUSE_ANCHORING_H
#define RAP_AMG_REUSE_ANCHORING_H

#include "amg/level.h"

/* For the finest level after a build. *anchoring is in its arena. */
rap_status rap_record_anchoring(rap_level *level, const uint16_t **anchoring);

/* They lie in the level's spare vector, where refilling a SELL copy has already put them. */
const void *rap_finest_row_sums(const rap_level *level);

/* Collective, for what this rank's rows have lost. */
bool rap_is_unanchored(rap_context *ctx, double lost);

#endif
