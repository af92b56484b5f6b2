/* The handle's life: setup, updates and their failures. */
#include "amg/amg.h"

#include "amg/build.h"
#include "amg/copies.h"
#include "amg/options.h"
#include "amg/reuse/work.h"
#include "amg/transfer/kinds.h"
#include "amg/update.h"
#include "core/dense.h"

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

/* The old block goes first, since its contents do not matter. */
static rap_status enlarge_scratch(rap_amg *amg, size_t bytes)
{
    rap_workspace *workspace = &amg->solver.workspace;
    rap_arena larger = {.ctx = amg->ctx};
    rap_release(&amg->arena, workspace->loan.block);
    char *block = rap_allocate(&larger, (int64_t)bytes, 1);
    if (!block)
        rap_workspace_reset(amg->ctx, workspace);
    rap_workspace_borrow(workspace, (rap_loan){block, block ? bytes : 0});
    rap_move_all(&larger, &amg->arena);
    return larger.status;
}

/* An update and a solve never run together, so A * P lies where the Krylov vectors do. */
static rap_status share_scratch(rap_amg *amg)
{
    const rap_loan *loan = &amg->solver.workspace.loan;
    if (!loan->block || amg->h.scratch_bytes > loan->bytes)
        RAP_TRY(enlarge_scratch(amg, amg->h.scratch_bytes));
    rap_lend_scratch(&amg->h, loan->block);
    return RAP_SUCCESS;
}

static rap_status build(rap_amg *amg)
{
    RAP_TRY(rap_build_levels(&amg->h));
    RAP_TRY(share_scratch(amg));
    rap_price_updates(&amg->h, &amg->policy);
    amg->new_contrast = 1;
    return rap_record_build(&amg->h, &amg->built_for);
}

static void release_levels(rap_amg *amg)
{
    rap_release_transposed(&amg->transposed);
    rap_release_borrowed(&amg->multi);
    rap_workspace_reset(amg->ctx, &amg->multi_solver.workspace);
    rap_release_levels(&amg->h);
}

/* The old levels go first, so that a rebuild needs no more memory than a setup. */
static rap_status rebuild(rap_amg *amg)
{
    release_levels(amg);
    if (amg->h.a->id.rows != amg->pattern.rows)
        rap_workspace_reset(amg->ctx, &amg->solver.workspace);
    amg->pattern = amg->h.a->id;
    amg->blind_spot = 0;
    const rap_status status = rap_agree(amg->ctx, build(amg));
    if (status != RAP_SUCCESS)
        rap_release_levels(&amg->h);
    return status;
}

static rap_status update_values(rap_amg *amg, rap_reuse depth, bool is_spent)
{
    amg->p_spoilt = depth == RAP_REUSE_WEIGHTS;
    RAP_TRY(rap_trust(amg->ctx, RAP_SUCCESS));
    RAP_TRY(rap_agree(amg->ctx, rap_update_levels(&amg->h, depth)));
    rap_set_note(amg->h.levels, RAP_NOTE_REBUILD_DUE, is_spent);
    return RAP_SUCCESS;
}

static uint64_t hash_of_all_values(const rap_amg *amg)
{
    const uint64_t own = rap_fold(amg->h.values_hash, amg->ctx->ranks.transport.rank);
    return rap_reduce(amg->ctx, (rap_reduction){.count = own}).count;
}

/* For levels that have the matrix's pattern. */
static rap_reuse choose_depth(const rap_amg *amg, rap_reuse asked, bool is_spent)
{
    if (asked == RAP_REUSE_AUTO && is_spent) {
        rap_log(amg->ctx, RAP_LOG_INFO, "%s", rap_note_string(RAP_NOTE_REBUILD_DUE));
        return RAP_REUSE_REBUILD;
    }
    const rap_reuse depth =
        asked == RAP_REUSE_AUTO ? rap_policy_choose(&amg->policy, hash_of_all_values(amg)) : asked;
    const bool needs_weights =
        amg->p_spoilt || (asked == RAP_REUSE_AUTO && amg->h.method->needs_current_weights);
    return depth == RAP_REUSE_GALERKIN && needs_weights ? RAP_REUSE_WEIGHTS : depth;
}

