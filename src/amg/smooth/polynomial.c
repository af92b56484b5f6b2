/* The smoothers that are polynomials in inverse(D) A, for the l1 diagonal D: Jacobi and Chebyshev.
 * That diagonal bounds the spectrum by 1, so an update needs no estimate of it. */
#include "amg/smooth/smoother.h"

#include <math.h>

/* The steps of one smoothing. */
typedef struct polynomial {
    int degree;
    rap_relaxation steps[RAP_MAX_SWEEPS];
} polynomial;

static polynomial jacobi(int degree)
{
    polynomial result = {.degree = degree};
    for (int k = 0; k < degree; k++)
        result.steps[k] = (rap_relaxation){.keep = 1, .step = 1};
    return result;
}

/* Small on [lower, 1], by the three-term recurrence. */
static polynomial chebyshev(int degree, double lower)
{
    const double centre = (1 + lower) / 2;
    const double radius = (1 - lower) / 2;
    polynomial result = {.degree = degree, .steps = {{.keep = 1, .step = 1 / centre}}};
    double rho = radius / centre;
    for (int k = 1; k < degree; k++) {
        const double next = 1 / (2 * centre / radius - rho);
        const double momentum = next * rho;
        result.steps[k] =
            (rap_relaxation){.keep = 1 + momentum, .recall = -momentum, .step = 2 * next / radius};
        rho = next;
    }
    return result;
}

/* A fit, to 10% up to degree 8, to the lower end that minimises the V-cycle's error bound,
 * max x p(x)^2 / (1 - p(x)^2). */
static polynomial for_real_spectrum(int degree)
{
    return chebyshev(degree, 1 / (1 + 1.9 * pow(degree, 1.32)));
}

/* The spectrum of a diagonally dominant A fills the disc through 0 and 1. A third is the least
 * lower end with which no degree amplifies near the disc's edge at 0. */
static polynomial for_dominant_rows(int degree)
{
    return chebyshev(degree, 1.0 / 3);
}

static void apply(const rap_level *level, const polynomial *how, rap_vec b, bool from_zero,
                  rap_iterate *iterate)
{
    rap_queue *queue = &level->arena.ctx->queue;
    const rap_smooth_value_kernels *kernels = rap_smooth_values(level);
    const void *inverse = level->diagonal.inverse;
    for (int k = 0; k < how->degree; k++) {
        rap_relaxation by = how->steps[k];
        if (from_zero && k == 1)
            by.recall = 0;
        if (from_zero && k == 0)
            kernels->relax_from_zero(queue, level->a.rows, inverse, by.step, b.values,
                                     iterate->spare.values);
        else
            kernels->relax(queue, level->a, inverse, by, b.values, iterate->x.values,
                           iterate->spare.values);
        *iterate = (rap_iterate){iterate->spare, iterate->x};
    }
}

static void before(const rap_level *level, rap_vec b, bool from_zero, rap_iterate *iterate)
{
    apply(level, level->smoother, b, from_zero, iterate);
}

static void after(const rap_level *level, rap_vec b, rap_iterate *iterate)
{
    apply(level, level->smoother, b, false, iterate);
}

static rap_status keep_polynomial(rap_level *level, polynomial how)
{
    polynomial *state = rap_allocate_host(&level->arena, 1, sizeof *state);
    RAP_TRY(level->arena.status);
    *state = how;
    level->smoother = state;
    return RAP_SUCCESS;
}

static rap_status set_up_jacobi(rap_level *level)
{
    return keep_polynomial(level, jacobi(level->sweeps));
}

static rap_status set_up_chebyshev(rap_level *level)
{
    return keep_polynomial(level, for_dominant_rows(level->sweeps));
}

static void tune_chebyshev(rap_level *level, bool is_hermitian, rap_vec scratch)
{
    (void)scratch;
    polynomial *how = level->smoother;
    *how = is_hermitian ? for_real_spectrum(level->sweeps) : for_dominant_rows(level->sweeps);
}

const rap_smoother_method rap_l1_jacobi = {
    .is_symmetric = true, .passes = 1, .setup = set_up_jacobi, .before = before, .after = after};

const rap_smoother_method rap_chebyshev = {.is_symmetric = true,
                                           .has_degree = true,
                                           .passes = 1,
                                           .setup = set_up_chebyshev,
                                           .tune = tune_chebyshev,
                                           .before = before,
                                           .after = after};
