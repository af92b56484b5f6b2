/* The rounds of a solve (see round.h), and what is tried when one falls short. */
#include "krylov/discovery.h"
#include "krylov/goal.h"
#include "krylov/krylov.h"
#include "krylov/round.h"

#include <inttypes.h>
#include <math.h>

/* A round that believes it has converged must at least halve the true residual. */
static const double STAGNATION = 0.5;

/* A solve that reaches a lower limit than this is not searched for null vectors: the search could
 * cost more than the caller meant to spend. */
enum { MIN_ITERATIONS_TO_SEARCH = 100 };

/* On a singular matrix, CG and GMRES end a round by themselves. The other methods would go on to
 * the limit, so until the search they pause after this many iterations without progress. */
enum { PATIENCE = 30 };

/* Growth of x by this much for next to no gain is growth along a null space. */
static const double BLOW_UP = 100;

typedef struct solve {
    rap_system *system;
    const rap_solve_options *options;
    rap_goal goal;
    rap_vec *v;           /* the shared vectors */
    rap_assessment now;   /* of the solution, whose residual is in v[RAP_RESIDUAL] between rounds */
    rap_basis null_space; /* the caller's vectors, and then any that were discovered */
    bool has_searched;
    bool was_slow; /* the latest round */
    rap_solve_report report;
} solve;

static const rap_krylov_method *method_of(rap_krylov krylov)
{
    static const rap_krylov_method *const methods[] = {[RAP_KRYLOV_CG] = &rap_cg,
                                                       [RAP_KRYLOV_GMRES] = &rap_gmres,
                                                       [RAP_KRYLOV_BICGSTAB] = &rap_bicgstab,
                                                       [RAP_KRYLOV_NONE] = &rap_cycling};
    return methods[krylov];
}

const char *rap_krylov_name(rap_krylov krylov)
{
    return method_of(krylov)->name;
}

static rap_status use_method(solve *s, rap_krylov krylov)
{
    const rap_krylov_method *method = method_of(krylov);
    rap_workspace *workspace = &s->system->workspace;
    s->report.krylov = krylov;
    RAP_TRY(rap_reserve(s->system, method->vector_count(s->options), &workspace->method));
    return rap_reserve_scalars(workspace,
                               method->scalar_bytes ? method->scalar_bytes(s->options) : 0);
}

static rap_assessment assess(const solve *s, rap_vec x)
{
    return rap_assess(&s->goal, x, s->v[RAP_BEST], s->v[RAP_RESIDUAL]);
}

static bool has_discovered(const solve *s)
{
    return s->null_space.count > s->goal.null_space.count;
}

/* A round that follows a near miss leaves a margin. So does one that cannot touch the residual's
 * part in the discovered null space, which adds to whatever it leaves. */
static double round_target(const solve *s, double norm)
{
    const bool is_retry = s->report.iterations > 0 && !method_of(s->report.krylov)->restarts;
    const double margin = has_discovered(s) ? 0.1 : is_retry ? STAGNATION : 1;
    return fmax(margin * s->goal.target, rap_epsilon(s->system->a->view.value_type) * norm);
}

/* Runs the method, and leaves the solution that it proposes in v[RAP_CORRECTION]. */
static rap_round propose(const solve *s)
{
    const rap_system *system = s->system;
    const rap_krylov_method *method = method_of(s->report.krylov);
    double norm = s->now.norms.gauged;
    double scale = 1;
    if (has_discovered(s)) {
        (void)rap_project_out(system, s->null_space, s->v[RAP_RESIDUAL]);
        norm = rap_measure(system, s->goal.gauge, s->v[RAP_RESIDUAL]);
    }
    rap_round round = rap_start_round(system, method, s->goal.gauge, norm, &scale);
    round.options = s->options;
    round.null_space = s->null_space;
    round.target = round_target(s, norm) / scale;
    round.to_relative = scale / s->goal.baseline.gauged;
    round.iterations = round.halved_at = s->report.iterations;
    round.patience = s->has_searched || method->needs_symmetry || method->restarts ? 0 : PATIENCE;
    round.reached_target = norm == 0;
    if (norm > 0)
        method->run(&round);
    rap_combine(system->ctx, 1, s->v[RAP_SOLUTION], scale, rap_round_result(&round), round.e);
    rap_clear_zero_rows(system, round.e);
    return round;
}

static rap_stop stop_of_round(const solve *s, const rap_round *round, double norm)
{
    const double before = s->now.norms.gauged;
    if (!isfinite(norm))
        return RAP_STOP_DIVERGED;
    if (round->stop != RAP_STOP_CONVERGED)
        return round->stop;
    const bool has_stagnated = round->reached_target
                                   ? norm > STAGNATION * before
                                   : method_of(s->report.krylov)->restarts && norm >= before;
    return has_stagnated ? RAP_STOP_STAGNATED : RAP_STOP_CONVERGED;
}

static bool was_cut_short(const solve *s)
{
    return s->report.stop == RAP_STOP_MAX_ITERATIONS || s->report.stop == RAP_STOP_MONITOR;
}

