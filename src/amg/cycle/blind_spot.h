/* How much of an error the cycle can overlook, in a scalar problem.
 *
 * A region behind a barrier has a mode of tiny energy. If no row sum opposes its diagonal, that
 * mode is a constant, which P forms exactly. In any other matrix, as in one that is scaled to a
 * unit diagonal, it may be a vector that P only comes near. In a nonsymmetric one, R may miss the
 * left mode likewise, and a last level that is only smoothed misses both. The cycle then shrinks it
 * by up to the contrast. The probe shows that: e stays, while its corrections die away. */
#ifndef RAP_AMG_CYCLE_BLIND_SPOT_H
#define RAP_AMG_CYCLE_BLIND_SPOT_H

#include "amg/cycle/cycle.h"

/* Collective, for the plain cycle on one vector: the factor by which it can understate an error,
 * from 1 up. It is infinite for a mode that may be null or not. Overwrites the hierarchy's scratch.
 */
rap_status rap_find_blind_spot(const rap_amg_cycle *cycle, double *factor);

/* Likewise: whether the rounding of A's entries decides such a mode. x could then be exact for A,
 * and yet far from what its author meant. */
bool rap_is_ruled_by_rounding(const rap_amg_cycle *cycle);

#endif
