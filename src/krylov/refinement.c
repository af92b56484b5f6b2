/* The loop of the refinement, and what is tried when an inner solve falls short. */
#include "krylov/refinement.h"

#include "krylov/methods.h"
#include "krylov/null_search.h"

#include <inttypes.h>
#include <math.h>

/* An inner solve that reaches its target by its own recurrence, but not in truth, must at least
 * halve the true residual. */
static const double STAGNATION = 0.5;

/* A solve that reaches a lower limit than this is not searched for null vectors: the search could
 * cost more than the caller meant to spend. */
enum { MIN_ITERATIONS_TO_SEARCH = 100 };

/* On a singular matrix, CG and GMRES end an inner solve by themselves. The other methods would go
 * on to the limit, so until the search they pause after this many iterations without progress. */
enum { PATIENCE = 30 };

/* BiCGStab that was not asked for gives way to GMRES after this many. Around stiff inclusions it
 * would take up to four times the applications. But on two million rows of plain Stokes flow, its
 * residual first rises and is halved only after 12. */
enum { PROVISIONAL_PATIENCE = 16 };

/* Growth of x by this much for next to no gain is growth along a null space. */
static const double BLOW_UP = 100;

/* A default restart grows after a cycle that leaves more than this of the residual. A cavity at Re
 * 400 takes 477 iterations with 30, and 147 without a restart. */
static const double SLOW_CYCLE = 0.03;
enum { RESTART_GROWTH = 4, LONGEST_RESTART = 240 };

static const rap_krylov_method *method_of(const rap_refinement *s)
{
    return rap_krylov_method_of(s->report.krylov);
}

static bool has_found_null_vectors(const rap_refinement *s)
{
    return s->null_space.count > s->test.null_space.count;
}

static rap_assessment assess(const rap_refinement *s, rap_vec x)
{
    rap_assessment found = rap_assess(&s->test, x, s->v[RAP_BEST], s->v[RAP_RESIDUAL]);
    if (rap_is_steered_by(&s->error) && has_found_null_vectors(s))
        rap_measure_outside(&s->test, s->null_space, s->v[RAP_RESIDUAL], s->v[RAP_BEST],
                            &found.norms);
    return found;
}

/* The target is lowered by a margin in two cases: after an inner solve that only just missed it,
 * and after null vectors were found, since the residual's part along them cannot be reduced and
 * adds to the rest.
 *
 * Iterating on the error's estimate can raise the residual above the tolerance again. The target
 * then asks for at least the factor by which it must fall. */
static double inner_target(const rap_refinement *s, double norm)
{
    const bool is_retry = s->report.iterations > 0 && !method_of(s)->restarts;
    const double margin = has_found_null_vectors(s) ? 0.1 : is_retry ? STAGNATION : 1;
    const double target =
        rap_is_steered_by(&s->error)
            ? fmin(s->test.target, norm / rap_distance_from(&s->test, s->now.norms))
            : s->test.target;
    return fmax(margin * target, rap_epsilon(s->solver->a->csr.value_type) * norm);
}

/* CG beside fixed rows is so too. If more rows were fixed without an update, M is not zero there.
 */
static bool is_provisional(const rap_refinement *s)
{
    return s->options->krylov == RAP_KRYLOV_AUTO && s->report.krylov != RAP_KRYLOV_GMRES &&
           !s->solver->is_hermitian;
}

static int64_t patience_of(const rap_refinement *s)
{
    const rap_krylov_method *method = method_of(s);
    if (is_provisional(s))
        return PROVISIONAL_PATIENCE;
    return s->has_searched || method->needs_symmetry || method->restarts ? 0 : PATIENCE;
}

static void start_column(const rap_refinement *s, double norm, rap_inner_solve *inner, int col)
{
    rap_progress *progress = rap_start_column(inner, col, norm, s->report.iterations);
    progress->column = s->column;
    progress->target = inner_target(s, norm) / progress->scale;
    progress->to_relative = progress->scale / s->test.baseline.measured;
    progress->patience = patience_of(s);
}

void rap_join_inner_solve(const rap_refinement *s, rap_inner_solve *inner, int col)
{
    start_column(s, s->now.norms.measured, inner, col);
}

/* Whether the true residual has fallen at least half as far, in digits, as the method believes. An
 * inner solve that begins near its target may then gain as little as it likes. */