static bool blows_up(const solve *s, rap_vec proposed)
{
    if (!s->was_slow || !has_discovered(s))
        return false;
    const double before = rap_norm(s->system->ctx, s->v[RAP_SOLUTION]);
    return before > 0 && rap_norm(s->system->ctx, proposed) > BLOW_UP * before;
}

/* A caller who cuts a solve short gets its iterate, and a round that ended to restart has earned
 * its own, whatever their residuals. */
static bool is_worth_taking(const solve *s, const rap_round *round, rap_norms norms)
{
    const bool is_unfinished = was_cut_short(s) && round->iterations < MIN_ITERATIONS_TO_SEARCH;
    const bool restarts = s->report.stop == RAP_STOP_CONVERGED && !round->is_paused;
    return norms.gauged < s->now.norms.gauged || is_unfinished || restarts ||
           rap_is_met(&s->goal, norms);
}

static void run_round(solve *s)
{
    const rap_round round = propose(s);
    const rap_assessment proposed = assess(s, round.e);
    s->report.iterations = round.iterations;
    s->report.stop = stop_of_round(s, &round, proposed.norms.gauged);
    s->was_slow = round.is_paused || proposed.norms.gauged > STAGNATION * s->now.norms.gauged;
    if (!rap_is_met(&s->goal, proposed.norms) && blows_up(s, round.e)) {
        s->report.stop = RAP_STOP_STAGNATED;
    } else if (is_worth_taking(s, &round, proposed.norms)) {
        s->v[RAP_CORRECTION] = s->v[RAP_SOLUTION];
        s->v[RAP_SOLUTION] = round.e;
        s->now = proposed;
        return;
    }
    s->now = assess(s, s->v[RAP_SOLUTION]);
}

static bool is_worth_a_search(const solve *s)
{
    if (s->has_searched || s->report.stop == RAP_STOP_MONITOR)
        return false;
    if (s->report.stop == RAP_STOP_MAX_ITERATIONS)
        return s->report.iterations >= MIN_ITERATIONS_TO_SEARCH;
    return s->report.stop != RAP_STOP_CONVERGED || s->was_slow;
}

/* On a singular matrix, the part of b that has no solution stalls every method short of the least
 * residual, and drives x along the null space. With the null space known, neither happens. */
static rap_status search_null_space(solve *s)
{
    s->has_searched = true;
    RAP_TRY(rap_discover_null_space(s->system, method_of(s->report.krylov), s->options,
                                    &s->null_space));
    if (has_discovered(s))
        (void)rap_project_out(s->system, s->null_space, s->v[RAP_SOLUTION]);
    s->now = assess(s, s->v[RAP_SOLUTION]);
    if (!has_discovered(s))
        return RAP_SUCCESS;
    rap_log(s->system->ctx, RAP_LOG_INFO,
            "the matrix is singular; going on without %" PRId64 " null vectors that were found",
            s->null_space.count - s->goal.null_space.count);
    s->report.stop = s->report.iterations < s->options->max_iterations ? RAP_STOP_CONVERGED
                                                                       : RAP_STOP_MAX_ITERATIONS;
    return RAP_SUCCESS;
}

static rap_status recover(solve *s)
{
    if (is_worth_a_search(s))
        RAP_TRY(search_null_space(s));
    if (s->report.stop != RAP_STOP_INDEFINITE || s->options->krylov != RAP_KRYLOV_AUTO)
        return RAP_SUCCESS;
    rap_log(s->system->ctx, RAP_LOG_INFO, "the operator is indefinite; going on with GMRES");
    s->report.stop = RAP_STOP_CONVERGED;
    return use_method(s, RAP_KRYLOV_GMRES);
}

static rap_status check_done(solve *s, bool *is_done)
{
    RAP_TRY(rap_review_goal(&s->goal, s->v[RAP_RESIDUAL], s->v[RAP_BEST], &s->now.norms));
    *is_done = rap_is_met(&s->goal, s->now.norms);
    return rap_finish(s->system->ctx, RAP_SUCCESS);
}

static rap_status iterate(solve *s)
{
    bool is_done = false;
    s->report.stop =
        rap_stop_after(s->system->ctx, s->options, 0, rap_tested_residual(&s->goal, s->now.norms));
    RAP_TRY(check_done(s, &is_done));
    while (!is_done && s->report.stop == RAP_STOP_CONVERGED) {
        run_round(s);
        RAP_TRY(check_done(s, &is_done));
        if (!is_done)
            RAP_TRY(recover(s));
    }
    if (rap_is_met(&s->goal, s->now.norms))
        s->report.stop = RAP_STOP_CONVERGED;
    return RAP_SUCCESS;
}

static rap_status check_right_side(const rap_system *system, rap_vec b, double norm)
{
    rap_context *ctx = system->ctx;
    if (!isfinite(norm))
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE,
                        "the right side holds NaN or infinity, or its norm overflows");
    if (!system->has_zero_rows)
        return RAP_SUCCESS;
    rap_krylov_kernels(system)->find_lost_row(&ctx->queue, b.length, system->scales.values,
                                              b.values, rap_clear_cells(ctx));
    const int64_t row = rap_reported_row(system);
    if (row < 0)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_ZERO_DIAGONAL,
                    "row %" PRId64 " (counting from 0) of the matrix is zero, but the right side "
                    "is not zero there",
                    row);
}

