/* The public solve: a Krylov solver on the finest level, with the cycle as its preconditioner. */
#include "amg/advice.h"
#include "amg/hierarchy.h"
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

static void apply_cycle(const void *amg, rap_vec r, rap_vec z)
{
    rap_apply_cycle(amg, r.values, z.values);
}

/* Coarse levels may lag behind A, but a smoother for other values can diverge. */
static rap_status follow_values(rap_amg *amg)
{
    rap_fetch_finest(amg);
    const uint64_t hash = rap_hash_finest(amg);
    if (hash == amg->values_hash)
        return RAP_SUCCESS;
    rap_log(amg->ctx, RAP_LOG_INFO, "the values have changed since the last update");
    uint64_t fault = 0;
    amg->symmetry = RAP_SYMMETRY_UNKNOWN;
    amg->system_is_current = false;
    (void)rap_clear_cells(amg->ctx);
    rap_update_smoother(amg, 0);
    rap_read_cells(amg->ctx, &fault, 1);
    /* After a fault, no values may pass for checked. */
    amg->values_hash = fault ? ~hash : hash;
    return rap_check_fault(amg->levels, 0, fault);
}

static rap_status prepare_system(rap_amg *amg, rap_krylov krylov)
{
    rap_system *system = &amg->system;
    rap_vec scratch;
    RAP_TRY(follow_values(amg));
    if (!amg->system_is_current)
        RAP_TRY(rap_system_set(system, amg->levels[0].a, amg->levels[0].diagonal_positions));
    amg->system_is_current = true;
    RAP_TRY(rap_system_scratch(system, &scratch));
    rap_prepare_cycle(amg, scratch.values);
    system->m = (rap_preconditioner){apply_cycle, amg};
    system->is_hermitian = krylov == RAP_KRYLOV_AUTO && amg->options.cycle != RAP_CYCLE_F &&
                           rap_is_hermitian(amg, scratch.values);
    return RAP_SUCCESS;
}

static rap_status solve(rap_amg *amg, const rap_solve_options *options, const rap_vector *b,
                        rap_vector *x, rap_outcome *outcome)
{
    const double start = rap_seconds(amg->ctx);
    RAP_TRY(prepare_system(amg, options->krylov));
    const rap_view a = amg->system.a;
    const rap_strided solution =
        options->use_initial_guess ? rap_dense_fetch(x) : rap_dense_strided(x);
    RAP_TRY(rap_solve_system(&amg->system, options, rap_vec_for(a, rap_dense_fetch(b).values),
                             rap_vec_for(a, solution.values), outcome));
    rap_dense_publish(x);
    outcome->report.advice = rap_advise(amg, outcome);
    outcome->report.seconds = rap_seconds(amg->ctx) - start;
    return RAP_SUCCESS;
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

rap_status rap_amg_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                         const rap_solve_options *options, rap_solve_report *report)
{
    RAP_TRY(rap_check_current(amg));
    rap_context *ctx = amg->ctx;
    const rap_view a = amg->levels[0].a;
    rap_solve_options o;
    rap_outcome outcome;
    RAP_TRY(rap_check_vector(ctx, "the right side", b, a.rows, a.value_type));
    RAP_TRY(rap_check_vector(ctx, "x", x, a.rows, a.value_type));
    RAP_TRY(rap_check_distinct("x", x, "the right side", b));
    RAP_TRY(rap_check_outside_matrix(amg, "x", x));
    RAP_TRY(rap_read_solve_options(ctx, options, a, &o));
    if (report)
        RAP_TRY(rap_check_struct(ctx, "report", report));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_solve(rows=%" PRId64 ", krylov=%d, tolerance=%g)", a.rows,
            (int)o.krylov, o.tolerance);
    RAP_TRY(rap_finish(ctx, solve(amg, &o, b, x, &outcome)));
    rap_policy_note_solve(&amg->policy, outcome.report.iterations);
    if (report)
        RAP_TRY(rap_write_struct(ctx, "report", &outcome.report, sizeof outcome.report, report));
    return rap_finish(ctx, verdict(ctx, &o, &outcome.report));
}
