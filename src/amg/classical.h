/* Classical coarsening: strength, PMIS, and extended+i interpolation with truncation. */
#ifndef RAP_AMG_CLASSICAL_H
#define RAP_AMG_CLASSICAL_H

#include "amg/level.h"

/* Splits a level's points, with the arrays in `scratch`. `is_coarse` is the caller's splitting in
 * host memory, or NULL for PMIS. */
rap_status rap_split(rap_arena *scratch, const rap_level *level, const rap_amg_options *options,
                     const uint8_t *is_coarse, rap_splitting *splitting, int64_t *coarse_count);

/* Makes level->p, and may release the splitting's graph. */
rap_status rap_interpolate(rap_arena *scratch, rap_level *level, const rap_amg_options *options,
                           rap_splitting splitting, int64_t coarse_count);

#endif
