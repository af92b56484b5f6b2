/* The handle's life: setup, updates, and what the caller tells it and asks of it. */
#include "amg/options.h"
#include "coupled/choice.h"
#include "coupled/coupled.h"
#include "solver/handle.h"

#include <rapamg/names.h>

#include <math.h>

rap_status rap_check_current(const rap_amg *amg)
{
    if (!amg)
        return RAP_ERROR_NULL_HANDLE;
    if (amg->is_current)
        return RAP_SUCCESS;
    return RAP_FAIL(amg->ctx, RAP_ERROR_STAGE_ORDER,
                    "the last update failed; the hierarchy cannot be used until one succeeds");
}

static rap_amg_report report_of(const rap_amg *amg)
{
    rap_amg_report report;
    amg->m.calls->report(amg->m.self, &report, 0, NULL);
    return report;
}

static void forget_solutions(rap_amg *amg)
{
    for (size_t k = 0; k < RAP_COUNT(amg->histories); k++)
        rap_history_reset(amg->ctx, &amg->histories[k]);
}

static rap_status make_current(rap_amg *amg, const rap_matrix *a, rap_reuse reuse)
{
    if (a->id.rows != amg->pattern.rows)
        rap_workspace_reset(amg->ctx, &amg->solver.workspace);
    amg->a = a;
    amg->pattern = a->id;
    const rap_status status = amg->m.calls->update(amg->m.self, a, reuse);
    rap_workspace_borrow(&amg->solver.workspace, (rap_loan){amg->shared.start, amg->shared.bytes});
    RAP_TRY(status);
    if (report_of(amg).reuse == RAP_REUSE_REBUILD)
        rap_workspace_reset(amg->ctx, &amg->multi_solver.workspace);
    amg->is_current = true;
    return RAP_SUCCESS;
}

/* The caller destroys *amg also after a failure. */
static rap_status create(rap_context *ctx, const rap_matrix *a, const rap_amg_options *given,
                         rap_amg **amg)
{
    rap_amg_options options;
    RAP_TRY(rap_check_square(ctx, a));
    RAP_TRY(rap_choose_method(a, given, &options));
    rap_amg *made = *amg = rap_new(ctx, sizeof *made);
    if (!made)
        return RAP_ERROR_OUT_OF_MEMORY;
    made->ctx = made->shared.arena.ctx = ctx;
    made->solver = made->multi_solver = rap_empty_solver(ctx);
    forget_solutions(made);
    RAP_TRY(rap_is_coupled(options.method) ? rap_make_coupled(a, &options, &made->shared, &made->m)
                                           : rap_make_amg(a, given, &made->shared, &made->m));
    const rap_status status = rap_agree(ctx, make_current(made, a, RAP_REUSE_REBUILD));
    if (status == RAP_ERROR_ZERO_DIAGONAL && !rap_is_coupled(options.method))
        rap_amend_message(ctx, "", "; if such rows are constraints, use the method schur");
    return status;
}

rap_status rap_amg_setup(rap_context *ctx, const rap_matrix *a, const rap_amg_options *options,
                         rap_amg **amg)
{
    if (amg)
        *amg = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    if (!amg)
        return rap_conclude(ctx, rap_check_pointer(ctx, "amg", amg));
    rap_amg *made = NULL;
    const rap_status status = rap_conclude(ctx, create(ctx, a, options, &made));
    if (status == RAP_SUCCESS)
        *amg = made;
    else
        rap_amg_destroy(made);
    return status;
}

void rap_amg_destroy(rap_amg *amg)
{
    if (!amg)
        return;
    if (amg->m.self)
        amg->m.calls->destroy(amg->m.self);
    rap_workspace_reset(amg->ctx, &amg->solver.workspace);
    rap_workspace_reset(amg->ctx, &amg->multi_solver.workspace);
    forget_solutions(amg);
    rap_release_all(&amg->shared.arena);
    rap_delete(amg->ctx, amg, sizeof *amg);
}

