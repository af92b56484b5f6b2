#include "krylov/inner.h"

#include "parallel/pipeline.h"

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
    return rap_reserve_scalars(workspace, bytes * (size_t)rap_column_count(workspace->shape));
}

rap_inner_solve rap_new_inner_solve(const rap_solver *solver, const rap_krylov_method *method,
                                    const rap_solve_options *options, rap_norm_map gauge)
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
    if (method->needs_symmetry)
        inner.measuring = gauge;
    else
        inner.applied = gauge;
    return inner;
}

rap_track *rap_add_track(rap_inner_solve *inner, int col, double norm, int64_t iterations)
{
    const double scale = scale_near(norm, inner->r.type);
    inner->tracks[col] = (rap_track){.scale = scale,
                                     .norm = norm / scale,
                                     .iterations = iterations,
                                     .reached_target = norm == 0,
                                     .last_norm = norm / scale,
                                     .last_step = (double)INFINITY,
                                     .least_norm = norm / scale,
                                     .halved_at = iterations,
                                     .halved_to = norm / scale};
    inner->running |= (unsigned)(norm > 0) << col;
    return &inner->tracks[col];
}

void rap_run_inner_solve(rap_inner_solve *inner)
{
    rap_scalars factors = {0};
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
        factors.of[m] = 1 / inner->tracks[m].scale;
    rap_scale_each(inner->ctx, factors, inner->r);
    rap_apply_gauge(inner->solver, inner->applied, inner->r);
    rap_zero(inner->ctx, inner->e);
    if (inner->running)
        inner->method->run(inner);
}

void rap_inner_multiply(const rap_inner_solve *inner, rap_vec x, rap_vec to)
{
    rap_solver_multiply(inner->solver, x, to);
    (void)rap_project_out(inner->solver, inner->null_space, to);
    rap_apply_gauge(inner->solver, inner->applied, to);
}

void rap_inner_precondition(const rap_inner_solve *inner, rap_vec r, rap_vec z)
{
    rap_precondition_gauged(inner->solver, inner->applied, r, z);
    (void)rap_project_out(inner->solver, inner->null_space, z);
}

/* Real numbers get a real division, which rounds once. */
rap_scalars rap_quotients(const rap_inner_solve *inner, rap_scalars a, rap_scalars b)
{
    rap_scalars quotients = {0};
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
        quotients.of[m] = cimag(b.of[m]) == 0 ? a.of[m] / creal(b.of[m]) : a.of[m] / b.of[m];
    return quotients;
}

void rap_inner_add(const rap_inner_solve *inner, rap_vec x, rap_scalars beta, rap_vec y, rap_vec to)
{
    rap_add_each(inner->ctx, inner->running, x, beta, y, to);
}

rap_scalars rap_multiply_and_dot(const rap_inner_solve *inner, rap_vec p, rap_vec q)
{
    rap_pipeline pipeline = {.ctx = inner->ctx, .square = inner->solver->a};
    if (inner->null_space.count == 0 && !inner->solver->callback)
        return rap_flush_pipeline_with_dot(&pipeline, p, rap_product_spmv(q, false), p);
    rap_inner_multiply(inner, p, q);
    return rap_dot_each(inner->ctx, p, q);
}

