/* For any v, A e = A v has a solution, and v - e is a null vector. If v is noise, v - e has a norm
 * near 1 if there is a null space, and vanishes if there is none. */
#include "krylov/null_search.h"

#include <math.h>

/* For one vector. A preconditioner that needs more is the likelier cause of the trouble. */
enum { MAX_ITERATIONS = 200 };

static const double VANISHED = 1e-3;

/* An inner solve that leaves more than this of A v ends the search. */
static const double LEAST_PROGRESS = 0.1;

typedef struct search {
    const rap_solver *solver;
    const rap_krylov_method *method;
    rap_solve_options options; /* without the caller's monitor */
    rap_norm_map norm_map;     /* the scaled norm, in which A v compares with v */
    rap_basis known;
    int64_t iterations;
} search;

/* v -= e, where A e is about A v, which is in the residual vector with the norm `image`. */
static void refine(search *s, double image, double target, rap_vec v)
{
    rap_inner_solve inner = rap_new_inner_solve(s->solver, s->method, &s->options, s->norm_map);
    rap_progress *progress = rap_start_column(&inner, 0, image, s->iterations);
    progress->target = target / progress->scale;
    progress->to_relative = progress->scale;
    rap_run_inner_solve(&inner);
    s->iterations = progress->iterations;
    rap_combine(inner.ctx, 1, v, -progress->scale, rap_inner_result(&inner), v);
}

/* The largest A v that counts as zero. Beside a viscosity of 1e21 any pressure has a tiny image, so
 * with constraints its terms must also cancel, to half of their digits. */
static double null_image(const search *s, rap_vec v, double size)
{
    const rap_solver *solver = s->solver;
    const rap_vec *shared = solver->workspace.shared.items;
    const double epsilon = rap_epsilon(v.type);
    const double tiny = pow(epsilon, 2.0 / 3) * size;
    if (solver->m.least_stiffness == 0)
        return tiny;
    rap_krylov_kernels(solver)->bound_rounding(
        &solver->ctx->queue, solver->a->csr, rap_fill_ghosts(solver->ctx, &solver->a->columns, v),
        shared[RAP_RESIDUAL].values, shared[RAP_BEST].values);
    return fmin(tiny, rap_measure(solver, s->norm_map, shared[RAP_BEST]) / sqrt(epsilon));
}

static bool becomes_null_vector(search *s, rap_vec v)
{
    const rap_solver *solver = s->solver;
    const rap_vec residual = solver->workspace.shared.items[RAP_RESIDUAL];
    s->iterations = 0;
    for (double previous = INFINITY;;) {
        rap_clear_zero_rows(solver, v);
        (void)rap_project_out(solver, s->known, v);
        rap_solver_multiply(solver, v, residual);
        const double size = rap_norm(solver->ctx, v);
        const double image = rap_measure(solver, s->norm_map, residual);
        const double allowed = null_image(s, v, size);
        if (size > VANISHED && image <= allowed)
            return true;
        if (!(size > VANISHED && image < LEAST_PROGRESS * previous) ||
            s->iterations >= MAX_ITERATIONS)
            return false;
        previous = image;
        refine(s, image, allowed / fmax(size, 1) / 4, v);
    }
}

rap_status rap_search_null_space(rap_solver *solver, const rap_krylov_method *method,
                                 const rap_solve_options *options, rap_basis *basis)
{
    search s = {.solver = solver,
                .method = method,
                .options = {.max_iterations = MAX_ITERATIONS, .restart = options->restart}};
    RAP_TRY(rap_make_norm_map(solver, rap_scaling(solver), &s.norm_map));
    for (uint64_t seed = 0; seed < RAP_MAX_FOUND_VECTORS; seed++) {
        rap_vec v;
        RAP_TRY(rap_reserve_candidate(solver, *basis, &v));
        rap_fill_noise(solver->ctx, seed, v);
        s.known = *basis;
        if (!becomes_null_vector(&s, v))
            break;
        rap_add_candidate(solver, basis);
    }
    return RAP_SUCCESS;
}
