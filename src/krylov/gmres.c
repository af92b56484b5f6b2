/* Flexible GMRES (Saad, 1993), with modified Gram-Schmidt and Givens rotations. A round is one
 * restart cycle. */
#include "krylov/round.h"

#include <math.h>

typedef struct arnoldi {
    int64_t restart;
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

/* Makes basis vector k + 1, not yet normalised, and column k. Returns the vector's norm. */
static double extend_basis(const rap_round *round, int64_t k, double complex *column)
{
    rap_context *ctx = round->ctx;
    const rap_vec next = basis(round, k + 1);
    rap_round_precondition(round, basis(round, k), direction(round, k));
    rap_round_multiply(round, direction(round, k), next);
    for (int64_t i = 0; i <= k; i++) {
        column[i] = rap_dot(ctx, basis(round, i), next);
        rap_combine(ctx, 1, next, -column[i], basis(round, i), next);
    }
    return rap_norm(ctx, next);
}

/* Brings column k, with `below` under it, into the triangle. Returns false on a breakdown. */
static bool rotate(rap_round *round, const arnoldi *state, int64_t k, double below)
{
    double complex *column = state->triangle + k * state->restart;
    for (int64_t i = 0; i < k; i++) {
        const double complex upper = column[i];
        column[i] = conj(state->cosines[i]) * upper + state->sines[i] * column[i + 1];
        column[i + 1] = state->cosines[i] * column[i + 1] - state->sines[i] * upper;
    }
    const double length = hypot(cabs(column[k]), below);
    if (!rap_can_divide(round, length))
        return false;
    state->cosines[k] = column[k] / length;
    state->sines[k] = below / length;
    column[k] = length;
    state->rotated[k + 1] = -state->sines[k] * state->rotated[k];
    state->rotated[k] *= conj(state->cosines[k]);
    return true;
}

static void add_solution(const rap_round *round, const arnoldi *state, int64_t steps)
{
    for (int64_t k = steps - 1; k >= 0; k--) {
        const double complex *column = state->triangle + k * state->restart;
        const double complex weight = state->rotated[k] / creal(column[k]);
        for (int64_t i = 0; i < k; i++)
            state->rotated[i] -= weight * column[i];
        rap_combine(round->ctx, 1, round->e, weight, direction(round, k), round->e);
    }
}

static void run(rap_round *round)
{
    const int64_t m = round->options->restart;
    double complex *scalars = round->scalars;
    const arnoldi state = {m, scalars, scalars + m * m, scalars + m * (m + 1),
                           scalars + m * (m + 2)};
    double norm = round->norm;
    state.rotated[0] = norm;
    int64_t steps = 0;
    do {
        rap_scale(round->ctx, 1 / norm, basis(round, steps), basis(round, steps));
        norm = extend_basis(round, steps, state.triangle + steps * m);
        if (!rotate(round, &state, steps, norm))
            break;
        steps++;
    } while (rap_next_iteration(round, cabs(state.rotated[steps])) && steps < m);
    add_solution(round, &state, steps);
}

const rap_krylov_method rap_gmres = {.name = "GMRES",
                                     .restarts = true,
                                     .vector_count = vector_count,
                                     .scalar_bytes = scalar_bytes,
                                     .run = run};