/* Sets *fits if the levels' pattern has all of the matrix's entries. A fixed depth needs that. */
static rap_status fit_pattern(rap_amg *amg, const rap_matrix *a, rap_reuse asked, bool *fits)
{
    rap_intake *intake = &amg->h.intake;
    intake->takes_subset = false;
    *fits = !rap_on_any_rank(amg->ctx, !rap_same_pattern(a->id, amg->pattern));
    if (*fits)
        return RAP_SUCCESS;
    RAP_TRY(rap_agree(amg->ctx, rap_plan_subset(amg->h.levels, a, intake)));
    *fits = intake->takes_subset;
    if (*fits || asked == RAP_REUSE_AUTO)
        return RAP_SUCCESS;
    return rap_agree(amg->ctx, rap_check_pattern("the matrix", a, amg->pattern));
}

static rap_status make_current(rap_amg *amg, const rap_matrix *a, rap_reuse asked)
{
    rap_reuse depth = RAP_REUSE_REBUILD;
    bool fits = false;
    bool is_spent = false;
    amg->h.a = a;
    amg->h.watch = rap_start_stopwatch(amg->ctx);
    amg->solver_is_current = amg->is_lagging = amg->transposed.is_current = false;
    amg->h.has_skew_coarse_levels = amg->is_probed = false;
    amg->finest_is_current = true;
    if (asked != RAP_REUSE_REBUILD && amg->h.count > 0)
        RAP_TRY(fit_pattern(amg, a, asked, &fits));
    if (fits) {
        rap_fetch_and_refill_finest(&amg->h);
        const rap_misfit misfit = rap_misfit_of(&amg->h, amg->built_for);
        amg->new_contrast = misfit.contrast;
        is_spent = misfit.is_spent;
        depth = choose_depth(amg, asked, is_spent);
        rap_end_phase(&amg->h.watch, RAP_PHASE_SMOOTHER);
    }
    RAP_TRY(amg->ctx->ranks.failure);
    if (depth != asked)
        rap_log(amg->ctx, RAP_LOG_INFO, "the update's depth is %s", rap_reuse_name((int)depth));
    RAP_TRY(depth == RAP_REUSE_REBUILD ? rebuild(amg) : update_values(amg, depth, is_spent));
    rap_policy_note_update(&amg->policy, depth, hash_of_all_values(amg));
    amg->last_depth = depth;
    amg->is_current = true;
    amg->p_spoilt = false;
    return RAP_SUCCESS;
}

static rap_status copy_modes(rap_amg *amg, rap_local_csr like, const rap_dense *given)
{
    rap_context *ctx = amg->ctx;
    const rap_strided from = rap_dense_fetch(given);
    const rap_modes modes = {from.cols,
                             rap_allocate_values(&amg->arena, like, from.rows * from.cols)};
    RAP_TRY(amg->arena.status);
    rap_transfer_values(ctx, like)->copy_modes(&ctx->queue, from.rows, from.values, from.row_stride,
                                               from.col_stride, modes);
    amg->h.given_modes = modes;
    amg->h.given_rows = from.rows;
    /* Times zero, only NaN and infinity leave anything. */
    if (rap_core_values(ctx, like)->sum_of_squares(&ctx->queue, from.rows * from.cols, modes.values,
                                                   (rap_row_weights){0}, 0) != 0)
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE, "the near-nullspace holds NaN or infinity");
    return RAP_SUCCESS;
}

static rap_status set_up(rap_amg *amg, const rap_matrix *a)
{
    rap_amg_options *options = &amg->h.options;
    amg->h.levels = rap_allocate_host(&amg->arena, options->max_levels, sizeof *amg->h.levels);
    RAP_TRY(amg->arena.status);
    if (options->near_nullspace)
        RAP_TRY(copy_modes(amg, a->csr, options->near_nullspace));
    if (options->row_kinds) {
        amg->h.given_rows = a->csr.rows;
        RAP_TRY(rap_copy_kinds(&amg->arena, options->row_kinds, a->csr.rows, &amg->h.given_kinds));
    }
    for (int64_t l = 0; l < options->prolongator_count; l++) {
        const rap_dist_matrix p = rap_fetch_dist(options->prolongators[l]);
        RAP_TRY(rap_copy_dist(&amg->arena, &p, &amg->h.given_p[l]));
    }
    options->near_nullspace = NULL;
    options->prolongators = NULL;
    options->row_kinds = NULL;
    return make_current(amg, a, RAP_REUSE_REBUILD);
}