static bool has_delivered(const rap_refinement *s, const rap_progress *progress, double norm)
{
    const double believed = progress->last_norm * progress->scale;
    return progress->reached_target && norm < s->now.norms.measured &&
           norm <= sqrt(believed) * sqrt(s->now.norms.measured);
}

static bool is_slow(const rap_refinement *s, const rap_progress *progress, double norm)
{
    return norm > STAGNATION * s->now.norms.measured && !has_delivered(s, progress, norm);
}

/* GMRES lowers the 2-norm, and the 1-norm may rise meanwhile. */
static bool has_fallen(const rap_refinement *s, rap_norms norms)
{
    return s->test.norm_map.is_l1 ? norms.plain < s->now.norms.plain
                                  : norms.measured < s->now.norms.measured;
}

static rap_stop stop_after_inner_solve(const rap_refinement *s, const rap_progress *progress,
                                       rap_norms norms)
{
    const double norm = norms.measured;
    if (!isfinite(norm))
        return RAP_STOP_DIVERGED;
    if (progress->stop != RAP_STOP_CONVERGED)
        return progress->stop;
    const bool has_stagnated = progress->reached_target
                                   ? is_slow(s, progress, norm)
                                   : method_of(s)->restarts && !has_fallen(s, norms);
    return has_stagnated ? RAP_STOP_STAGNATED : RAP_STOP_CONVERGED;
}

static bool was_cut_short(const rap_refinement *s)
{
    return s->report.stop == RAP_STOP_MAX_ITERATIONS || s->report.stop == RAP_STOP_MONITOR;
}

static bool blows_up(const rap_refinement *s, rap_vec proposed)
{
    if (!s->was_slow || !has_found_null_vectors(s))
        return false;
    const rap_weighted_vec solutions[] = {{.x = s->v[RAP_SOLUTION]}, {.x = proposed}};
    double norms[2];
    rap_norms_together(s->solver->ctx, solutions, 2, norms);
    return norms[0] > 0 && norms[1] > BLOW_UP * norms[0];
}

/* An iterate is taken if its residual is smaller. Whatever its residual, it is also taken if the
 * caller has cut the solve short, or if the method ended only to restart. */
static bool is_worth_taking(const rap_refinement *s, const rap_progress *progress, rap_norms norms)
{
    const bool is_unfinished = was_cut_short(s) && progress->iterations < MIN_ITERATIONS_TO_SEARCH;
    const bool restarts = s->report.stop == RAP_STOP_CONVERGED && !progress->is_paused;
    return norms.measured < s->now.norms.measured || is_unfinished || restarts ||
           (rap_is_met(&s->test, norms) && !rap_is_steered_by(&s->error));
}

static bool wants_longer_restart(const rap_refinement *s, const rap_progress *progress)
{
    return method_of(s)->restarts && s->solver->has_default_restart &&
           s->solver->m.suits_long_restart && s->options->restart < LONGEST_RESTART &&
           !progress->reached_target && progress->last_norm > SLOW_CYCLE * progress->norm;
}

/* Takes the solution that an inner solve proposes in v[RAP_CORRECTION], or keeps the old one. */
static void judge_proposal(rap_refinement *s, const rap_progress *progress)
{
    const rap_vec x = s->v[RAP_CORRECTION];
    const rap_assessment proposed = assess(s, x);
    s->report.iterations = progress->iterations;
    s->report.stop = stop_after_inner_solve(s, progress, proposed.norms);
    s->was_slow = progress->is_paused || is_slow(s, progress, proposed.norms.measured);
    s->wants_longer_restart = wants_longer_restart(s, progress);
    s->last_change = (double)INFINITY;
    if (!rap_is_met(&s->test, proposed.norms) && blows_up(s, x)) {
        s->report.stop = RAP_STOP_STAGNATED;
    } else if (is_worth_taking(s, progress, proposed.norms)) {
        s->v[RAP_CORRECTION] = s->v[RAP_SOLUTION];
        s->v[RAP_SOLUTION] = x;
        s->now = proposed;
        s->last_change = progress->last_change * progress->scale;
        return;
    }
    s->now = assess(s, s->v[RAP_SOLUTION]);
}

static rap_status status_of(const rap_solver *solver)
{
    return rap_finish(solver->ctx, rap_has_failed(solver) ? solver->callback->status : RAP_SUCCESS);
}

static double fraction(double part, double whole)
{
    return part == 0 ? 0 : part / whole;
}

