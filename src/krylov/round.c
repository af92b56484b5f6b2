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

rap_round rap_start_round(const rap_system *system, const rap_krylov_method *method,
                          rap_gauge gauge, double norm, double *scale)
{
    const rap_vec *shared = system->workspace.shared.items;
    *scale = scale_near(norm, system->a->view.value_type);
    rap_round round = {.ctx = system->ctx,
                       .system = system,
                       .r = shared[RAP_RESIDUAL],
                       .e = shared[RAP_CORRECTION],
                       .best = shared[RAP_BEST],
                       .work = system->workspace.method.items,
                       .scalars = system->workspace.scalars};
    round.norm = round.least_norm = round.halved_to = norm / *scale;
    if (method->needs_symmetry)
        round.measuring = gauge;
    else
        round.applied = gauge;
    rap_scale(round.ctx, 1 / *scale, round.r, round.r);
    rap_apply_gauge(system, round.applied, round.r);
    rap_zero(round.ctx, round.e);
    return round;
}

rap_vec rap_round_result(const rap_round *round)
{
    return round->is_past_best && round->least_norm < round->norm ? round->best : round->e;
}

void rap_round_multiply(const rap_round *round, rap_vec x, rap_vec to)
{
    rap_apply_matrix(round->ctx, round->system->a, x, to);
    (void)rap_project_out(round->system, round->null_space, to);
    rap_apply_gauge(round->system, round->applied, to);
}

void rap_round_precondition(const rap_round *round, rap_vec r, rap_vec z)
{
    rap_precondition_gauged(round->system, round->applied, r, z);
    (void)rap_project_out(round->system, round->null_space, z);
}

double rap_multiply_and_dot(const rap_round *round, rap_vec p, rap_vec q)
{
    rap_chain chain = {.ctx = round->ctx, .square = round->system->a};
    if (round->null_space.count == 0)
        return creal(rap_finish_chain_and_dot(&chain, p, rap_product_pass(q, false), p));
    rap_round_multiply(round, p, q);
    return creal(rap_dot(round->ctx, p, q));
}

double rap_precondition_and_dot(const rap_round *round, bool is_advanced, rap_vec z)
{
    const rap_preconditioner m = round->system->m;
    double complex dot = 0;
    if (is_advanced && round->measuring.is_preconditioned) {
        rap_assign(round->ctx, round->measuring.gauged, z);
    } else if (round->null_space.count > 0) {
        rap_precondition(round->system, round->r, z);
    } else {
        m.apply(m.self, round->r, z, &dot);
        return creal(dot);
    }
    (void)rap_project_out(round->system, round->null_space, z);
    return creal(rap_dot(round->ctx, round->r, z));
}

/* The best iterate is saved only when the norm turns upward, by taking that step back. */
static void remember_best(rap_round *round, double norm, double complex step, rap_vec p)
{
    const bool is_best = norm < round->least_norm;
    if (is_best)
        round->least_norm = norm;
    else if (!round->is_past_best)
        rap_combine(round->ctx, 1, round->e, -step, p, round->best);
    round->is_past_best = !is_best;
}

double rap_advance(rap_round *round, double complex step, rap_vec p, rap_vec q)
{
    const rap_gauge gauge = round->measuring;
    const double squares =
        rap_krylov_kernels(round->system)
            ->advance(&round->ctx->queue, p.length, rap_complex_scalar(step), p.values, q.values,
                      gauge.weights, round->e.values, round->r.values);
    const double norm = gauge.is_preconditioned ? rap_measure(round->system, gauge, round->r)
                                                : sqrt(rap_sum_of_ranks(round->ctx, squares));
    remember_best(round, norm, step, p);
    return norm;
}

rap_stop rap_stop_after(rap_context *ctx, const rap_solve_options *options, int64_t iterations,
                        double residual)
{
    if (options->monitor &&
        rap_on_any_rank(ctx, options->monitor(options->monitor_user, iterations, residual)))
        return RAP_STOP_MONITOR;
    return iterations < options->max_iterations ? RAP_STOP_CONVERGED : RAP_STOP_MAX_ITERATIONS;
}

static bool runs_out_of_patience(rap_round *round, double norm)
{
    if (norm <= round->halved_to / 2) {
        round->halved_to = norm;
        round->halved_at = round->iterations;
    }
    return round->patience > 0 && round->iterations - round->halved_at >= round->patience;
}

bool rap_next_iteration(rap_round *round, double norm)
{
    const double residual = norm * round->to_relative;
    round->iterations++;
    rap_log(round->ctx, RAP_LOG_PROGRESS, "iteration %" PRId64 ": residual %.2e", round->iterations,
            residual);
    round->stop = rap_stop_after(round->ctx, round->options, round->iterations, residual);
    if (!(norm < DIVERGENCE))
        round->stop = RAP_STOP_DIVERGED;
    round->reached_target = norm <= round->target;
    round->is_paused = !round->reached_target && runs_out_of_patience(round, norm);
    return round->stop == RAP_STOP_CONVERGED && !round->reached_target && !round->is_paused;
}

bool rap_can_divide(rap_round *round, double complex divisor)
{
    if (divisor == 0 || !isfinite(cabs(divisor)))
        round->stop = RAP_STOP_BREAKDOWN;
    return round->stop == RAP_STOP_CONVERGED;
}
