/* The public solves: Krylov methods with the cycle as preconditioner. */
#include "core/dense.h"
#include "solver/advice.h"
#include "solver/prepare.h"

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

/* Without a tolerance, the caller wants a fixed number of iterations. */
static bool blames_preconditioner(const rap_solve_options *options, const rap_outcome *outcome)
{
    const rap_stop stop = outcome->report.stop;
    return stop != RAP_STOP_CONVERGED && stop != RAP_STOP_MONITOR &&
           stop != RAP_STOP_INCONSISTENT && !outcome->is_at_rounding &&
           options->tolerance + options->absolute_tolerance > 0;
}

typedef struct solve_call {
    rap_amg *amg;
    rap_in_and_out operands;
    rap_solve_options options;
    rap_solve_report *reports; /* the caller's; may be NULL */
    rap_solver_parts parts;
    double clock; /* at the end of the latest group */
    /* The first column that has not converged, and its outcome. */
    int64_t failed_column;
    rap_outcome failure;
} solve_call;

static rap_status verdict(const solve_call *call)
{
    const rap_solve_report *report = &call->failure.report;
    if (report->stop == RAP_STOP_CONVERGED)
        return RAP_SUCCESS;
    char where[sizeof " in column -9223372036854775808 (counting from 0)"] = "";
    char scaled[sizeof " (scaled by the diagonal, -1.000e+000)"] = "";
    if (call->operands.input->array.cols > 1)
        (void)snprintf(where, sizeof where, " in column %" PRId64 " (counting from 0)",
                       call->failed_column);
    if (call->failure.has_error_left)
        (void)snprintf(scaled, sizeof scaled, " (but an error near %.1e)", report->estimated_error);
    else if (call->options.norm == RAP_NORM_SCALED || report->residual <= call->options.tolerance)
        (void)snprintf(scaled, sizeof scaled, " (scaled by the diagonal, %.3e)",
                       report->scaled_residual);
    return RAP_FAIL(
        call->amg->ctx,
        report->stop == RAP_STOP_INDEFINITE ? RAP_ERROR_INDEFINITE : RAP_ERROR_NOT_CONVERGED,
        "not converged%s: %s, with a true residual of %.3e%s after %" PRId64
        " iterations of %s%s%s",
        where, rap_stop_string(report->stop), report->residual, scaled, report->iterations,
        rap_krylov_name(report->krylov), *report->advice ? "; " : "", report->advice);
}

static rap_status take_outcome(solve_call *call, int64_t column, rap_outcome *outcome)
{
    rap_amg *amg = call->amg;
    outcome->report.advice = rap_advise(amg, call->parts.accuracy, outcome);
    const rap_solve_record record = {.iterations = outcome->report.iterations,
                                     .reduction = outcome->reduction,
                                     .has_failed = blames_preconditioner(&call->options, outcome)};
    if (!outcome->hides_rate)
        amg->m.calls->record(amg->m.self, record);
    if (call->failure.report.stop == RAP_STOP_CONVERGED) {
        call->failed_column = column;
        call->failure = *outcome;
    }
    if (!call->reports)
        return RAP_SUCCESS;
    const size_t size = call->reports->struct_size;
    size_t *report = (void *)((char *)call->reports + (size_t)column * size);
    *report = size;
    return rap_write_struct(amg->ctx, "report", &outcome->report, sizeof outcome->report, report);
}

static rap_status solve_group(solve_call *call, rap_column_group group)
{
    rap_amg *amg = call->amg;
    rap_outcome outcomes[RAP_WIDE_MULTIVECTOR] = {0};
    RAP_TRY(rap_agree(amg->ctx,
                      rap_solve_group(&amg->solver, group.count > 1 ? &amg->multi_solver : NULL,
                                      &call->options, group, outcomes)));
    if (group.first + group.count == group.b.cols)
        rap_dense_publish(call->operands.output);
    const double start = call->clock;
    call->clock = rap_seconds(amg->ctx);
    for (int col = 0; col < group.count; col++) {
        outcomes[col].report.seconds = call->clock - start;
        RAP_TRY(take_outcome(call, group.first + col, &outcomes[col]));
    }
    return RAP_SUCCESS;
}

static rap_status solve(solve_call *call)
{
    rap_context *ctx = call->amg->ctx;
    const rap_dense *x = call->operands.output;
    call->clock = rap_seconds(ctx);
    rap_column_group group = {.b = rap_dense_fetch(call->operands.input),
                              .x = call->options.use_initial_guess ? rap_dense_fetch(x)
                                                                   : rap_dense_strided(x)};
    RAP_TRY(rap_prepare_solvers(call->amg, &call->options, group.b.cols, &call->parts));
    group.copies_b = call->parts.forms.is_conjugated ||
                     (!call->operands.are_vectors && rap_on_any_rank(ctx, group.b.row_stride > 1));
    group.history = rap_prepare_history(call->amg, &call->options);
    while (rap_next_group(&call->parts.forms, &group))
        RAP_TRY(solve_group(call, group));
    return verdict(call);
}

static rap_status check_call(solve_call *call, const rap_solve_options *given)
{
    rap_context *ctx = call->amg->ctx;
    RAP_TRY(rap_check_operands(call->amg, call->operands));
    const rap_dist_matrix a = rap_dist_of(call->amg->a);
    const rap_solve_options *o = &call->options;
    RAP_TRY(rap_read_solve_options(ctx, given, &a, &call->options, &call->amg->solver));
    const rap_footprint matrix = rap_matrix_footprint("the options' matrix", o->matrix);
    RAP_TRY(rap_check_outside(ctx, rap_dense_region("x", call->operands.output), &matrix, 1));
    if (call->reports && call->operands.input->array.cols > 0)
        RAP_TRY(rap_check_struct(ctx, "report", call->reports));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_solve(rows=%" PRId64 ", krylov=%d, tolerance=%g)",
            a.csr.rows, (int)o->krylov, o->tolerance);
    return RAP_SUCCESS;
}

static rap_status check_and_solve(rap_amg *amg, rap_in_and_out operands,
                                  const rap_solve_options *options, rap_solve_report *reports)
{
    if (!amg)
        return RAP_ERROR_NULL_HANDLE;
    solve_call call = {
        .amg = amg, .operands = operands, .reports = reports, .parts.arena.ctx = amg->ctx};
    rap_status status = rap_trust(amg->ctx, check_call(&call, options));
    if (status == RAP_SUCCESS)
        status = solve(&call);
    rap_release_all(&call.parts.arena);
    return rap_conclude(amg->ctx, status);
}

rap_status rap_amg_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                         const rap_solve_options *options, rap_solve_report *report)
{
    return check_and_solve(amg, (rap_in_and_out){"the right side", "x", b, x, true}, options,
                           report);
}

rap_status rap_amg_solve_many(rap_amg *amg, const rap_dense *b, rap_dense *x,
                              const rap_solve_options *options, rap_solve_report *reports)
{
    return check_and_solve(amg, (rap_in_and_out){"b", "x", b, x, false}, options, reports);
}