/* RAP_NORM_AUTO tests two norms, so its reduction is that of the one which has fallen less. */
static double reduction_of(const rap_refinement *s)
{
    const rap_norms last = s->now.norms;
    if (s->options->norm != RAP_NORM_AUTO || rap_is_plain(s->test.norm_map))
        return fraction(last.measured, s->first.measured);
    const double plain = s->test.waives_plain ? 0 : fraction(last.plain, s->first.plain);
    return fmax(plain, fraction(last.scaled, s->first.scaled));
}

static double shortfall_at(const rap_refinement *s, rap_rate rate)
{
    const int64_t applications = (method_of(s)->applies_twice ? 2 : 1) * rate.iterations;
    return rap_shortfall(&s->test, applications, rate.reduction);
}

/* Estimates the error of an x whose residual is small enough. A solve whose residual has stagnated
 * goes on, since its error may still fall. With an infinite shortfall it ends: an M that cannot
 * show the error cannot remove it either. A solve that the history has shortened may not show
 * how weak M is, so the last one without it counts too. */
static rap_status check_error(rap_refinement *s)
{
    const rap_vec x = s->v[RAP_SOLUTION];
    const double shortfall =
        fmax(shortfall_at(s, (rap_rate){s->report.iterations, reduction_of(s)}),
             s->unaided.iterations > 0 ? shortfall_at(s, s->unaided) : 0);
    if (rap_last_change_suffices(&s->test, x, shortfall * s->last_change, &s->error))
        return RAP_SUCCESS;
    if (isinf(shortfall)) {
        s->error = (rap_error_estimate){.relative = (double)INFINITY, .is_too_large = true};
        s->report.stop = RAP_STOP_STAGNATED;
        s->has_searched = true;
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_steer_by_error(&s->test, x, shortfall, &s->error));
    s->now = assess(s, x);
    s->was_slow = false;
    if (s->report.stop == RAP_STOP_STAGNATED && s->report.iterations < s->options->max_iterations)
        s->report.stop = RAP_STOP_CONVERGED;
    return RAP_SUCCESS;
}

/* A residual within the absolute tolerance, which includes one of zero, needs no estimate of the
 * error. */
static bool needs_estimate(const rap_refinement *s)
{
    return s->options->norm == RAP_NORM_AUTO && !rap_is_steered_by(&s->error) &&
           rap_is_met(&s->test, s->now.norms) &&
           s->now.norms.plain > s->options->absolute_tolerance;
}

static bool is_accurate(const rap_refinement *s)
{
    return rap_is_met(&s->test, s->now.norms) && !s->error.is_too_large;
}

static bool owes_iterations(const rap_refinement *s)
{
    return s->report.iterations < s->options->min_iterations &&
           s->report.stop == RAP_STOP_CONVERGED && s->now.norms.measured > 0 &&
           !s->now.is_at_rounding;
}

static rap_status check_done(rap_refinement *s)
{
    RAP_TRY(
        rap_review_test(&s->test, s->v[RAP_SOLUTION], s->v[RAP_RESIDUAL], s->v[RAP_BEST], &s->now));
    if (needs_estimate(s))
        RAP_TRY(check_error(s));
    if (rap_is_steered_by(&s->error))
        rap_estimate_error(&s->test, s->now.norms, &s->error);
    s->is_done = is_accurate(s) && !owes_iterations(s);
    return status_of(s->solver);
}

rap_status rap_leave_inner_solve(rap_refinement *s, const rap_progress *progress,
                                 rap_vec correction)
{
    const rap_vec proposed = s->v[RAP_CORRECTION];
    rap_combine(s->solver->ctx, 1, s->v[RAP_SOLUTION], progress->scale, correction, proposed);
    rap_clear_zero_rows(s->solver, proposed);
    s->distance = hypot(s->distance, progress->scale * sqrt(progress->energy));
    judge_proposal(s, progress);
    return check_done(s);
}

static rap_status run_inner_solve(rap_refinement *s)
{
    const rap_solver *solver = s->solver;
    double norm = s->now.norms.measured;
    if (has_found_null_vectors(s)) {
        (void)rap_project_out(solver, s->null_space, s->v[RAP_RESIDUAL]);
        norm = rap_measure(solver, s->test.norm_map, s->v[RAP_RESIDUAL]);
    }
    rap_inner_solve inner = rap_new_inner_solve(solver, method_of(s), s->options, s->test.norm_map);
    inner.null_space = s->null_space;
    start_column(s, norm, &inner, 0);
    rap_run_inner_solve(&inner);
    return rap_leave_inner_solve(s, inner.progress, rap_inner_result(&inner));
}