/* The caller destroys *amg also after a failure. */
static rap_status create(rap_context *ctx, const rap_matrix *a, const rap_amg_options *options,
                         rap_amg **amg)
{
    rap_amg_options o;
    RAP_TRY(rap_check_square(ctx, a));
    RAP_TRY(rap_read_amg_options(ctx, options, a, &o));
    rap_log(ctx, RAP_LOG_TRACE,
            "rap_amg_setup(rows=%" PRId64 ", nnz=%" PRId64
            ", method=%d, smoother=%d, sweeps=%d, cycle=%d)",
            a->csr.rows, a->csr.nnz, (int)o.method, (int)o.smoother, (int)o.sweeps, (int)o.cycle);
    rap_amg *made = *amg = rap_new(ctx, sizeof *made);
    if (!made)
        return RAP_ERROR_OUT_OF_MEMORY;
    made->ctx = made->arena.ctx = made->solver.ctx = made->solver.workspace.arena.ctx = ctx;
    made->multi_solver.ctx = made->multi_solver.workspace.arena.ctx = ctx;
    made->h = (rap_hierarchy){.ctx = ctx,
                              .scale_arena.ctx = ctx,
                              .options = o,
                              .method = rap_transfer_method_of(o.method),
                              .smoother = rap_smoother_method_of(o.smoother)};
    RAP_TRY(rap_read_other_options(ctx, options, a, &o, &made->h.other_options));
    return set_up(made, a);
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
    release_levels(amg);
    rap_workspace_reset(amg->ctx, &amg->solver.workspace);
    rap_release_all(&amg->arena);
    rap_delete(amg->ctx, amg, sizeof *amg);
}

static rap_status check_update(const rap_amg *amg, const rap_matrix *a, rap_reuse reuse)
{
    rap_context *ctx = amg->ctx;
    const rap_local_csr types = {.value_type = amg->pattern.value_type,
                                 .index_type = amg->pattern.index_type};
    RAP_TRY(rap_check_handle(ctx, "A", a));
    RAP_TRY(rap_check_enum(ctx, "reuse", (int)reuse, RAP_REUSE_AUTO));
    RAP_TRY(rap_check_types(ctx, "A", a->csr, types));
    if (reuse == RAP_REUSE_WEIGHTS && !amg->h.method->takes_weights_update &&
        amg->h.other_options.method == RAP_METHOD_AUTO)
        return RAP_FAIL(
            ctx, RAP_ERROR_UNSUPPORTED,
            "%s has no weights update; use galerkin, rebuild or auto, or the aggregation method",
            amg->h.method->name);
    if (rap_holds_arrays_of(&amg->h, a->csr))
        return RAP_FAIL(
            ctx, RAP_ERROR_INVALID_ARGUMENT,
            "A is one of the hierarchy's own matrices, which an update overwrites; give a copy");
    RAP_TRY(rap_check_square(ctx, a));
    return rap_check_same(ctx, "the depth of the update", reuse);
}

static rap_status update(rap_amg *amg, const rap_matrix *a, rap_reuse reuse)
{
    amg->is_current = false;
    RAP_TRY(check_update(amg, a, reuse));
    rap_log(amg->ctx, RAP_LOG_TRACE, "rap_amg_update(rows=%" PRId64 ", reuse=%s)", a->csr.rows,
            rap_reuse_name((int)reuse));
    if (reuse != RAP_REUSE_WEIGHTS || amg->h.method->takes_weights_update)
        return make_current(amg, a, reuse);
    rap_switch_method(&amg->h);
    amg->h.other_options.method = RAP_METHOD_AUTO;
    return make_current(amg, a, RAP_REUSE_REBUILD);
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
    if (status == RAP_SUCCESS)
        rap_policy_note_solve(&amg->policy, iterations, rap_greatest_of_ranks(amg->ctx, reduction));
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
    rap_policy_note_failure(&amg->policy);
    return RAP_SUCCESS;
}
