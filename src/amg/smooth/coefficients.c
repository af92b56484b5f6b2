#include "amg/smooth/coefficients.h"

#include <math.h>

_Static_assert(RAP_MAX_SWEEPS % 4 == 0,
               "rap_for_half_disc rounds the degree up to a multiple of 4");

rap_polynomial rap_jacobi_sweeps(int degree)
{
    rap_polynomial result = {.degree = degree};
    for (int k = 0; k < degree; k++)
        result.sweeps[k] = (rap_sweep){.beta = 1, .alpha = 1};
    return result;
}

/* The product of a root's distances from the first `count`. */
static double distance_from(const double *roots, int count, double root)
{
    double product = 1;
    for (int k = 0; k < count; k++)
        product *= fabs(root - roots[k]);
    return product;
}

/* Each root is as far as it can be from those before it. That keeps the products of the first few
 * factors small, and with them the rounding error. */
static void put_in_leja_order(double *roots, int count)
{
    for (int k = 1; k < count; k++) {
        for (int other = k + 1; other < count; other++) {
            const double root = roots[other];
            if (distance_from(roots, k, root) > distance_from(roots, k, roots[k])) {
                roots[other] = roots[k];
                roots[k] = root;
            }
        }
    }
}

/* Small on [lower, 1]. A sweep for each root reads one vector fewer than the three-term recurrence.
 */
static rap_polynomial chebyshev(int degree, double lower)
{
    const double pi = acos(-1);
    double roots[RAP_MAX_SWEEPS];
    for (int k = 0; k < degree; k++)
        roots[k] = (1 + lower) / 2 + (1 - lower) / 2 * cos(pi * (k + 0.5) / degree);
    put_in_leja_order(roots, degree);
    rap_polynomial result = {.degree = degree};
    for (int k = 0; k < degree; k++)
        result.sweeps[k] = (rap_sweep){.beta = 1, .alpha = 1 / roots[k]};
    return result;
}

/* A fit, to 10% up to degree 8, to the lower end that minimises the V-cycle's error bound,
 * max x p(x)^2 / (1 - p(x)^2), as a fraction of the upper end. */
static double best_lower_end(int degree)
{
    return 1 / (1 + 1.9 * pow(degree, 1.32));
}

/* The polynomial stays below 1 in size up to the sum of its two ends. So with an upper end from
 * this on, it amplifies nothing, whatever values an update brings. */
double rap_least_safe_upper_end(int degree)
{
    return 1.01 / (1 + best_lower_end(degree));
}

rap_polynomial rap_for_real_spectrum(int degree, double upper)
{
    rap_polynomial result = chebyshev(degree, best_lower_end(degree));
    for (int k = 0; k < degree; k++)
        result.sweeps[k].alpha /= upper;
    return result;
}

/* The margin is over the estimate, which is itself rounded up. The polynomial amplifies only beyond
 * a further 8% at degree 4, and 17% at degree 2. */
rap_polynomial rap_for_estimated_radius(int degree, double radius)
{
    const double margin = 1.05;
    return rap_for_real_spectrum(degree, margin * radius);
}

/* The spectrum of a diagonally dominant A fills the disc through 0 and 1. A third is the least
 * lower end with which no degree amplifies near the disc's edge at 0. */
rap_polynomial rap_for_dominant_rows(int degree)
{
    return chebyshev(degree, 1.0 / 3);
}

/* The factor (1 - z / root)(1 - z / conj(root)) for z = scale * inverse(D) A, in two sweeps. */
static void add_conjugate_roots(rap_polynomial *how, double complex root, double scale)
{
    const double sum = 2 * creal(root);
    const double product = creal(root * conj(root));
    how->sweeps[how->degree++] = (rap_sweep){.beta = 1, .alpha = scale / sum};
    how->sweeps[how->degree++] = (rap_sweep){.gamma = 1, .alpha = scale * sum / product};
}

/* 1 - z + z^2/2 - z^3/6 + z^4/24, the classical Runge-Kutta step, as often as the degree needs. It
 * is at most 1 in size on the right half of the disc of radius 2.6, and so amplifies nothing if A's
 * Hermitian part is definite. */
rap_polynomial rap_for_half_disc(int degree)
{
    const double radius = 2.6;
    rap_polynomial result = {0};
    while (result.degree < degree) {
        add_conjugate_roots(&result, 1.72944423 + 0.88897438 * (double complex)I, radius);
        add_conjugate_roots(&result, 0.27055577 + 2.50477590 * (double complex)I, radius);
    }
    return result;
}