rap_scalars rap_precondition_and_dot(const rap_inner_solve *inner, bool is_advanced, rap_vec z)
{
    const rap_preconditioner m = inner->solver->m;
    rap_scalars dots = {0};
    if (is_advanced && inner->measuring.is_preconditioned) {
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

/* The best iterate is saved only when the norm turns upward, by taking that step back. */
static void remember_best(rap_inner_solve *inner, rap_scalars norms, rap_scalars step, rap_vec p)
{
    rap_column_set turned = 0;
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;) {
        rap_track *track = &inner->tracks[m];
        const bool is_best = creal(norms.of[m]) < track->least_norm;
        if (is_best)
            track->least_norm = creal(norms.of[m]);
        turned |= (unsigned)(!is_best && !track->is_past_best) << m;
        track->is_past_best = !is_best;
    }
    rap_add_each(inner->ctx, turned, inner->e, rap_negated(step), p, inner->best);
}

/* Returns the squares of r's weighted norms. */
static rap_scalars take_step(const rap_inner_solve *inner, rap_scalars step, rap_vec p, rap_vec q)
{
    rap_context *ctx = inner->ctx;
    const rap_krylov_value_kernels *kernels = rap_krylov_kernels(inner->solver);
    const rap_row_weights weights = inner->measuring.weights;
    if (p.width)
        return rap_sums_of_columns(
            ctx,
            kernels->advance_by_place(&ctx->queue, p.length, p.width,
                                      rap_place_columns(inner->running, p.width),
                                      rap_place_scalars(step, p.width), p.values, q.values, weights,
                                      inner->e.values, inner->r.values),
            p);
    return (rap_scalars){{rap_sum_of_ranks(
        ctx, kernels->advance(&ctx->queue, p.length, rap_complex_scalar(step.of[0]), p.values,
                              q.values, weights, inner->e.values, inner->r.values))}};
}

rap_scalars rap_advance(rap_inner_solve *inner, rap_scalars step, rap_vec p, rap_vec q)
{
    rap_scalars norms = take_step(inner, step, p, q);
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
        norms.of[m] = sqrt(creal(norms.of[m]));
    if (inner->measuring.is_preconditioned)
        norms = rap_measure_each(inner->solver, inner->measuring, inner->r);
    remember_best(inner, norms, step, p);
    inner->step = step;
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

static bool runs_out_of_patience(rap_track *track, double norm)
{
    if (norm <= track->halved_to / 2) {
        track->halved_to = norm;
        track->halved_at = track->iterations;
    }
    return track->patience > 0 && track->iterations - track->halved_at >= track->patience;
}

static void count_iteration(rap_inner_solve *inner, int col, double norm)
{
    rap_track *track = &inner->tracks[col];
    const double residual = norm * track->to_relative;
    track->iterations++;
    rap_log(inner->ctx, RAP_LOG_PROGRESS, "iteration %" PRId64 ": residual %.2e", track->iterations,
            residual);
    rap_stop stop =
        rap_stop_after(inner->ctx, inner->options, track->column, track->iterations, residual);
    if (!(norm < DIVERGENCE))
        stop = RAP_STOP_DIVERGED;
    track->last_norm = norm;
    track->reached_target = norm <= track->target;
    track->is_paused = !track->reached_target && runs_out_of_patience(track, norm);
    if (stop != RAP_STOP_CONVERGED || track->reached_target || track->is_paused)
        rap_end_track(inner, col, stop);
}

static void measure_last_steps(rap_inner_solve *inner, rap_column_set finished)
{
    const rap_scalars lengths = rap_norm_each(inner->ctx, inner->direction);
    for (int m = 0; m < RAP_WIDE_MULTIVECTOR; m++)
        if (rap_has_column(finished, m) && inner->step.of[m] != 0)
            inner->tracks[m].last_step = cabs(inner->step.of[m]) * creal(lengths.of[m]);
}

bool rap_next_iteration(rap_inner_solve *inner, rap_scalars norms)
{
    rap_column_set finished = 0;
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;) {
        count_iteration(inner, m, creal(norms.of[m]));
        finished |= (unsigned)inner->tracks[m].reached_target << m;
    }
    if (finished && inner->options->norm == RAP_NORM_AUTO)
        measure_last_steps(inner, finished);
    return inner->running && !rap_has_failed(inner->solver);
}

bool rap_can_divide(rap_inner_solve *inner, rap_scalars divisors)
{
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;)
        if (divisors.of[m] == 0 || !isfinite(cabs(divisors.of[m])))
            rap_end_track(inner, m, RAP_STOP_BREAKDOWN);
    return inner->running != 0;
}