/* The tolerance is relative to what is left of b, which may be a small part. Projecting twice
 * keeps the rounding error of the large part out of it. */
static rap_status project_right_side(solve *s)
{
    rap_system *system = s->system;
    RAP_TRY(rap_read_null_space(system, s->options, &s->null_space));
    s->goal.null_space = s->null_space;
    if (s->null_space.count == 0)
        return RAP_SUCCESS;
    RAP_TRY(rap_reserve(system, 1, &system->workspace.projected));
    const rap_vec projected = system->workspace.projected.items[0];
    rap_assign(system->ctx, s->goal.b, projected);
    (void)rap_project_out(system, s->null_space, projected);
    (void)rap_project_out(system, s->null_space, projected);
    s->goal.b = projected;
    return RAP_SUCCESS;
}

static rap_status start_from(solve *s, rap_vec x, rap_norms of_b)
{
    rap_context *ctx = s->system->ctx;
    rap_aim(&s->goal, of_b);
    if (!s->options->use_initial_guess || of_b.plain == 0) {
        rap_zero(ctx, s->v[RAP_SOLUTION]);
        rap_assign(ctx, s->goal.b, s->v[RAP_RESIDUAL]);
        s->now.norms = of_b;
        return RAP_SUCCESS;
    }
    rap_assign(ctx, x, s->v[RAP_SOLUTION]);
    rap_clear_zero_rows(s->system, s->v[RAP_SOLUTION]);
    (void)rap_project_out(s->system, s->null_space, s->v[RAP_SOLUTION]);
    s->now = assess(s, s->v[RAP_SOLUTION]);
    if (!isfinite(s->now.norms.plain))
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE, "the initial guess holds NaN or infinity");
    if (s->options->relative_to == RAP_BASELINE_FIRST_RESIDUAL)
        rap_aim(&s->goal, s->now.norms);
    return RAP_SUCCESS;
}

static double share(double part, double whole)
{
    return part == 0 ? 0 : part / whole;
}

/* The norm of the part of b - A x that lies in a null space. */
static double residual_in(const solve *s, rap_basis basis, rap_vec b)
{
    if (basis.count == 0)
        return 0;
    rap_residual(s->system->ctx, s->system->a, s->v[RAP_SOLUTION], b, s->v[RAP_BEST]);
    return rap_project_out(s->system, basis, s->v[RAP_BEST]);
}

/* Where the search had to stop short, the null vectors that it left are taken to hold the rest. */
static bool is_inconsistent(const solve *s)
{
    if (s->report.stop == RAP_STOP_CONVERGED || !has_discovered(s) || s->now.is_at_rounding)
        return false;
    return s->null_space.count - s->goal.null_space.count == RAP_MAX_DISCOVERED ||
           residual_in(s, s->null_space, s->goal.b) > STAGNATION * s->now.norms.plain;
}

static rap_outcome conclude(const solve *s, rap_vec b, double b_norm, rap_norms of_b)
{
    const rap_norms norms = s->now.norms;
    rap_outcome outcome = {s->report, s->now.is_at_rounding};
    rap_solve_report *report = &outcome.report;
    report->residual = share(norms.plain, of_b.plain);
    report->scaled_residual = share(norms.scaled, of_b.scaled);
    report->tested_residual = rap_tested_residual(&s->goal, norms);
    report->removed_share = share(residual_in(s, s->goal.null_space, b), b_norm);
    if (is_inconsistent(s))
        report->stop = RAP_STOP_INCONSISTENT;
    return outcome;
}

rap_status rap_solve_system(rap_system *system, const rap_solve_options *options, rap_vec b,
                            rap_vec x, rap_outcome *outcome)
{
    const rap_krylov suitable = system->is_hermitian ? RAP_KRYLOV_CG : RAP_KRYLOV_GMRES;
    solve s = {.system = system,
               .options = options,
               .goal = {.system = system, .options = options, .b = b}};
    RAP_TRY(rap_reserve(system, RAP_SHARED_VECTORS, &system->workspace.shared));
    s.v = system->workspace.shared.items;
    RAP_TRY(use_method(&s, options->krylov == RAP_KRYLOV_AUTO ? suitable : options->krylov));
    RAP_TRY(project_right_side(&s));
    RAP_TRY(rap_choose_gauge(&s.goal));
    const rap_norms of_b = rap_norms_of(&s.goal, s.goal.b);
    const double b_norm = s.null_space.count ? rap_norm(system->ctx, b) : of_b.plain;
    RAP_TRY(check_right_side(system, b, b_norm));
    RAP_TRY(start_from(&s, x, of_b));
    RAP_TRY(iterate(&s));
    *outcome = conclude(&s, b, b_norm, of_b);
    rap_assign(system->ctx, s.v[RAP_SOLUTION], x);
    return RAP_SUCCESS;
}
