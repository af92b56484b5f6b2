/* The smoothers that are polynomials in inverse(D) A, for the l1 diagonal D: Jacobi and Chebyshev.
 * That diagonal bounds the spectrum by 1, so an update needs no estimate of it. */
#include "amg/smooth/smoother.h"
#include "amg/smooth/spectrum.h"

#include <math.h>

_Static_assert(RAP_MAX_SWEEPS % 4 == 0, "for_half_disc rounds the degree up to a multiple of 4");

/* next = keep * x + recall * (the x before) + step * inverse(D) (b - A x) */
typedef struct relaxation {
    double keep, recall, step;
} relaxation;

/* The steps of one smoothing. */
typedef struct polynomial {
    int degree;
    relaxation steps[RAP_MAX_SWEEPS];
} polynomial;

typedef struct smoothing {
    polynomial how;
    double upper; /* where a real spectrum ended at the setup; at most 1 */
} smoothing;

static polynomial jacobi(int degree)
{
    polynomial result = {.degree = degree};
    for (int k = 0; k < degree; k++)
        result.steps[k] = (relaxation){.keep = 1, .step = 1};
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
            (relaxation){.keep = 1 + momentum, .recall = -momentum, .step = 2 * next / radius};
        rho = next;
    }
    return result;
}

/* A fit, to 10% up to degree 8, to the lower end that minimises the V-cycle's error bound,
 * max x p(x)^2 / (1 - p(x)^2), as a share of the upper end. */
static double best_lower_end(int degree)
{
    return 1 / (1 + 1.9 * pow(degree, 1.32));
}

/* The polynomial stays below 1 in size up to the sum of its two ends. So with an upper end from
 * this on, it amplifies nothing, whatever values an update brings. */
static double least_safe_upper_end(int degree)
{
    return 1.01 / (1 + best_lower_end(degree));
}

static polynomial for_real_spectrum(int degree, double upper)
{
    polynomial result = chebyshev(degree, best_lower_end(degree));
    for (int k = 0; k < degree; k++)
        result.steps[k].step /= upper;
    return result;
}

/* The spectrum of a diagonally dominant A fills the disc through 0 and 1. A third is the least
 * lower end with which no degree amplifies near the disc's edge at 0. */
static polynomial for_dominant_rows(int degree)
{
    return chebyshev(degree, 1.0 / 3);
}

/* The factor (1 - z / root)(1 - z / conj(root)) for z = scale * inverse(D) A, in two steps. */
static void add_conjugate_roots(polynomial *how, double complex root, double scale)
{
    const double sum = 2 * creal(root);
    const double product = creal(root * conj(root));
    how->steps[how->degree++] = (relaxation){.keep = 1, .step = scale / sum};
    how->steps[how->degree++] = (relaxation){.recall = 1, .step = scale * sum / product};
}

/* 1 - z + z^2/2 - z^3/6 + z^4/24, the classical Runge-Kutta step, as often as the degree needs. It
 * is at most 1 in size on the right half of the disc of radius 2.6, and so amplifies nothing if A's
 * Hermitian part is definite. */
static polynomial for_half_disc(int degree)
{
    const double radius = 2.6;
    polynomial result = {0};
    while (result.degree < degree) {
        add_conjugate_roots(&result, 1.72944423 + 0.88897438 * (double complex)I, radius);
        add_conjugate_roots(&result, 0.27055577 + 2.50477590 * (double complex)I, radius);
    }
    return result;
}

static const polynomial *polynomial_of(const rap_level *level)
{
    return &((const smoothing *)level->smoother)->how;
}

static rap_pass pass_of(const rap_level *level, relaxation by, rap_vec b,
                        const rap_iterate *iterate)
{
    return (rap_pass){.b = b.values,
                      .scales = rap_own_values(level, level->diagonal.inverse).values,
                      .y = iterate->x.values,
                      .result = iterate->spare.values,
                      .step = by.step,
                      .keep = by.keep,
                      .recall = by.recall,
                      .is_rounded = level->is_mixed};
}

static void exchange(rap_iterate *iterate)
{
    const rap_vec next = iterate->spare;
    iterate->spare = iterate->x;
    iterate->x = next;
}

