/* A test of how far the spectrum of inverse(D) A reaches, for the l1 diagonal D. */
#ifndef RAP_AMG_SMOOTH_SPECTRUM_H
#define RAP_AMG_SMOOTH_SPECTRUM_H

#include "amg/operator/operator.h"

/* Collective: whether no eigenvalue of a Hermitian operator seems to lie well above `bound`. */
bool rap_spectrum_is_within(const rap_operator *op, double bound, rap_scratch scratch);

#endif
