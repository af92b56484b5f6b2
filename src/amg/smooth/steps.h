/* Polynomials in inverse(D) A that damp a part of its spectrum, as the steps that apply them. */
#ifndef RAP_AMG_SMOOTH_STEPS_H
#define RAP_AMG_SMOOTH_STEPS_H

#include "amg/level.h"

/* next = keep * x + recall * (the x before) + step * inverse(D) (b - A x) */
typedef struct rap_relaxation {
    double keep, recall, step;
} rap_relaxation;

typedef struct rap_polynomial {
    int degree;
    rap_relaxation steps[RAP_MAX_SWEEPS];
} rap_polynomial;

rap_polynomial rap_jacobi_steps(int degree);

/* For a spectrum in [0, upper]; in the disc through 0 and 1; and in the right half of the unit
 * disc. */
rap_polynomial rap_for_real_spectrum(int degree, double upper);
rap_polynomial rap_for_dominant_rows(int degree);
rap_polynomial rap_for_half_disc(int degree);

double rap_least_safe_upper_end(int degree);

#endif
