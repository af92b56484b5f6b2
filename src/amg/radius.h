/* The largest eigenvalue of M A, where M has the inverses of a level's diagonal blocks. */
#ifndef RAP_AMG_RADIUS_H
#define RAP_AMG_RADIUS_H

#include "amg/level.h"

/* Collective, for a Hermitian A. The estimate is from below, and is then rounded up by at most 2%,
 * so that its bits do not depend on how the ranks share the sums. It is 0 if the diagonal has both
 * signs. This overwrites the level's spare vector, and two with its rows. */
double rap_estimate_node_radius(const rap_level *level, rap_vec first, rap_vec second);

#endif
