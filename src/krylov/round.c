#include "krylov/round.h"

#include "parallel/chain.h"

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

const rap_krylov_method *rap_krylov_method_of(rap_krylov krylov)
{
    static const rap_krylov_method *const methods[] = {[RAP_KRYLOV_CG] = &rap_cg,
                                                       [RAP_KRYLOV_GMRES] = &rap_gmres,
                                                       [RAP_KRYLOV_BICGSTAB] = &rap_bicgstab,
                                                       [RAP_KRYLOV_NONE] = &rap_cycling};
    return methods[krylov];
}

rap_status rap_reserve_for_method(rap_system *system, const rap_krylov_method *method,
                                  const rap_solve_options *options)
{
    rap_workspace *workspace = &system->workspace;
    const size_t bytes = method->scalar_bytes ? method->scalar_bytes(options) : 0;
    RAP_TRY(
        rap_reserve(system, RAP_SHARED_VECTORS - (workspace->shape.width > 0), &workspace->shared));
    RAP_TRY(rap_reserve(system, method->vector_count(options), &workspace->method));
    return rap_reserve_scalars(workspace, bytes * (size_t)rap_member_count(workspace->shape));
}

rap_round rap_new_round(const rap_system *system, const rap_krylov_method *method,
                        const rap_solve_options *options, rap_gauge gauge)
{
    const rap_vec *shared = system->workspace.shared.items;
    rap_round round = {.ctx = system->ctx,
                       .system = system,
                       .method = method,
                       .options = options,
                       .r = shared[RAP_RESIDUAL],
                       .e = shared[RAP_CORRECTION],
                       .best = shared[RAP_BEST],
                       .work = system->workspace.method.items,
                       .scalars = system->workspace.scalars};
    if (method->needs_symmetry)
        round.measuring = gauge;
    else
        round.applied = gauge;
    return round;
}

rap_track *rap_add_track(rap_round *round, int member, double norm, int64_t iterations)
{
    const double scale = scale_near(norm, round->r.type);
    round->tracks[member] = (rap_track){.scale = scale,
                                        .norm = norm / scale,
                                        .iterations = iterations,
                                        .reached_target = norm == 0,
                                        .last_norm = norm / scale,
                                        .last_step = (double)INFINITY,
                                        .least_norm = norm / scale,
                                        .halved_at = iterations,
                                        .halved_to = norm / scale};
    round->running |= (unsigned)(norm > 0) << member;
    return &round->tracks[member];
}

void rap_run_round(rap_round *round)
{
    rap_scalars factors = {0};
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
        factors.of[m] = 1 / round->tracks[m].scale;
    rap_scale_each(round->ctx, factors, round->r);
    rap_apply_gauge(round->system, round->applied, round->r);
    rap_zero(round->ctx, round->e);
    if (round->running)
        round->method->run(round);
}

void rap_round_multiply(const rap_round *round, rap_vec x, rap_vec to)
{
    rap_system_multiply(round->system, x, to);
    (void)rap_project_out(round->system, round->null_space, to);
    rap_apply_gauge(round->system, round->applied, to);
}

void rap_round_precondition(const rap_round *round, rap_vec r, rap_vec z)
{
    rap_precondition_gauged(round->system, round->applied, r, z);
    (void)rap_project_out(round->system, round->null_space, z);
}

/* Real numbers get a real division, which rounds once. */
rap_scalars rap_quotients(const rap_round *round, rap_scalars a, rap_scalars b)
{
    rap_scalars quotients = {0};
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
        quotients.of[m] = cimag(b.of[m]) == 0 ? a.of[m] / creal(b.of[m]) : a.of[m] / b.of[m];
    return quotients;
}

void rap_round_add(const rap_round *round, rap_vec x, rap_scalars beta, rap_vec y, rap_vec to)
{
    rap_add_each(round->ctx, round->running, x, beta, y, to);
}

rap_scalars rap_multiply_and_dot(const rap_round *round, rap_vec p, rap_vec q)
{
    rap_chain chain = {.ctx = round->ctx, .square = round->system->a};
    if (round->null_space.count == 0 && !round->system->callback)
        return rap_finish_chain_and_dot(&chain, p, rap_product_pass(q, false), p);
    rap_round_multiply(round, p, q);
    return rap_dot_each(round->ctx, p, q);
}

