/* GMRES (Saad, 1993), with modified Gram-Schmidt. From v_0 = r / |r|, iteration k is
 *
 *     z_k = M v_k,  w = A z_k
 *     for i <= k:  h(i, k) = v_i^H w,  w -= h(i, k) v_i
 *     h(k + 1, k) = |w|,  v_(k + 1) = w / |w|
 *
 * Givens rotations turn H into a triangle R, and the vector (|r|, 0, ...) into g. Then |g_(k + 1)|
 * is the residual's norm. At the end R y = g is solved, and e = Z y. An inner solve is one restart
 * cycle.
 *
 * The 1-norm needs the residual itself, which is  r = s_k^2 r - y_k w  for the rotation's sine s_k.
 *
 * V fills the method's vectors from the first on, and Z from the last. Where they meet, Z is given
 * up, and e = M V y costs one more application of M. */
#include "krylov/gram_schmidt.h"
#include "krylov/inner.h"

#include <math.h>

/* Z is kept for at least so many iterations, so that the one more application adds at most 6%. */
enum { LEAST_KEPT = 16 };

/* The least-squares problem of one right-hand side. */
typedef struct arnoldi {
    int64_t restart, iterations;
    double complex *triangle; /* R, with column k at k * restart */
    double complex *cosines, *sines;
    double complex *g;     /* restart + 1 numbers */
    double complex *lower; /* see gram_schmidt.h */
} arnoldi;

/* v_0 is the inner solve's r, so it takes no vector of the method's. */
static int64_t vector_count(const rap_solve_options *options)
{
    const int64_t m = options->restart;
    const int64_t with_z = 2 * (m < LEAST_KEPT ? m : LEAST_KEPT);
    return with_z > m ? with_z : m + 1;
}

static size_t scalar_bytes(const rap_solve_options *options)
{
    const int64_t m = options->restart;
    return (size_t)(m * (m + 3) + 1 + m * (m - 1) / 2) * sizeof(double complex);
}

static rap_vec_run all_v(const rap_inner_solve *inner)
{
    return (rap_vec_run){inner->r, inner->work, 1};
}

static rap_vec_run all_z(const rap_inner_solve *inner)
{
    const rap_vec *last = inner->work + vector_count(inner->options) - 1;
    return (rap_vec_run){*last, last - 1, -1};
}

static bool keeps_z(const rap_inner_solve *inner, int64_t iterations)
{
    return 2 * iterations <= vector_count(inner->options);
}

static rap_vec v_at(const rap_inner_solve *inner, int64_t k)
{
    return rap_vec_in_run(all_v(inner), k);
}

static rap_vec z_at(const rap_inner_solve *inner, int64_t k)
{
    return rap_vec_in_run(all_z(inner), keeps_z(inner, k + 1) ? k : 0);
}

static arnoldi start_arnoldi(const rap_inner_solve *inner, int col, double norm)
{
    const int64_t m = inner->options->restart;
    double complex *scalars = (void *)(inner->scalars + (size_t)col * scalar_bytes(inner->options));
    const arnoldi state = {.restart = m,
                           .triangle = scalars,
                           .cosines = scalars + m * m,
                           .sines = scalars + m * (m + 1),
                           .g = scalars + m * (m + 2),
                           .lower = scalars + m * (m + 3) + 1};
    state.g[0] = norm;
    return state;
}

static void normalise(const rap_inner_solve *inner, rap_scalars norms, rap_vec x)
{
    rap_scalars factors = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        factors.of[col] = 1 / creal(norms.of[col]);
    rap_scale_each(inner->ctx, factors, x);
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): every running column has a state */

/* Makes z_k, column k of H down to its diagonal, and w in the place of v_(k + 1). Returns |w|. */
static rap_scalars extend_basis(const rap_inner_solve *inner, int64_t k, const arnoldi *states)
{
    const rap_vec w = v_at(inner, k + 1);
    rap_inner_precondition(inner, v_at(inner, k), z_at(inner, k));
    rap_inner_multiply(inner, z_at(inner, k), w);
    if (!w.width)
        return (rap_scalars){{rap_orthogonalise(inner->solver, all_v(inner), k, w, states->lower,
                                                states->triangle + k * states->restart)}};
    for (int64_t i = 0; i <= k; i++) {
        const rap_scalars h = rap_dot_each(inner->ctx, v_at(inner, i), w);
        rap_inner_add(inner, w, rap_negated(h), v_at(inner, i), w);
        for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
            states[col].triangle[k * states[col].restart + i] = h.of[col];
    }
    return rap_norm_each(inner->ctx, w);
}

