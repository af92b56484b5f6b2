/* The public uses of a hierarchy: one cycle, and a Krylov solve with the cycle as preconditioner.
 */
#include "amg/advice.h"
#include "amg/amg.h"
#include "amg/cycle.h"
#include "amg/diagonal.h"
#include "amg/update.h"
#include "core/dense.h"
#include "krylov/krylov.h"

#include <stdio.h>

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
        [RAP_STOP_INCONSISTENT] = "the matrix is singular and the right side is inconsistent",
    };
    return (size_t)stop < RAP_COUNT(descriptions) ? descriptions[stop] : "unknown reason";
}

/* An input and an output of the finest level's size. */
static rap_status check_vectors(const rap_amg *amg, const char *input_name, const rap_vector *input,
                                const char *output_name, const rap_vector *output)
{
    RAP_TRY(rap_check_current(amg));
    const rap_view a = amg->h.levels[0].op.view;
    const rap_footprint matrix = rap_matrix_footprint("A", amg->h.a);
    RAP_TRY(rap_check_vector(amg->ctx, input_name, input, a.rows, a.value_type));
    RAP_TRY(rap_check_vector(amg->ctx, output_name, output, a.rows, a.value_type));
    RAP_TRY(rap_check_distinct(output_name, output, input_name, input));
    return rap_check_outside(amg->ctx, rap_dense_region(output_name, output), &matrix, 1);
}

static rap_status apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    RAP_TRY(rap_trust(amg->ctx, check_vectors(amg, "r", r, "z", z)));
    const rap_vec roomy = amg->h.levels[0].x;
    const rap_vec result = rap_vec_at(roomy, rap_dense_strided(z).values);
    const rap_vec x = roomy.values ? roomy : result;
    rap_log(amg->ctx, RAP_LOG_TRACE, "rap_amg_apply(rows=%" PRId64 ")", x.length);
    rap_prepare_cycle(&amg->h, x);
    rap_apply_cycle(&amg->h, rap_vec_at(x, rap_dense_fetch(r).values), x, NULL);
    rap_assign(amg->ctx, x, result);
    rap_dense_publish(z);
    return RAP_SUCCESS;
}

rap_status rap_amg_apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    return amg ? rap_conclude(amg->ctx, apply(amg, r, z)) : RAP_ERROR_NULL_HANDLE;
}

static void apply_cycle(const void *hierarchy, rap_vec r, rap_vec z, double complex *dot)
{
    rap_apply_cycle(hierarchy, r, z, dot);
}

/* Coarse levels may lag behind A, but a smoother for other values can diverge. */
static rap_status follow_values(rap_amg *amg)
{
    rap_hierarchy *h = &amg->h;
    if (rap_fetch_finest(h)) {
        rap_log(amg->ctx, RAP_LOG_INFO, "the values have changed since the last update");
        amg->is_lagging = true;
        amg->system_is_current = false;
    }
    if (amg->system_is_current)
        return RAP_SUCCESS;
    if (amg->is_lagging)
        RAP_TRY(rap_update_finest(h));
    RAP_TRY(rap_system_set(&amg->system, &h->levels->op, rap_own_positions(h->levels),
                           rap_plain_row_sizes(h->levels), h->levels->spare));
    amg->system_is_current = true;
    return RAP_SUCCESS;
}

static rap_status prepare_system(rap_amg *amg, rap_krylov krylov)
{
    rap_system *system = &amg->system;
    rap_vec scratch;
    RAP_TRY(follow_values(amg));
    RAP_TRY(rap_system_scratch(system, &scratch));
    rap_prepare_cycle(&amg->h, scratch);
    system->m = (rap_preconditioner){apply_cycle, &amg->h};
    system->is_hermitian = krylov == RAP_KRYLOV_AUTO && rap_cycle_is_hermitian(&amg->h, scratch);
    return RAP_SUCCESS;
}

static rap_status solve(rap_amg *amg, const rap_solve_options *options, const rap_vector *b,
                        rap_vector *x, rap_outcome *outcome)
{
    const double start = rap_seconds(amg->ctx);
    RAP_TRY(prepare_system(amg, options->krylov));
    const rap_vec shape = rap_row_shape(amg->system.a);
    const rap_strided solution =
        options->use_initial_guess ? rap_dense_fetch(x) : rap_dense_strided(x);
    RAP_TRY(rap_solve_system(&amg->system, options, rap_vec_at(shape, rap_dense_fetch(b).values),
                             rap_vec_at(shape, solution.values), outcome));
    rap_dense_publish(x);
    outcome->report.advice = rap_advise(amg, outcome);
    outcome->report.seconds = rap_seconds(amg->ctx) - start;
    return RAP_SUCCESS;
}

/* Without a tolerance, the caller wants a fixed number of iterations. */
static bool blames_hierarchy(const rap_solve_options *options, const rap_outcome *outcome)
{
    const rap_stop stop = outcome->report.stop;
    return stop != RAP_STOP_CONVERGED && stop != RAP_STOP_MONITOR &&
           stop != RAP_STOP_INCONSISTENT && !outcome->is_at_rounding &&
           options->tolerance + options->absolute_tolerance > 0;
}

static rap_status verdict(rap_context *ctx, const rap_solve_options *options,
                          const rap_solve_report *report)
{
    if (report->stop == RAP_STOP_CONVERGED)
        return RAP_SUCCESS;
    char scaled[sizeof " (scaled by the diagonal, -1.000e+000)"] = "";
    if (options->norm == RAP_NORM_SCALED || report->residual <= options->tolerance)
        (void)snprintf(scaled, sizeof scaled, " (scaled by the diagonal, %.3e)",
                       report->scaled_residual);
    return RAP_FAIL(
        ctx, report->stop == RAP_STOP_INDEFINITE ? RAP_ERROR_INDEFINITE : RAP_ERROR_NOT_CONVERGED,
        "not converged: %s, with a true residual of %.3e%s after %" PRId64 " iterations of %s%s%s",
        rap_stop_string(report->stop), report->residual, scaled, report->iterations,
        rap_krylov_name(report->krylov), *report->advice ? "; " : "", report->advice);
}

static rap_status check_and_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                                  const rap_solve_options *options, rap_solve_report *report)
{
    RAP_TRY(check_vectors(amg, "the right side", b, "x", x));
    rap_context *ctx = amg->ctx;
    const rap_view a = amg->h.levels[0].op.view;
    rap_solve_options o;
    rap_outcome outcome = {0};
    RAP_TRY(rap_read_solve_options(ctx, options, a, &o));
    if (report)
        RAP_TRY(rap_check_struct(ctx, "report", report));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_solve(rows=%" PRId64 ", krylov=%d, tolerance=%g)", a.rows,
            (int)o.krylov, o.tolerance);
    RAP_TRY(rap_trust(ctx, RAP_SUCCESS));
    RAP_TRY(rap_agree(ctx, solve(amg, &o, b, x, &outcome)));
    rap_policy_note_solve(&amg->policy, outcome.report.iterations);
    if (blames_hierarchy(&o, &outcome))
        rap_policy_note_failure(&amg->policy);
    if (report)
        RAP_TRY(rap_write_struct(ctx, "report", &outcome.report, sizeof outcome.report, report));
    return verdict(ctx, &o, &outcome.report);
}

rap_status rap_amg_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                         const rap_solve_options *options, rap_solve_report *report)
{
    return amg ? rap_conclude(amg->ctx, check_and_solve(amg, b, x, options, report))
               : RAP_ERROR_NULL_HANDLE;
}
