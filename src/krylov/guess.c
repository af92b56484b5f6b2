#include "krylov/guess.h"

#include <math.h>

/* A solve of no more iterations shows no rate of convergence: CG's residual often rises first. */
enum { SHORT_SOLVE = 3 };

/* What a new hierarchy takes on diffusion problems. */
static const rap_rate TYPICAL = {.iterations = 14, .reduction = 1e-8};

/* If A is singular and its null space is not given, no projection sees x's part in that, and
 * extrapolating can make it grow from solve to solve. So a guess may be only this many times as
 * large as solves without the history have led one to expect. */
static const double MOST_GROWTH = 10;

void rap_improve_guess(rap_refinement *s, rap_history *history, rap_projection *projection)
{
    const rap_solver *solver = s->solver;
    const rap_norms given = s->now.norms;
    if (projection->q.count == 0 || rap_is_met(&s->test, given))
        return;
    const rap_vec old = s->v[RAP_SOLUTION];
    const rap_vec x = s->v[RAP_CORRECTION];
    const rap_projected found =
        rap_project(solver, projection, s->test.b, s->options->use_initial_guess ? &old : NULL,
                    s->v[RAP_BEST], x);
    if (!(found.norm <= MOST_GROWTH * history->amplification * s->test.of_b.scaled)) {
        history->count = 0;
        return;
    }
    rap_clear_zero_rows(solver, x);
    (void)rap_project_out(solver, s->null_space, x);
    s->now = rap_assess(&s->test, x, s->v[RAP_BEST], s->v[RAP_RESIDUAL]);
    /* A smaller error in the energy norm can come with a larger residual. */
    if (!(s->now.norms.measured < (projection->in_energy ? (double)INFINITY : given.measured))) {
        s->now = rap_assess(&s->test, old, s->v[RAP_BEST], s->v[RAP_RESIDUAL]);
        return;
    }
    s->v[RAP_SOLUTION] = x;
    s->v[RAP_CORRECTION] = old;
    s->unaided = history->unaided;
    s->gained_digits = log10(given.measured / fmax(s->now.norms.measured, s->test.target));
    s->gained_distance = found.distance;
    s->report.guess_solutions = projection->q.count;
    s->report.guess_reduction = s->now.norms.measured / given.measured;
}

static double iterations_per_digit(rap_rate rate)
{
    return (double)rate.iterations / fmax(1, -log10(rate.reduction));
}

/* The residual says little of CG's progress: that of a rough matrix rises in the first iteration
 * from zero, and falls fast from an earlier solution. So the error's energy norm serves, if the
 * solve has been long enough to show it. The two distances are orthogonal in that norm. */
static double saved_iterations(const rap_refinement *s, rap_rate own)
{
    if (own.iterations <= SHORT_SOLVE)
        return s->gained_digits *
               iterations_per_digit(s->unaided.iterations > 0 ? s->unaided : TYPICAL);
    const bool has_energy = s->gained_distance > 0 && s->report.krylov == RAP_KRYLOV_CG;
    return iterations_per_digit(own) *
           (has_energy ? log10(hypot(1, s->gained_distance / s->distance)) : s->gained_digits);
}

void rap_learn_from_solve(const rap_refinement *s, rap_history *history, rap_outcome *outcome)
{
    rap_solve_report *report = &outcome->report;
    const int length = (int)s->options->guess_history;
    const rap_rate own = {report->iterations, outcome->reduction};
    const bool has_converged = report->stop == RAP_STOP_CONVERGED;
    if (s->test.of_b.plain == 0)
        return;
    if (report->guess_solutions > 0 && has_converged) {
        report->saved_iterations = saved_iterations(s, own);
        outcome->hides_rate = own.iterations <= SHORT_SOLVE;
    }
    if (has_converged) {
        const rap_vec x = s->v[RAP_SOLUTION];
        if (report->guess_solutions == 0) {
            history->unaided = own.iterations > 0 ? own : history->unaided;
            history->amplification =
                fmax(history->amplification, rap_norm(s->solver->ctx, x) / s->test.of_b.scaled);
        }
        rap_history_add(history, s->solver, length, x, s->v[RAP_CORRECTION]);
    }
    rap_history_account(history, length, report->saved_iterations);
}
