/* Flexible GMRES (Saad, 1993), with modified Gram-Schmidt and Givens rotations. A round is one
 * restart cycle. */
#include "krylov/inner.h"

#include <math.h>

/* One member's. */
typedef struct arnoldi {
    int64_t restart, steps;
    double complex *triangle; /* column k at k * restart */
    double complex *cosines, *sines;
    double complex *rotated; /* the residual's coordinates; restart + 1 */
} arnoldi;

/* The first basis vector is the round's residual. */
static int64_t vector_count(const rap_solve_options *options)
{
    return 2 * options->restart;
}

static size_t scalar_bytes(const rap_solve_options *options)
{
    return (size_t)(options->restart * (options->restart + 3) + 1) * sizeof(double complex);
}

static rap_vec basis(const rap_inner_solve *inner, int64_t k)
{
    return k == 0 ? inner->r : inner->work[2 * k - 1];
}

static rap_vec direction(const rap_inner_solve *inner, int64_t k)
{
    return inner->work[2 * k];
}

static arnoldi start_arnoldi(const rap_inner_solve *inner, int col)
{
    const int64_t m = inner->options->restart;
    double complex *scalars = (void *)(inner->scalars + (size_t)col * scalar_bytes(inner->options));
    const arnoldi state = {
        m, 0, scalars, scalars + m * m, scalars + m * (m + 1), scalars + m * (m + 2)};
    state.rotated[0] = inner->tracks[col].norm;
    return state;
}

static void normalise(const rap_inner_solve *inner, rap_scalars norms, rap_vec x)
{
    rap_scalars factors = {0};
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
        factors.of[m] = 1 / creal(norms.of[m]);
    rap_scale_each(inner->ctx, factors, x);
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): every running member has a state */

/* Makes basis vector k + 1, not yet normalised, and column k. Returns the vector's norms. */
static rap_scalars extend_basis(const rap_inner_solve *inner, int64_t k, const arnoldi *states)
{
    const rap_vec next = basis(inner, k + 1);
    rap_inner_precondition(inner, basis(inner, k), direction(inner, k));
    rap_inner_multiply(inner, direction(inner, k), next);
    for (int64_t i = 0; i <= k; i++) {
        const rap_scalars overlaps = rap_dot_each(inner->ctx, basis(inner, i), next);
        rap_inner_add(inner, next, rap_negated(overlaps), basis(inner, i), next);
        for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
            states[m].triangle[k * states[m].restart + i] = overlaps.of[m];
    }
    return rap_norm_each(inner->ctx, next);
}

/* Brings the next column, with `below` under it, into the triangle. Returns false on a breakdown.
 */
static bool rotate(arnoldi *state, double below)
{
    const int64_t k = state->steps;
    double complex *column = state->triangle + k * state->restart;
    for (int64_t i = 0; i < k; i++) {
        const double complex upper = column[i];
        column[i] = conj(state->cosines[i]) * upper + state->sines[i] * column[i + 1];
        column[i + 1] = state->cosines[i] * column[i + 1] - state->sines[i] * upper;
    }
    const double length = hypot(cabs(column[k]), below);
    if (length == 0 || !isfinite(length))
        return false;
    state->cosines[k] = column[k] / length;
    state->sines[k] = below / length;
    column[k] = length;
    state->rotated[k + 1] = -state->sines[k] * state->rotated[k];
    state->rotated[k] *= conj(state->cosines[k]);
    state->steps++;
    return true;
}

/* Of direction k in the solution, once the later ones have been substituted. */
static double complex weight_of(const arnoldi *state, int64_t k)
{
    return state->rotated[k] / creal(state->triangle[k * state->restart + k]);
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

/* Returns the norms of the residuals. */
static rap_scalars rotate_all(rap_inner_solve *inner, arnoldi *states, rap_scalars below)
{
    rap_scalars norms = {0};
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;) {
        const int64_t k = states[m].steps;
        if (!rotate(&states[m], creal(below.of[m]))) {
            rap_end_track(inner, m, RAP_STOP_BREAKDOWN);
            continue;
        }
        norms.of[m] = cabs(states[m].rotated[k + 1]);
        inner->step.of[m] = weight_of(&states[m], k);
        inner->direction = direction(inner, k);
    }
    return norms;
}

/* One step of the back substitution. */
static double complex substitute(const arnoldi *state, int64_t k)
{
    const double complex *column = state->triangle + k * state->restart;
    const double complex weight = weight_of(state, k);
    for (int64_t i = 0; i < k; i++)
        state->rotated[i] -= weight * column[i];
    return weight;
}

static void add_solutions(const rap_inner_solve *inner, const arnoldi *states, int64_t most_steps)
{
    for (int64_t k = most_steps - 1; k >= 0; k--) {
        rap_scalars weights = {0};
        rap_column_set chosen = 0;
        for (int m = 0; m < RAP_WIDE_MULTIVECTOR; m++) {
            if (k >= states[m].steps)
                continue;
            weights.of[m] = substitute(&states[m], k);
            chosen |= 1U << m;
        }
        rap_add_each(inner->ctx, chosen, inner->e, weights, direction(inner, k), inner->e);
    }
}

static void run(rap_inner_solve *inner)
{
    arnoldi states[RAP_WIDE_MULTIVECTOR] = {0};
    rap_scalars norms = {0};
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;) {
        states[m] = start_arnoldi(inner, m);
        norms.of[m] = inner->tracks[m].norm;
    }
    int64_t steps = 0;
    do {
        normalise(inner, norms, basis(inner, steps));
        norms = extend_basis(inner, steps++, states);
    } while (rap_next_iteration(inner, rotate_all(inner, states, norms)) &&
             steps < inner->options->restart);
    add_solutions(inner, states, steps);
}

const rap_krylov_method rap_gmres = {.name = "GMRES",
                                     .restarts = true,
                                     .vector_count = vector_count,
                                     .scalar_bytes = scalar_bytes,
                                     .run = run};