static bool is_worth_a_search(const rap_refinement *s)
{
    if (s->has_searched || s->report.stop == RAP_STOP_MONITOR || is_accurate(s))
        return false;
    if (s->report.stop == RAP_STOP_MAX_ITERATIONS)
        return s->report.iterations >= MIN_ITERATIONS_TO_SEARCH;
    return s->report.stop != RAP_STOP_CONVERGED || s->was_slow;
}

/* On a singular matrix, the part of b that has no solution stalls every method short of the least
 * residual, and drives x along the null space. With the null space known, neither happens. */
static rap_status project_out_found_vectors(rap_refinement *s)
{
    s->has_searched = true;
    RAP_TRY(rap_search_null_space(s->solver, method_of(s), s->options, &s->null_space));
    if (has_found_null_vectors(s))
        (void)rap_project_out(s->solver, s->null_space, s->v[RAP_SOLUTION]);
    s->now = assess(s, s->v[RAP_SOLUTION]);
    if (!has_found_null_vectors(s))
        return RAP_SUCCESS;
    rap_log(s->solver->ctx, RAP_LOG_INFO,
            "the matrix is singular; going on without %" PRId64 " null vectors that were found",
            s->null_space.count - s->test.null_space.count);
    s->report.stop = s->report.iterations < s->options->max_iterations ? RAP_STOP_CONVERGED
                                                                       : RAP_STOP_MAX_ITERATIONS;
    return check_done(s);
}

static rap_status lengthen_restart(rap_refinement *s)
{
    const int64_t longer = RESTART_GROWTH * s->options->restart;
    s->lengthened = *s->options;
    s->lengthened.restart = longer < LONGEST_RESTART ? longer : LONGEST_RESTART;
    s->options = &s->lengthened;
    rap_log(s->solver->ctx, RAP_LOG_INFO, "GMRES is slow; going on with a restart of %" PRId64,
            s->options->restart);
    return rap_reserve_for_method(s->solver, method_of(s), s->options);
}

static rap_status switch_to_gmres(rap_refinement *s, const char *reason)
{
    rap_log(s->solver->ctx, RAP_LOG_INFO, "%s; going on with GMRES", reason);
    s->report.stop = RAP_STOP_CONVERGED;
    s->report.krylov = RAP_KRYLOV_GMRES;
    return rap_reserve_for_method(s->solver, method_of(s), s->options);
}

static bool has_faltered(const rap_refinement *s)
{
    return !was_cut_short(s) && s->report.iterations < s->options->max_iterations &&
           (s->was_slow || s->report.stop != RAP_STOP_CONVERGED);
}

static rap_status recover(rap_refinement *s)
{
    if (is_provisional(s) && has_faltered(s))
        return switch_to_gmres(s, "the solve is slow");
    if (is_worth_a_search(s))
        RAP_TRY(project_out_found_vectors(s));
    if (s->report.stop == RAP_STOP_INDEFINITE && s->options->krylov == RAP_KRYLOV_AUTO)
        return switch_to_gmres(s, "the operator is indefinite");
    return RAP_SUCCESS;
}

/* Only RAP_NORM_AUTO changes its norm during a solve, and mostly begins with the plain one. */
bool rap_wants_plain_inner_solve(const rap_refinement *s)
{
    return !s->is_done && s->report.stop == RAP_STOP_CONVERGED && !s->was_slow &&
           !s->wants_longer_restart &&
           (s->options->norm != RAP_NORM_AUTO || rap_is_plain(s->test.norm_map));
}

static rap_status iterate(rap_refinement *s)
{
    while (!s->is_done) {
        RAP_TRY(recover(s));
        if (s->is_done || s->report.stop != RAP_STOP_CONVERGED)
            break;
        if (s->wants_longer_restart)
            RAP_TRY(lengthen_restart(s));
        RAP_TRY(run_inner_solve(s));
    }
    if (s->is_done)
        s->report.stop = RAP_STOP_CONVERGED;
    return RAP_SUCCESS;
}

static rap_status check_rhs(const rap_solver *solver, rap_vec b, double norm)
{
    rap_context *ctx = solver->ctx;
    if (!isfinite(norm))
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE,
                        "the right side holds NaN or infinity, or its norm overflows");
    if (!solver->has_zero_rows)
        return RAP_SUCCESS;
    rap_krylov_kernels(solver)->find_lost_row(&ctx->queue, b.length, solver->scales.values,
                                              b.values, rap_clear_cells(ctx));
    const int64_t row = rap_reported_row(solver->ctx, solver->a->rows);
    if (row < 0)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_ZERO_DIAGONAL,
                    "row %" PRId64 " (counting from 0) of the matrix is zero, but the right side "
                    "is not zero there",
                    row);
}