/* Rotates the newest column of H into R, and updates g. Returns false on a breakdown. */
static bool rotate(arnoldi *state, double subdiagonal)
{
    const int64_t k = state->iterations;
    double complex *column = state->triangle + k * state->restart;
    for (int64_t i = 0; i < k; i++) {
        const double complex upper = column[i];
        column[i] = conj(state->cosines[i]) * upper + state->sines[i] * column[i + 1];
        column[i + 1] = state->cosines[i] * column[i + 1] - state->sines[i] * upper;
    }
    const double length = hypot(cabs(column[k]), subdiagonal);
    if (length == 0 || !isfinite(length))
        return false;
    state->cosines[k] = column[k] / length;
    state->sines[k] = subdiagonal / length;
    column[k] = length;
    state->g[k + 1] = -state->sines[k] * state->g[k];
    state->g[k] *= conj(state->cosines[k]);
    state->iterations++;
    return true;
}

/* y_k, once the later ones have been substituted. */
static double complex y_of(const arnoldi *state, int64_t k)
{
    return state->g[k] / creal(state->triangle[k * state->restart + k]);
}

/* Brings the residual up to date after iteration k, and returns its 1-norms. GMRES keeps no best
 * iterate, so the residual lies in that vector. */
static rap_scalars follow_residual(const rap_inner_solve *inner, int64_t k, const arnoldi *states)
{
    rap_scalars squared_sines = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        squared_sines.of[col] = states[col].sines[k] * states[col].sines[k];
    rap_scale_each(inner->ctx, squared_sines, inner->best);
    rap_inner_add(inner, inner->best, rap_negated(inner->alpha), v_at(inner, k + 1), inner->best);
    return rap_measure_each(inner->solver, inner->measuring, inner->best);
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

/* Returns the norms of the residuals. */
static rap_scalars rotate_all(rap_inner_solve *inner, arnoldi *states, rap_scalars subdiagonal)
{
    rap_scalars norms = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;) {
        const int64_t k = states[col].iterations;
        if (!rotate(&states[col], creal(subdiagonal.of[col]))) {
            rap_stop_column(inner, col, RAP_STOP_BREAKDOWN);
            continue;
        }
        norms.of[col] = cabs(states[col].g[k + 1]);
        inner->alpha.of[col] = y_of(&states[col], k);
        inner->direction = z_at(inner, k);
    }
    return norms;
}

/* Replaces g by y. */
static void substitute(const arnoldi *state)
{
    for (int64_t k = state->iterations - 1; k >= 0; k--) {
        const double complex *column = state->triangle + k * state->restart;
        state->g[k] = y_of(state, k);
        for (int64_t i = 0; i < k; i++)
            state->g[i] -= state->g[k] * column[i];
    }
}

/* to += the vectors, times y. */
static void combine(const rap_inner_solve *inner, const arnoldi *states, int64_t most_iterations,
                    rap_vec_run vectors, rap_vec to)
{
    if (!to.width) {
        rap_add_run(inner->solver, vectors, states->iterations, states->g, to);
        return;
    }
    for (int64_t k = most_iterations - 1; k >= 0; k--) {
        rap_scalars y = {0};
        rap_column_set chosen = 0;
        for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++) {
            if (k >= states[col].iterations)
                continue;
            y.of[col] = states[col].g[k];
            chosen |= 1U << col;
        }
        rap_add_each(inner->ctx, chosen, to, y, rap_vec_in_run(vectors, k), to);
    }
}

static void find_corrections(const rap_inner_solve *inner, const arnoldi *states,
                             int64_t most_iterations)
{
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++)
        substitute(&states[col]);
    if (keeps_z(inner, most_iterations)) {
        combine(inner, states, most_iterations, all_z(inner), inner->e);
        return;
    }
    const rap_vec sum = z_at(inner, 0);
    rap_zero(inner->ctx, sum);
    combine(inner, states, most_iterations, all_v(inner), sum);
    rap_inner_precondition(inner, sum, inner->e);
}

static void run(rap_inner_solve *inner)
{
    arnoldi states[RAP_WIDE_MULTIVECTOR] = {0};
    const bool is_l1 = inner->measuring.is_l1;
    rap_scalars norms = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        norms.of[col] = inner->progress[col].norm;
    if (is_l1) {
        rap_assign(inner->ctx, inner->r, inner->best);
        norms = rap_norm_each(inner->ctx, inner->r);
    }
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        states[col] = start_arnoldi(inner, col, creal(norms.of[col]));
    int64_t k = 0;
    bool is_running = true;
    for (; is_running && k < inner->options->restart; k++) {
        normalise(inner, norms, v_at(inner, k));
        norms = extend_basis(inner, k, states);
        const rap_scalars residual_norms = rotate_all(inner, states, norms);
        is_running =
            rap_end_iteration(inner, is_l1 ? follow_residual(inner, k, states) : residual_norms);
    }
    find_corrections(inner, states, k);
}

const rap_krylov_method rap_gmres = {.name = "GMRES",
                                     .restarts = true,
                                     .vector_count = vector_count,
                                     .scalar_bytes = scalar_bytes,
                                     .sum_bytes = rap_gram_schmidt_bytes,
                                     .run = run};
