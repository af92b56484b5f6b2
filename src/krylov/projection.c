#include "krylov/projection.h"

#include <math.h>

enum { WIDE = RAP_WIDE_MULTIVECTOR };

static rap_span test_vectors(const rap_projection *p)
{
    return p->in_energy ? p->q : p->images;
}

/* A function takes one vector at a time. */
static void call_for_each(const rap_solver *solver, const rap_projection *p,
                          const rap_vec scratch[2])
{
    for (int g = 0; g < rap_groups_for(p->q.count); g++)
        rap_zero(solver->ctx, p->images.groups[g]);
    for (int k = 0; k < p->q.count; k++) {
        rap_column_arrays column = {.stride = 1};
        column.values[k % WIDE] = scratch[0].values;
        rap_deinterleave(solver->ctx, p->q.groups[k / WIDE], column);
        rap_solver_multiply(solver, scratch[0], scratch[1]);
        rap_vec to = p->images.groups[k / WIDE];
        column = (rap_column_arrays){.stride = WIDE};
        if (to.length > 0)
            column.values[0] = (char *)to.values + (size_t)(k % WIDE) * rap_value_size(to.type);
        rap_deinterleave(solver->ctx, scratch[1], column);
    }
}

/* With null vectors V, the least-squares matrix is W^H (I - V V^H) W. */
static void find_gram(const rap_solver *solver, rap_projection *p)
{
    rap_span_gram(solver, test_vectors(p), p->images, p->gram_scratch, &p->gram);
    for (int64_t v = 0; !p->in_energy && v < p->null_space.count; v++) {
        double complex dots[RAP_MAX_SPAN];
        rap_span_dots(solver, p->images, solver->workspace.null_space.items[v], dots);
        for (int i = 0; i < p->q.count; i++)
            for (int j = i; j < p->q.count; j++)
                p->gram.at[i][j] -= dots[i] * conj(dots[j]);
    }
}

void rap_start_projection(const rap_solver *solver, const rap_dist_matrix *a,
                          const rap_vec scratch[2], rap_projection *p)
{
    if (solver->callback)
        call_for_each(solver, p, scratch);
    else
        for (int g = 0; g < rap_groups_for(p->q.count); g++)
            rap_apply_matrix(solver->ctx, a, p->q.groups[g], p->images.groups[g]);
    find_gram(solver, p);
}

/* Solves G y = f in place, from G's upper triangle, by elimination without pivoting, which is
 * stable for a definite G. An unknown whose pivot has lost two thirds of its digits depends on the
 * newer solutions before it, and gets 0. Returns false if the pivots differ in sign.
 *
 * LAPACK has no such rule, and its bits can differ between ranks, which must all decide alike. */
static bool solve_definite(rap_gram g, int n, double epsilon, double complex *y)
{
    const double least = cbrt(epsilon * epsilon);
    const double sign = copysign(1, creal(g.at[0][0]));
    double diagonal[RAP_MAX_SPAN + 1];
    double pivots[RAP_MAX_SPAN + 1] = {0};
    for (int k = 0; k < n; k++)
        diagonal[k] = fabs(creal(g.at[k][k]));
    for (int k = 0; k < n; k++) {
        const double pivot = creal(g.at[k][k]);
        if (sign * pivot < -sqrt(least) * diagonal[k])
            return false;
        pivots[k] = sign * pivot > least * diagonal[k] ? pivot : 0;
        for (int i = k + 1; i < n && pivots[k] != 0; i++) {
            const double complex factor = conj(g.at[k][i]) / pivot;
            for (int j = i; j < n; j++)
                g.at[i][j] -= factor * g.at[k][j];
            y[i] -= factor * y[k];
        }
    }
    for (int k = n; k-- > 0;) {
        for (int j = k + 1; j < n; j++)
            y[k] -= g.at[k][j] * y[j];
        y[k] = pivots[k] != 0 ? y[k] / pivots[k] : 0;
    }
    return true;
}

/* `extra` is one more column of Q, and `image` of W, if there is one more unknown. */
static bool find_factors(const rap_solver *solver, rap_projection *p, int unknowns, rap_vec b,
                         rap_vec extra, rap_vec image, double complex *y)
{
    const int n = p->q.count;
    rap_span_dots(solver, test_vectors(p), b, y);
    if (unknowns > n) {
        const rap_vec test = p->in_energy ? extra : image;
        double complex dots[RAP_MAX_SPAN + 1];
        rap_span_dots(solver, test_vectors(p), image, dots);
        dots[n] = rap_dot(solver->ctx, test, image);
        y[n] = rap_dot(solver->ctx, test, b);
        for (int k = 0; k <= n; k++)
            p->gram.at[k][n] = dots[k];
    }
    return solve_definite(p->gram, unknowns, rap_epsilon(b.type), y);
}

static double norm_of(const double complex *y, int n)
{
    double norm = 0;
    for (int k = 0; k < n; k++)
        norm = hypot(norm, cabs(y[k]));
    return norm;
}

/* The root of |d^H G d|, for d = to - from. Overwrites `from`. */
static double distance_of(const rap_gram *g, int n, double complex *from, const double complex *to)
{
    double complex *d = from;
    for (int k = 0; k < n; k++)
        d[k] = to[k] - from[k];
    const double norm = norm_of(d, n);
    double sum = 0;
    for (int i = 0; i < n && norm > 0; i++)
        for (int j = i; j < n; j++)
            sum += (i == j ? 1 : 2) * creal(conj(d[i] / norm) * g->at[i][j] * (d[j] / norm));
    return norm * sqrt(fabs(sum));
}

rap_projected rap_project(const rap_solver *solver, rap_projection *p, rap_vec b,
                          const rap_vec *guess, rap_vec scratch, rap_vec best)
{
    double complex y[RAP_MAX_SPAN + 1] = {0};
    double complex of_guess[RAP_MAX_SPAN + 1] = {0};
    const double rest = guess ? rap_span_split(solver, p->q, *guess, of_guess, best) : 0;
    const rap_vec extra = best;
    const int n = p->q.count + (rest > 0);
    of_guess[p->q.count] = rest;
    if (rest > 0) {
        rap_scale(solver->ctx, 1 / rest, extra, extra);
        rap_solver_multiply(solver, extra, scratch);
        (void)rap_project_out(solver, p->null_space, scratch);
    }
    while (!find_factors(solver, p, n, b, extra, scratch, y)) {
        if (!p->in_energy)
            return (rap_projected){.norm = (double)INFINITY};
        p->in_energy = false;
        find_gram(solver, p);
    }
    if (rest > 0)
        rap_scale(solver->ctx, y[p->q.count], extra, best);
    else
        rap_zero(solver->ctx, best);
    rap_span_add(solver, p->q, y, best);
    return (rap_projected){norm_of(y, n), p->in_energy ? distance_of(&p->gram, n, of_guess, y) : 0};
}