static rap_status assess_guess(rap_refinement *s)
{
    rap_context *ctx = s->solver->ctx;
    const rap_norms of_b = s->test.of_b;
    rap_set_targets(&s->test, of_b);
    if (!s->options->use_initial_guess || of_b.plain == 0) {
        rap_zero(ctx, s->v[RAP_SOLUTION]);
        rap_assign(ctx, s->test.b, s->v[RAP_RESIDUAL]);
        s->now.norms = of_b;
        return RAP_SUCCESS;
    }
    rap_clear_zero_rows(s->solver, s->v[RAP_SOLUTION]);
    (void)rap_project_out(s->solver, s->null_space, s->v[RAP_SOLUTION]);
    s->now = assess(s, s->v[RAP_SOLUTION]);
    if (!isfinite(s->now.norms.plain))
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE, "the initial guess holds NaN or infinity");
    if (s->options->relative_to == RAP_BASELINE_FIRST_RESIDUAL)
        rap_set_targets(&s->test, s->now.norms);
    return RAP_SUCCESS;
}

rap_status rap_take_guess(rap_refinement *s)
{
    rap_solver *solver = s->solver;
    s->v = solver->workspace.shared.items;
    s->test = (rap_stopping_test){
        .solver = solver, .options = s->options, .b = s->test.b, .null_space = s->null_space};
    RAP_TRY(rap_choose_norm(&s->test));
    RAP_TRY(rap_weigh_right_side(&s->test));
    s->b_norm = s->null_space.count ? rap_norm(solver->ctx, s->given_b) : s->test.of_b.plain;
    RAP_TRY(check_rhs(solver, s->given_b, s->b_norm));
    s->report.guess_reduction = 1;
    return assess_guess(s);
}

rap_status rap_begin_solve(rap_refinement *s)
{
    s->first = s->now.norms;
    s->last_change = (double)INFINITY;
    s->report.stop = rap_stop_after(s->solver->ctx, s->options, s->column, 0,
                                    rap_tested_residual(&s->test, s->now.norms));
    return check_done(s);
}

/* The norm of the part of b - A x that lies in a null space. */
static double residual_in(const rap_refinement *s, rap_basis basis, rap_vec b)
{
    if (basis.count == 0)
        return 0;
    rap_solver_residual(s->solver, s->v[RAP_SOLUTION], b, s->v[RAP_BEST]);
    return rap_project_out(s->solver, basis, s->v[RAP_BEST]);
}

/* If the search stopped at its limit of vectors, the remaining residual is taken to lie along those
 * that it did not find. */
static bool is_inconsistent(const rap_refinement *s)
{
    if (s->report.stop == RAP_STOP_CONVERGED || !has_found_null_vectors(s) || s->now.is_at_rounding)
        return false;
    return s->null_space.count - s->test.null_space.count == RAP_MAX_FOUND_VECTORS ||
           residual_in(s, s->null_space, s->test.b) > STAGNATION * s->now.norms.plain;
}

static rap_outcome conclude(const rap_refinement *s)
{
    const rap_norms norms = s->now.norms;
    const bool has_error_left = s->error.is_too_large && rap_is_met(&s->test, norms);
    rap_outcome outcome = {.report = s->report,
                           .is_at_rounding = s->now.is_at_rounding,
                           .has_error_left = has_error_left,
                           .reduction = reduction_of(s)};
    rap_solve_report *report = &outcome.report;
    report->residual = fraction(norms.plain, s->test.of_b.plain);
    report->scaled_residual = fraction(norms.scaled, s->test.of_b.scaled);
    report->tested_residual = rap_tested_residual(&s->test, norms);
    report->estimated_error = s->error.relative;
    report->removed_share = fraction(residual_in(s, s->test.null_space, s->given_b), s->b_norm);
    if (is_inconsistent(s))
        report->stop = RAP_STOP_INCONSISTENT;
    return outcome;
}

rap_status rap_finish_solve(rap_refinement *s, rap_outcome *outcome)
{
    RAP_TRY(iterate(s));
    *outcome = conclude(s);
    return status_of(s->solver);
}
