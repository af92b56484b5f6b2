#include "krylov/inner.h"

#include <inttypes.h>
#include <math.h>

/* Growth by this much leaves no correct digit to come back to. */
static const double DIVERGENCE = 1e16;

/* A power of two near `norm`. It and its reciprocal are both numbers of the value type. */
static double scale_near(double norm, rap_value_type type)
{
    const double limit = rap_is_single(type) ? 0x1p+126 : 0x1p+1022;
    return fmax(1 / limit, fmin(limit, ldexp(1, ilogb(norm))));
}

rap_status rap_reserve_for_method(rap_solver *solver, const rap_krylov_method *method,
                                  const rap_solve_options *options)
{
    rap_workspace *workspace = &solver->workspace;
    const size_t bytes = method->scalar_bytes ? method->scalar_bytes(options) : 0;
    RAP_TRY(
        rap_reserve(solver, RAP_SHARED_VECTORS - (workspace->shape.width > 0), &workspace->shared));
    RAP_TRY(rap_reserve(solver, method->vector_count(options), &workspace->method));
    if (method->sum_bytes && workspace->shape.width == 0)
        RAP_TRY(rap_reserve_sums(workspace, method->sum_bytes(solver)));
    return rap_reserve_scalars(workspace, bytes * (size_t)rap_column_count(workspace->shape));
}

rap_inner_solve rap_new_inner_solve(const rap_solver *solver, const rap_krylov_method *method,
                                    const rap_solve_options *options, rap_norm_map norm_map)
{
    const rap_vec *shared = solver->workspace.shared.items;
    rap_inner_solve inner = {.ctx = solver->ctx,
                             .solver = solver,
                             .method = method,
                             .options = options,
                             .r = shared[RAP_RESIDUAL],
                             .e = shared[RAP_CORRECTION],
                             .best = shared[RAP_BEST],
                             .work = solver->workspace.method.items,
                             .scalars = solver->workspace.scalars};
    if (method->needs_symmetry || norm_map.is_l1)
        inner.measuring = norm_map;
    else
        inner.applied = norm_map;
    return inner;
}

rap_progress *rap_start_column(rap_inner_solve *inner, int col, double norm, int64_t iterations)
{
    const double scale = scale_near(norm, inner->r.type);
    inner->progress[col] = (rap_progress){.scale = scale,
                                          .norm = norm / scale,
                                          .iterations = iterations,
                                          .reached_target = norm == 0,
                                          .last_norm = norm / scale,
                                          .last_change = (double)INFINITY,
                                          .least_norm = norm / scale,
                                          .halved_at = iterations,
                                          .halved_to = norm / scale};
    inner->running |= (unsigned)(norm > 0) << col;
    return &inner->progress[col];
}

void rap_run_inner_solve(rap_inner_solve *inner)
{
    rap_scalars factors = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        factors.of[col] = 1 / inner->progress[col].scale;
    rap_scale_each(inner->ctx, factors, inner->r);
    rap_apply_norm_map(inner->solver, inner->applied, inner->r);
    rap_zero(inner->ctx, inner->e);
    if (inner->running)
        inner->method->run(inner);
}

void rap_inner_multiply(const rap_inner_solve *inner, rap_vec x, rap_vec to)
{
    rap_solver_multiply(inner->solver, x, to);
    (void)rap_project_out(inner->solver, inner->null_space, to);
    rap_apply_norm_map(inner->solver, inner->applied, to);
}

void rap_inner_precondition(const rap_inner_solve *inner, rap_vec r, rap_vec z)
{
    rap_precondition_mapped(inner->solver, inner->applied, r, z);
    (void)rap_project_out(inner->solver, inner->null_space, z);
}

/* Real numbers get a real division, which rounds once. */
rap_scalars rap_inner_divide(const rap_inner_solve *inner, rap_scalars a, rap_scalars b)
{
    rap_scalars quotients = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        quotients.of[col] =
            cimag(b.of[col]) == 0 ? a.of[col] / creal(b.of[col]) : a.of[col] / b.of[col];
    return quotients;
}

void rap_inner_add(const rap_inner_solve *inner, rap_vec x, rap_scalars beta, rap_vec y, rap_vec to)
{
    rap_add_each(inner->ctx, inner->running, x, beta, y, to);
}

rap_scalars rap_multiply_and_dot(const rap_inner_solve *inner, rap_vec p, rap_vec q)
{
    if (inner->null_space.count == 0 && !inner->solver->callback)
        return rap_run_spmv_with_dot(inner->ctx, inner->solver->a, p, rap_product_spmv(q, false),
                                     p);
    rap_inner_multiply(inner, p, q);
    return rap_dot_each(inner->ctx, p, q);
}

rap_scalars rap_precondition_and_dot(const rap_inner_solve *inner, bool is_updated, rap_vec z)
{
    const rap_preconditioner_form m = inner->solver->m;
    rap_scalars dots = {0};
    if (is_updated && inner->measuring.is_preconditioned) {
        rap_assign(inner->ctx, inner->measuring.measured, z);
    } else if (inner->null_space.count > 0) {
        rap_precondition(inner->solver, inner->r, z);
    } else {
        m.apply(m.self, inner->r, z, &dots);
        return dots;
    }
    (void)rap_project_out(inner->solver, inner->null_space, z);
    return rap_dot_each(inner->ctx, inner->r, z);
}

