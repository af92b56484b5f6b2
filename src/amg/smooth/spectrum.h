/* A test of how far the spectrum of inverse(D) A reaches, for the l1 diagonal D. */
#ifndef RAP_AMG_SMOOTH_SPECTRUM_H
#define RAP_AMG_SMOOTH_SPECTRUM_H

#include "amg/level.h"

/* Whether no eigenvalue of a Hermitian level seems to lie well above `bound`. Collective. */
rap_status rap_spectrum_is_within(const rap_level *level, double bound, bool *is_within);

#endif
