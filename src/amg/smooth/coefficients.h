/* Polynomials in inverse(D) A that damp a part of its spectrum, as the sweeps that apply them. */
#ifndef RAP_AMG_SMOOTH_COEFFICIENTS_H
#define RAP_AMG_SMOOTH_COEFFICIENTS_H

#include "amg/smooth/smoother.h"

/* next x = alpha * inverse(D) (b - A x) + beta * x + gamma * (the x before) */
typedef struct rap_sweep {
    double alpha, beta, gamma;
} rap_sweep;

typedef struct rap_polynomial {
    int degree;
    rap_sweep sweeps[RAP_MAX_SWEEPS];
} rap_polynomial;

rap_polynomial rap_jacobi_sweeps(int degree);

/* For a spectrum in [0, upper]; in the disc through 0 and 1; and in the right half of the unit
 * disc. */
rap_polynomial rap_for_real_spectrum(int degree, double upper);
rap_polynomial rap_for_dominant_rows(int degree);
rap_polynomial rap_for_half_disc(int degree);

/* For a real spectrum whose end is an estimate of operator/lanczos.h. */
rap_polynomial rap_for_estimated_radius(int degree, double radius);

double rap_least_safe_upper_end(int degree);

#endif