/* From zero, the first step needs no A, and the second recalls nothing. */
static void before(const rap_level *level, rap_vec b, bool from_zero, rap_iterate *iterate)
{
    const polynomial *how = polynomial_of(level);
    for (int k = 0; k < how->degree; k++, exchange(iterate)) {
        const bool is_first = from_zero && k == 0;
        rap_pass pass = pass_of(level, how->steps[k], b, iterate);
        pass.y = is_first ? NULL : pass.y;
        pass.is_scratch = is_first && how->degree == 2;
        pass.recall = from_zero && k == 1 ? 0 : pass.recall;
        rap_chain_pass(iterate->chain, is_first ? NULL : &level->op, iterate->x, pass);
    }
}

static void after(const rap_level *level, rap_vec b, rap_iterate *iterate)
{
    const polynomial *how = polynomial_of(level);
    for (int k = 0; k < how->degree; k++, exchange(iterate)) {
        const rap_pass pass = pass_of(level, how->steps[k], b, iterate);
        if (iterate->wanted_dot && k + 1 == how->degree)
            *iterate->wanted_dot = rap_finish_chain_and_dot(iterate->chain, iterate->x, pass, b);
        else
            rap_chain_pass(iterate->chain, &level->op, iterate->x, pass);
    }
    iterate->wanted_dot = NULL;
}

static rap_status keep_smoothing(rap_level *level, polynomial how, double upper)
{
    smoothing *state = rap_allocate_host(&level->arena, 1, sizeof *state);
    RAP_TRY(level->arena.status);
    *state = (smoothing){how, upper};
    level->smoother = state;
    return RAP_SUCCESS;
}

static rap_status set_up_jacobi(rap_level *level)
{
    return keep_smoothing(level, jacobi(level->sweeps), 1);
}

/* Only a graph without triangles takes the spectrum up to 1. Long rows seldom have one, and there a
 * lower end saves about one iteration in twelve. Coarse levels gain nothing from it. */
static rap_status set_up_chebyshev(rap_level *level)
{
    const double lowered = fmax(least_safe_upper_end(2), least_safe_upper_end(level->sweeps));
    bool is_within = false;
    if (level->number == 0 && level->nnz >= RAP_LARGE_LEVEL && !rap_has_short_rows(level))
        RAP_TRY(rap_spectrum_is_within(level, lowered, &is_within));
    return keep_smoothing(level, for_dominant_rows(level->sweeps), is_within ? lowered : 1);
}

/* Chebyshev amplifies near the imaginary axis, and the more so the higher its degree. Up to degree
 * 4 it is the better smoother below this rotation, measured on central differences with uniform
 * winds and with jets. */
static bool chebyshev_diverges(const rap_level *level)
{
    const double limit = 0.4 * fmin(1, 4.0 / level->sweeps);
    rap_context *ctx = level->arena.ctx;
    const rap_view mirror = rap_refresh_mirror(ctx, &level->mirror, &level->op);
    if (rap_share_values(level, level->diagonal.inverse) != RAP_SUCCESS)
        return false;
    return rap_on_any_rank(ctx, rap_smooth_values(level)->count_rotating_rows(
                                    &ctx->queue, level->a, mirror, level->diagonal, limit) > 0);
}

static void tune_chebyshev(rap_level *level, bool is_hermitian)
{
    smoothing *state = level->smoother;
    const bool diverges = !is_hermitian && chebyshev_diverges(level);
    if (is_hermitian)
        state->how = for_real_spectrum(level->sweeps, state->upper);
    else
        state->how = diverges ? for_half_disc(level->sweeps) : for_dominant_rows(level->sweeps);
    rap_set_note(level, RAP_NOTE_MILD_SMOOTHER, diverges);
}

const rap_smoother_method rap_l1_jacobi = {.is_symmetric = true,
                                           .runs_passes = true,
                                           .passes = 1,
                                           .setup = set_up_jacobi,
                                           .before = before,
                                           .after = after};

const rap_smoother_method rap_chebyshev = {.is_symmetric = true,
                                           .runs_passes = true,
                                           .has_degree = true,
                                           .passes = 1,
                                           .setup = set_up_chebyshev,
                                           .tune = tune_chebyshev,
                                           .before = before,
                                           .after = after};