static rap_status update(rap_amg *amg, const rap_matrix *a, rap_reuse reuse)
{
    rap_context *ctx = amg->ctx;
    const rap_local_csr types = {.value_type = amg->pattern.value_type,
                                 .index_type = amg->pattern.index_type};
    amg->is_current = false;
    RAP_TRY(rap_check_handle(ctx, "A", a));
    RAP_TRY(rap_check_enum(ctx, "reuse", (int)reuse, RAP_REUSE_AUTO));
    RAP_TRY(rap_check_types(ctx, "A", a->csr, types));
    RAP_TRY(rap_check_square(ctx, a));
    RAP_TRY(rap_check_same(ctx, "the depth of the update", reuse));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_update(rows=%" PRId64 ", reuse=%s)", a->csr.rows,
            rap_reuse_name((int)reuse));
    if (amg->has_used_history && rap_on_any_rank(ctx, a->id.rows != amg->pattern.rows))
        forget_solutions(amg);
    return make_current(amg, a, reuse);
}

rap_status rap_amg_update(rap_amg *amg, const rap_matrix *a, rap_reuse reuse)
{
    return amg ? rap_conclude(amg->ctx, update(amg, a, reuse)) : RAP_ERROR_NULL_HANDLE;
}

/* The ranks must keep the same accounts, to choose the same depths. */
static rap_status check_record(const rap_amg *amg, int64_t iterations, double reduction)
{
    RAP_TRY(rap_check_current(amg));
    RAP_TRY(rap_check_size(amg->ctx, "iterations", iterations));
    if (!(reduction >= 0) || isinf(reduction))
        return RAP_FAIL(amg->ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "reduction is %g; it must be finite and not negative", reduction);
    return rap_check_same(amg->ctx, "the iterations that they record", (uint64_t)iterations);
}

/* Norms that the caller has summed can differ between ranks in their last bits. */
rap_status rap_amg_record_reduction(rap_amg *amg, int64_t iterations, double reduction)
{
    if (!amg)
        return RAP_ERROR_NULL_HANDLE;
    const rap_status status = rap_agree(amg->ctx, check_record(amg, iterations, reduction));
    if (status == RAP_SUCCESS) {
        const rap_solve_record solve = {.iterations = iterations,
                                        .reduction = rap_greatest_of_ranks(amg->ctx, reduction)};
        amg->m.calls->record(amg->m.self, solve);
    }
    return rap_conclude(amg->ctx, status);
}

rap_status rap_amg_record_solve(rap_amg *amg, int64_t iterations)
{
    const double usual_reduction = 1e-8;
    return rap_amg_record_reduction(amg, iterations, usual_reduction);
}

rap_status rap_amg_record_failure(rap_amg *amg)
{
    if (!amg)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(rap_conclude(amg->ctx, rap_check_current(amg)));
    amg->m.calls->record(amg->m.self, (rap_solve_record){.has_failed = true});
    return RAP_SUCCESS;
}

rap_status rap_amg_get_report(const rap_amg *amg, rap_amg_report *report)
{
    RAP_TRY(rap_check_current(amg));
    rap_amg_report filled = report_of(amg);
    filled.bytes += (int64_t)sizeof *amg + amg->shared.arena.bytes +
                    amg->solver.workspace.arena.bytes + amg->multi_solver.workspace.arena.bytes +
                    rap_history_bytes(&amg->histories[0]) + rap_history_bytes(&amg->histories[1]);
    return rap_write_struct(amg->ctx, "report", &filled, sizeof filled, report);
}

rap_status rap_amg_get_level(const rap_amg *amg, int32_t level, rap_level_report *report)
{
    RAP_TRY(rap_check_current(amg));
    rap_context *ctx = amg->ctx;
    rap_amg_report whole = report_of(amg);
    rap_level_report filled;
    RAP_TRY(rap_check_range(ctx, "level", level, 0, whole.levels - 1));
    amg->m.calls->report(amg->m.self, &whole, level, &filled);
    if (whole.parts == 0)
        filled.level_in_part = level;
    if (filled.correction_weight != 0 && (!filled.p || !filled.r)) /* they are made on demand */
        return rap_finish(ctx, RAP_ERROR_OUT_OF_MEMORY);
    return rap_finish(ctx, rap_write_struct(ctx, "report", &filled, sizeof filled, report));
}