/* The best iterate is saved only when the norm turns upward, as e - alpha * p. */
static void remember_best(rap_inner_solve *inner, rap_scalars norms, rap_scalars alpha, rap_vec p)
{
    rap_column_set turned = 0;
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;) {
        rap_progress *progress = &inner->progress[col];
        const bool is_best = creal(norms.of[col]) < progress->least_norm;
        if (is_best)
            progress->least_norm = creal(norms.of[col]);
        turned |= (unsigned)(!is_best && !progress->is_past_best) << col;
        progress->is_past_best = !is_best;
    }
    rap_add_each(inner->ctx, turned, inner->e, rap_negated(alpha), p, inner->best);
}

/* Returns the squares of r's weighted norms. */
static rap_scalars update_and_square(const rap_inner_solve *inner, rap_scalars alpha, rap_vec p,
                                     rap_vec q)
{
    rap_context *ctx = inner->ctx;
    const rap_krylov_value_kernels *kernels = rap_krylov_kernels(inner->solver);
    const rap_row_weights weights = inner->measuring.weights;
    if (p.width)
        return rap_sums_of_columns(
            ctx,
            kernels->update_iterate_by_place(&ctx->queue, p.length, p.width,
                                             rap_place_columns(inner->running, p.width),
                                             rap_place_scalars(alpha, p.width), p.values, q.values,
                                             weights, inner->e.values, inner->r.values),
            p);
    return (rap_scalars){
        {rap_sum_of_ranks(ctx, kernels->update_iterate(
                                   &ctx->queue, p.length, rap_complex_scalar(alpha.of[0]), p.values,
                                   q.values, weights, inner->e.values, inner->r.values))}};
}

rap_scalars rap_update_iterate(rap_inner_solve *inner, rap_scalars alpha, rap_vec p, rap_vec q)
{
    rap_scalars norms = update_and_square(inner, alpha, p, q);
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        norms.of[col] = sqrt(creal(norms.of[col]));
    if (inner->measuring.is_preconditioned || inner->measuring.is_l1)
        norms = rap_measure_each(inner->solver, inner->measuring, inner->r);
    remember_best(inner, norms, alpha, p);
    inner->alpha = alpha;
    inner->direction = p;
    return norms;
}

rap_stop rap_stop_after(rap_context *ctx, const rap_solve_options *options, int64_t column,
                        int64_t iterations, double residual)
{
    void *user = options->monitor_user;
    bool wants_stop = options->monitor && options->monitor(user, iterations, residual);
    if (options->column_monitor && options->column_monitor(user, column, iterations, residual))
        wants_stop = true;
    if ((options->monitor || options->column_monitor) && rap_on_any_rank(ctx, wants_stop))
        return RAP_STOP_MONITOR;
    return iterations < options->max_iterations ? RAP_STOP_CONVERGED : RAP_STOP_MAX_ITERATIONS;
}

static bool runs_out_of_patience(rap_progress *progress, double norm)
{
    if (norm <= progress->halved_to / 2) {
        progress->halved_to = norm;
        progress->halved_at = progress->iterations;
    }
    return progress->patience > 0 &&
           progress->iterations - progress->halved_at >= progress->patience;
}

/* A recurrence that ran on below rounding would end in a breakdown. */
bool rap_reaches_target(const rap_inner_solve *inner, int col, double norm)
{
    const rap_progress *progress = &inner->progress[col];
    return norm <= progress->target &&
           (progress->iterations + 1 >= inner->options->min_iterations ||
            norm <= rap_epsilon(inner->r.type) * progress->norm);
}

static void count_iteration(rap_inner_solve *inner, int col, double norm)
{
    rap_progress *progress = &inner->progress[col];
    const double residual = norm * progress->to_relative;
    progress->reached_target = rap_reaches_target(inner, col, norm);
    progress->iterations++;
    rap_log(inner->ctx, RAP_LOG_PROGRESS, "iteration %" PRId64 ": residual %.2e",
            progress->iterations, residual);
    rap_stop stop = rap_stop_after(inner->ctx, inner->options, progress->column,
                                   progress->iterations, residual);
    if (!(norm < DIVERGENCE))
        stop = RAP_STOP_DIVERGED;
    progress->last_norm = norm;
    progress->is_paused = !progress->reached_target && runs_out_of_patience(progress, norm);
    if (stop != RAP_STOP_CONVERGED || progress->reached_target || progress->is_paused)
        rap_stop_column(inner, col, stop);
}

static void measure_last_changes(rap_inner_solve *inner, rap_column_set finished)
{
    const rap_scalars lengths = rap_norm_each(inner->ctx, inner->direction);
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++)
        if (rap_has_column(finished, col) && inner->alpha.of[col] != 0)
            inner->progress[col].last_change = cabs(inner->alpha.of[col]) * creal(lengths.of[col]);
}

bool rap_end_iteration(rap_inner_solve *inner, rap_scalars norms)
{
    rap_column_set finished = 0;
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;) {
        count_iteration(inner, col, creal(norms.of[col]));
        finished |= (unsigned)inner->progress[col].reached_target << col;
    }
    if (finished && inner->options->norm == RAP_NORM_AUTO)
        measure_last_changes(inner, finished);
    return inner->running && !rap_has_failed(inner->solver);
}

bool rap_can_divide(rap_inner_solve *inner, rap_scalars divisors)
{
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        if (divisors.of[col] == 0 || !isfinite(cabs(divisors.of[col])))
            rap_stop_column(inner, col, RAP_STOP_BREAKDOWN);
    return inner->running != 0;
}
