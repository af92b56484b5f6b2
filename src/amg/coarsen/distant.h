#ifndef RAP_AMG_COARSEN_DISTANT_H
#define RAP_AMG_COARSEN_DISTANT_H

#include "parallel/index_map.h"

/* Collective: decides all of the own points' keys, which a start_ kernel has set, so that those
 * that are in form a distance-2 independent set. It fills the ghosts' keys too. For `labels`, see
 * kernels.h. */
rap_status rap_choose_distant_points(rap_arena *arena, const rap_index_map *points,
                                     rap_local_csr graph, const void *labels, uint32_t *keys);

#endif
