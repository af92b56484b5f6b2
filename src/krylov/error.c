#include "krylov/error.h"

#include <float.h>
#include <math.h>

/* The last step is about the error before it, which is some times that after it. That matters for
 * the loosest tolerances, whose allowance is small. */
static const double STEP_PER_TOLERANCE = 30;

/* Where rounding matters, M itself is in doubt, and the error must come this near the tolerance. */
static const double ERROR_IN_DOUBT = 10;

/* A good M gains a digit in this many iterations. */
static const double GOOD_ITERATIONS_PER_DIGIT = 2;

/* The iterations for a digit grow as the root of the condition number of M A, whose least
 * eigenvalue is the share of the error that M r shows. */
double rap_shortfall(const rap_stopping_test *goal, int64_t iterations, double reduction)
{
    const double digits = fmax(1, -log10(reduction));
    const double slowness = (double)iterations / digits / GOOD_ITERATIONS_PER_DIGIT;
    return fmax(goal->solver->m.shortfall, slowness * slowness);
}

static bool is_at_floor(const rap_stopping_test *goal)
{
    return goal->floor.plain > 0;
}

static bool rounding_matters(const rap_stopping_test *goal)
{
    const double reach = rap_epsilon(goal->b.type) * goal->solver->m.condition;
    return is_at_floor(goal) || !(reach <= rap_allowed_beside(goal->options->tolerance));
}

static double allowed_error(const rap_stopping_test *goal)
{
    const double tolerance = goal->options->tolerance;
    const double usual = rap_allowed_beside(tolerance);
    return rounding_matters(goal) ? fmin(usual, ERROR_IN_DOUBT * tolerance) : usual;
}

/* The step knows only the residual that the method has updated, and not what rounding has added. */
bool rap_is_settled(const rap_stopping_test *goal, rap_vec x, double last_step,
                    rap_error_estimate *error)
{
    const double tolerance = goal->options->tolerance;
    const double allowed = fmax(rap_allowed_beside(tolerance), STEP_PER_TOLERANCE * tolerance);
    if (rounding_matters(goal) || !isfinite(last_step))
        return false;
    const double relative = last_step / rap_norm(goal->solver->ctx, x);
    if (relative <= allowed)
        error->relative = relative;
    return relative <= allowed;
}

/* |M b| is about |x| too. It serves where M may have another scale than the operator's inverse, and
 * where x may be huge because rounding rules it. */
static double size_of_solution(const rap_stopping_test *goal, rap_vec x)
{
    const rap_solver *solver = goal->solver;
    return solver->callback || goal->options->matrix || is_at_floor(goal)
               ? rap_measure(solver, goal->gauge, goal->b)
               : rap_norm(solver->ctx, x);
}

rap_status rap_steer_by_error(rap_stopping_test *goal, rap_vec x, double shortfall,
                              rap_error_estimate *error)
{
    RAP_TRY(rap_make_gauge(goal->solver, (rap_row_weights){0}, &goal->gauge));
    const double size = fmax(size_of_solution(goal, x) / shortfall, DBL_MIN);
    error->per_gauged = 1 / size;
    goal->baseline.measured = size;
    goal->target = size * fmin(shortfall * goal->options->tolerance, allowed_error(goal) / 2);
    return RAP_SUCCESS;
}

void rap_estimate_error(const rap_stopping_test *goal, rap_norms norms, rap_error_estimate *error)
{
    error->relative = error->per_gauged * norms.measured;
    error->is_too_large = !(error->relative <= allowed_error(goal));
}
