/* The public solve: its arguments, its report and its verdict. */
#include "amg/krylov/rounds.h"
#include "core/dense.h"

#include <math.h>

enum { DEFAULT_MAX_ITERATIONS = 1000, DEFAULT_RESTART = 30, MAX_RESTART = 1000 };

static const double DEFAULT_TOLERANCE = 1e-8;

const char *rap_stop_string(rap_stop stop)
{
    static const char *const descriptions[] = {
        [RAP_STOP_CONVERGED] = "converged",
        [RAP_STOP_MAX_ITERATIONS] = "the iteration limit was reached",
        [RAP_STOP_STAGNATED] = "the true residual stopped falling",
        [RAP_STOP_DIVERGED] = "the iteration diverged",
        [RAP_STOP_BREAKDOWN] = "the method broke down",
        [RAP_STOP_INDEFINITE] = "the matrix or the preconditioner is indefinite",
        [RAP_STOP_MONITOR] = "the monitor asked to stop",
    };
    return (size_t)stop < RAP_COUNT(descriptions) ? descriptions[stop] : "unknown reason";
}

static rap_status check_tolerance(rap_context *ctx, const char *name, double value)
{
    if (isfinite(value) && (value >= 0 || value == RAP_NONE))
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "%s is %g; it must be finite and not negative",
                    name, value);
}

static rap_status read_options(rap_context *ctx, const rap_solve_options *given,
                               rap_solve_options *o)
{
    RAP_TRY(rap_read_options(ctx, given, o, sizeof *o));
    RAP_TRY(rap_check_enum(ctx, "krylov", (int)o->krylov, RAP_KRYLOV_NONE));
    RAP_TRY(check_tolerance(ctx, "tolerance", o->tolerance));
    RAP_TRY(check_tolerance(ctx, "absolute_tolerance", o->absolute_tolerance));
    RAP_TRY(rap_check_range(ctx, "max_iterations", o->max_iterations, RAP_NONE, INT64_MAX));
    RAP_TRY(rap_check_range(ctx, "restart", o->restart, 0, MAX_RESTART));
    o->tolerance = o->tolerance == 0 ? DEFAULT_TOLERANCE : fmax(o->tolerance, 0);
    if (o->max_iterations == 0)
        o->max_iterations = DEFAULT_MAX_ITERATIONS;
    if (o->restart == 0)
        o->restart = DEFAULT_RESTART;
    return RAP_SUCCESS;
}

static rap_status verdict(rap_context *ctx, const rap_solve_report *report)
{
    if (report->stop == RAP_STOP_CONVERGED)
        return RAP_SUCCESS;
    const bool indefinite = report->stop == RAP_STOP_INDEFINITE;
    return RAP_FAIL(ctx, indefinite ? RAP_ERROR_INDEFINITE : RAP_ERROR_NOT_CONVERGED,
                    "not converged: %s, with a true residual of %.3e after %" PRId64
                    " iterations of %s%s",
                    rap_stop_string(report->stop), report->residual, report->iterations,
                    rap_method_of(report->krylov)->name, indefinite ? "; use GMRES" : "");
}

rap_status rap_amg_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                         const rap_solve_options *options, rap_solve_report *report)
{
    RAP_TRY(rap_check_current(amg));
    rap_context *ctx = amg->ctx;
    const rap_view a = amg->levels[0].a;
    rap_solve_options o;
    rap_solve_report result;
    RAP_TRY(rap_check_vector(ctx, "the right side", b, a.rows, a.value_type));
    RAP_TRY(rap_check_vector(ctx, "x", x, a.rows, a.value_type));
    RAP_TRY(rap_check_distinct("x", x, "the right side", b));
    RAP_TRY(read_options(ctx, options, &o));
    if (report)
        RAP_TRY(rap_check_struct(ctx, "report", report));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_solve(rows=%" PRId64 ", krylov=%d, tolerance=%g)", a.rows,
            (int)o.krylov, o.tolerance);
    const double start = rap_seconds(ctx);
    void *solution = (o.use_initial_guess ? rap_dense_fetch(x) : rap_dense_strided(x)).values;
    RAP_TRY(rap_finish(ctx,
                       rap_solve_in_rounds(amg, &o, rap_dense_fetch(b).values, solution, &result)));
    rap_dense_publish(x);
    result.seconds = rap_seconds(ctx) - start;
    rap_policy_note_solve(&amg->policy, result.iterations);
    if (report)
        RAP_TRY(rap_write_struct(ctx, "report", &result, sizeof result, report));
    return rap_finish(ctx, verdict(ctx, &result));
}
