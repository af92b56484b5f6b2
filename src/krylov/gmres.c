/* Flexible GMRES (Saad, 1993), with modified Gram-Schmidt and Givens rotations. A round is one
 * restart cycle. */
#include "krylov/round.h"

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

static rap_vec basis(const rap_round *round, int64_t k)
{
    return k == 0 ? round->r : round->work[2 * k - 1];
}

static rap_vec direction(const rap_round *round, int64_t k)
{
    return round->work[2 * k];
}

static arnoldi start_arnoldi(const rap_round *round, int member)
{
    const int64_t m = round->options->restart;
    double complex *scalars =
        (void *)(round->scalars + (size_t)member * scalar_bytes(round->options));
    const arnoldi state = {
        m, 0, scalars, scalars + m * m, scalars + m * (m + 1), scalars + m * (m + 2)};
    state.rotated[0] = round->tracks[member].norm;
    return state;
}

static void normalise(const rap_round *round, rap_scalars norms, rap_vec x)
{
    rap_scalars factors = {0};
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
        factors.of[m] = 1 / creal(norms.of[m]);
    rap_scale_each(round->ctx, factors, x);
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): every running member has a state */

/* Makes basis vector k + 1, not yet normalised, and column k. Returns the vector's norms. */
static rap_scalars extend_basis(const rap_round *round, int64_t k, const arnoldi *states)
{
    const rap_vec next = basis(round, k + 1);
    rap_round_precondition(round, basis(round, k), direction(round, k));
    rap_round_multiply(round, direction(round, k), next);
    for (int64_t i = 0; i <= k; i++) {
        const rap_scalars overlaps = rap_dot_each(round->ctx, basis(round, i), next);
        rap_round_add(round, next, rap_negated(overlaps), basis(round, i), next);
        for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
            states[m].triangle[k * states[m].restart + i] = overlaps.of[m];
    }
    return rap_norm_each(round->ctx, next);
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
static rap_scalars rotate_all(rap_round *round, arnoldi *states, rap_scalars below)
{
    rap_scalars norms = {0};
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;) {
        const int64_t k = states[m].steps;
        if (!rotate(&states[m], creal(below.of[m]))) {
            rap_end_track(round, m, RAP_STOP_BREAKDOWN);
            continue;
        }
        norms.of[m] = cabs(states[m].rotated[k + 1]);
        round->step.of[m] = weight_of(&states[m], k);
        round->direction = direction(round, k);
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

static void add_solutions(const rap_round *round, const arnoldi *states, int64_t most_steps)
{
    for (int64_t k = most_steps - 1; k >= 0; k--) {
        rap_scalars weights = {0};
        rap_members chosen = 0;
        for (int m = 0; m < RAP_WIDE_BUNDLE; m++) {
            if (k >= states[m].steps)
                continue;
            weights.of[m] = substitute(&states[m], k);
            chosen |= 1U << m;
        }
        rap_add_each(round->ctx, chosen, round->e, weights, direction(round, k), round->e);
    }
}

static void run(rap_round *round)
{
    arnoldi states[RAP_WIDE_BUNDLE] = {0};
    rap_scalars norms = {0};
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;) {
        states[m] = start_arnoldi(round, m);
        norms.of[m] = round->tracks[m].norm;
    }
    int64_t steps = 0;
    do {
        normalise(round, norms, basis(round, steps));
        norms = extend_basis(round, steps++, states);
    } while (rap_next_iteration(round, rotate_all(round, states, norms)) &&
             steps < round->options->restart);
    add_solutions(round, states, steps);
}

const rap_krylov_method rap_gmres = {.name = "GMRES",
                                     .restarts = true,
                                     .vector_count = vector_count,
                                     .scalar_bytes = scalar_bytes,
                                     .run = run};
