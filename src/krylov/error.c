#include "krylov/error.h"

#include <float.h>
#include <math.h>

/* The last change of x is about the error before it, which is several times the error after it. So
 * it may be this many times the tolerance. That matters for the loosest tolerances, where
 * rap_allowed_beside allows little more than the tolerance itself. */
static const double CHANGE_PER_TOLERANCE = 30;

/* Where rounding matters, M itself is in doubt, and the error must come this near the tolerance. */
static const double ERROR_IN_DOUBT = 10;

/* Without symmetry, a known shortfall can itself be 30 times too small. So no tolerance then allows
 * more than this. */
static const double MOST_HIDDEN_ERROR = 1e-5;
static const double LEAST_ERROR_IN_EPS = 1e3;

/* A good M gains a digit in this many iterations. */
static const double GOOD_ITERATIONS_PER_DIGIT = 2;

/* The iterations for a digit grow as the root of the condition number of M A, whose least
 * eigenvalue is the fraction of the error that M r shows. */
double rap_shortfall(const rap_stopping_test *test, int64_t applications, double reduction)
{
    const double digits = fmax(1, -log10(reduction));
    const double slowness = (double)applications / digits / GOOD_ITERATIONS_PER_DIGIT;
    return fmax(test->solver->shortfall, slowness * slowness);
}

static bool is_at_floor(const rap_stopping_test *test)
{
    return test->floor.plain > 0;
}

static bool rounding_matters(const rap_stopping_test *test)
{
    const double reach = rap_epsilon(test->b.type) * test->solver->condition;
    return is_at_floor(test) || !(reach <= rap_allowed_beside(test->options->tolerance));
}

static double most_error(const rap_stopping_test *test)
{
    return test->solver->shortfall > 1 && !test->solver->is_hermitian
               ? fmax(MOST_HIDDEN_ERROR, LEAST_ERROR_IN_EPS * rap_epsilon(test->b.type))
               : (double)INFINITY;
}

static double allowed_error(const rap_stopping_test *test)
{
    const double tolerance = test->options->tolerance;
    const double usual = fmin(rap_allowed_beside(tolerance), most_error(test));
    return rounding_matters(test) ? fmin(usual, ERROR_IN_DOUBT * tolerance) : usual;
}

/* The last change reflects only the residual that the method has updated, and not what rounding has
 * added to it. */
bool rap_last_change_suffices(const rap_stopping_test *test, rap_vec x, double last_change,
                              rap_error_estimate *error)
{
    const double tolerance = test->options->tolerance;
    const double allowed = fmin(
        fmax(rap_allowed_beside(tolerance), CHANGE_PER_TOLERANCE * tolerance), most_error(test));
    if (rounding_matters(test) || !isfinite(last_change))
        return false;
    const double relative = last_change / rap_norm(test->solver->ctx, x);
    if (relative <= allowed)
        error->relative = relative;
    return relative <= allowed;
}

/* |M b| is about |x| too. It serves where M may have another scale than the operator's inverse, and
 * where x may be huge because rounding rules it. */
static double size_of_solution(const rap_stopping_test *test, rap_vec x)
{
    const rap_solver *solver = test->solver;
    return solver->callback || test->options->matrix || is_at_floor(test)
               ? rap_measure(solver, test->norm_map, test->b)
               : rap_norm(solver->ctx, x);
}

rap_status rap_steer_by_error(rap_stopping_test *test, rap_vec x, double shortfall,
                              rap_error_estimate *error)
{
    RAP_TRY(rap_make_norm_map(test->solver, (rap_row_weights){0}, &test->norm_map));
    const double size = fmax(size_of_solution(test, x) / shortfall, DBL_MIN);
    error->per_measured = 1 / size;
    test->baseline.measured = size;
    test->target = size * fmin(shortfall * test->options->tolerance, allowed_error(test) / 2);
    return RAP_SUCCESS;
}

/* Where rounding matters, or M is known to overlook a mode, a vector that seems null may be that of
 * a region behind a barrier. */
void rap_measure_outside(const rap_stopping_test *test, rap_basis null_space, rap_vec r,
                         rap_vec scratch, rap_norms *norms)
{
    if (rounding_matters(test) || test->solver->shortfall > 1)
        return;
    rap_assign(test->solver->ctx, r, scratch);
    (void)rap_project_out(test->solver, null_space, scratch);
    norms->measured = rap_measure(test->solver, test->norm_map, scratch);
}

void rap_estimate_error(const rap_stopping_test *test, rap_norms norms, rap_error_estimate *error)
{
    error->relative = error->per_measured * norms.measured;
    error->is_too_large = !(error->relative <= allowed_error(test));
}