rap_scalars rap_precondition_and_dot(const rap_round *round, bool is_advanced, rap_vec z)
{
    const rap_preconditioner m = round->system->m;
    rap_scalars dots = {0};
    if (is_advanced && round->measuring.is_preconditioned) {
        rap_assign(round->ctx, round->measuring.gauged, z);
    } else if (round->null_space.count > 0) {
        rap_precondition(round->system, round->r, z);
    } else {
        m.apply(m.self, round->r, z, &dots);
        return dots;
    }
    (void)rap_project_out(round->system, round->null_space, z);
    return rap_dot_each(round->ctx, round->r, z);
}

/* The best iterate is saved only when the norm turns upward, by taking that step back. */
static void remember_best(rap_round *round, rap_scalars norms, rap_scalars step, rap_vec p)
{
    rap_members turned = 0;
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;) {
        rap_track *track = &round->tracks[m];
        const bool is_best = creal(norms.of[m]) < track->least_norm;
        if (is_best)
            track->least_norm = creal(norms.of[m]);
        turned |= (unsigned)(!is_best && !track->is_past_best) << m;
        track->is_past_best = !is_best;
    }
    rap_add_each(round->ctx, turned, round->e, rap_negated(step), p, round->best);
}

/* Returns the squares of r's weighted norms. */
static rap_scalars take_step(const rap_round *round, rap_scalars step, rap_vec p, rap_vec q)
{
    rap_context *ctx = round->ctx;
    const rap_krylov_value_kernels *kernels = rap_krylov_kernels(round->system);
    const rap_row_weights weights = round->measuring.weights;
    if (p.width)
        return rap_sums_of_members(
            ctx,
            kernels->advance_by_place(&ctx->queue, p.length, p.width,
                                      rap_place_members(round->running, p.width),
                                      rap_place_scalars(step, p.width), p.values, q.values, weights,
                                      round->e.values, round->r.values),
            p);
    return (rap_scalars){{rap_sum_of_ranks(
        ctx, kernels->advance(&ctx->queue, p.length, rap_complex_scalar(step.of[0]), p.values,
                              q.values, weights, round->e.values, round->r.values))}};
}

rap_scalars rap_advance(rap_round *round, rap_scalars step, rap_vec p, rap_vec q)
{
    rap_scalars norms = take_step(round, step, p, q);
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
        norms.of[m] = sqrt(creal(norms.of[m]));
    if (round->measuring.is_preconditioned)
        norms = rap_measure_each(round->system, round->measuring, round->r);
    remember_best(round, norms, step, p);
    round->step = step;
    round->direction = p;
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

static void count_iteration(rap_round *round, int member, double norm)
{
    rap_track *track = &round->tracks[member];
    const double residual = norm * track->to_relative;
    track->iterations++;
    rap_log(round->ctx, RAP_LOG_PROGRESS, "iteration %" PRId64 ": residual %.2e", track->iterations,
            residual);
    rap_stop stop =
        rap_stop_after(round->ctx, round->options, track->column, track->iterations, residual);
    if (!(norm < DIVERGENCE))
        stop = RAP_STOP_DIVERGED;
    track->last_norm = norm;
    track->reached_target = norm <= track->target;
    track->is_paused = !track->reached_target && runs_out_of_patience(track, norm);
    if (stop != RAP_STOP_CONVERGED || track->reached_target || track->is_paused)
        rap_end_track(round, member, stop);
}

static void measure_last_steps(rap_round *round, rap_members finished)
{
    const rap_scalars lengths = rap_norm_each(round->ctx, round->direction);
    for (int m = 0; m < RAP_WIDE_BUNDLE; m++)
        if (rap_has_member(finished, m) && round->step.of[m] != 0)
            round->tracks[m].last_step = cabs(round->step.of[m]) * creal(lengths.of[m]);
}

bool rap_next_iteration(rap_round *round, rap_scalars norms)
{
    rap_members finished = 0;
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;) {
        count_iteration(round, m, creal(norms.of[m]));
        finished |= (unsigned)round->tracks[m].reached_target << m;
    }
    if (finished && round->options->norm == RAP_NORM_AUTO)
        measure_last_steps(round, finished);
    return round->running && !rap_has_failed(round->system);
}

bool rap_can_divide(rap_round *round, rap_scalars divisors)
{
    for (int m = -1; (m = rap_next_running(round, m)) >= 0;)
        if (divisors.of[m] == 0 || !isfinite(cabs(divisors.of[m])))
            rap_end_track(round, m, RAP_STOP_BREAKDOWN);
    return round->running != 0;
}
