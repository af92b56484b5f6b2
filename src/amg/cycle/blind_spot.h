/* How much of an error the cycle can overlook.
 *
 * A region behind a barrier has modes of tiny energy. In a diffusion problem where no row sum
 * opposes its diagonal, that is a constant, which P forms exactly. In a scaled matrix, or as a
 * solid's rotation, it is a vector that P only comes near. In a nonsymmetric one, R may miss the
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
