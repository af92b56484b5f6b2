#include "amg/multigrid.h"

#include "amg/cycle/blind_spot.h"
#include "amg/cycle/cycles.h"
#include "amg/defaults.h"
#include "amg/report/advice.h"
#include "amg/report/report.h"
#include "amg/reuse/planner.h"
#include "amg/scale/scaling.h"
#include "amg/setup.h"
#include "amg/update.h"

#include <rapamg/names.h>

#include <math.h>

/* What a form applies. */
typedef struct counted_cycle {
    const rap_amg_cycle *cycle;
    rap_planner *planner;
} counted_cycle;

typedef struct multigrid {
    rap_hierarchy h;
    rap_cycles cycles;
    counted_cycle counted[2][2]; /* as those are kept */

    rap_planner planner;
    uint64_t probed_version; /* see assess */
} multigrid;

static void release_levels(multigrid *m)
{
    rap_forget_values(&m->planner);
    rap_release_cycles(&m->cycles);
    rap_release_levels(&m->h);
}

/* The first cycle could wait until it is needed, but rap_amg_apply is to allocate nothing, and the
 * report after a setup is to be complete. */
static rap_status set_up(multigrid *m, rap_status (*make_levels)(rap_hierarchy *),
                         const rap_amg_cycle **cycle)
{
    rap_distrust(m->h.ctx);
    RAP_TRY(rap_agree(m->h.ctx, make_levels(&m->h)));
    return rap_agree(m->h.ctx, rap_get_cycle(&m->h, &m->cycles, false, 0, cycle));
}

/* The old levels go first, so that a rebuild needs no more memory than a setup. */
static rap_status build(multigrid *m, const rap_amg_cycle **cycle)
{
    rap_hierarchy *h = &m->h;
    bool is_refined = false;
    release_levels(m);
    RAP_TRY(set_up(m, rap_set_up_levels, cycle));
    if (rap_refines_scales(h))
        RAP_TRY(rap_refine_scales(
            &h->levels->a, (rap_rough_solver){rap_solve_roughly, *cycle, (*cycle)->levels->spare},
            h->import.scales, &is_refined));
    if (!is_refined)
        return RAP_SUCCESS;
    rap_release_cycles(&m->cycles);
    return set_up(m, rap_set_up_for_new_scales, cycle);
}

/* Takes the status of a candidate's build. One that breaks down on these values has lost, and
 * leaves the trial all zeros. */
static rap_status try_candidate(multigrid *m, rap_status built, const rap_amg_cycle *cycle,
                                rap_trial *trial)
{
    rap_context *ctx = m->h.ctx;
    if (built == RAP_ERROR_ZERO_DIAGONAL || built == RAP_ERROR_NOT_FINITE) {
        (void)rap_conclude(ctx, built);
        return RAP_SUCCESS;
    }
    RAP_TRY(built);
    (void)rap_is_hermitian(&m->h);
    RAP_TRY(rap_run_trial(cycle, trial));
    rap_log(ctx, RAP_LOG_INFO, "in its trial, %s gains %.2f digits an iteration, for %.3g of work",
            rap_method_of(&m->h)->name, trial->digits, trial->work);
    return RAP_SUCCESS;
}

/* Leaves stops_early set only if the levels that it gives pass their trial. */
static rap_status try_stopping_early(multigrid *m)
{
    const rap_amg_cycle *cycle = NULL;
    rap_trial trial = {0};
    m->h.stops_early = true;
    const rap_status built = build(m, &cycle);
    RAP_TRY(try_candidate(m, built, cycle, &trial));
    m->h.stops_early = trial.digits > 0 && rap_passes_trial(&m->h, trial);
    return RAP_SUCCESS;
}

/* Only one candidate has levels at a time, so the winner may have to be built again. */
static rap_status build_best(multigrid *m)
{
    rap_hierarchy *h = &m->h;
    const rap_amg_cycle *cycle = NULL;
    rap_trial of_first = {0};
    rap_trial of_rival = {0};
    rap_status built = build(m, &cycle);
    const rap_candidates candidates = {h->options.method, h->rival};
    h->rival = RAP_METHOD_AUTO;
    if (candidates.rival == RAP_METHOD_AUTO)
        return built;
    RAP_TRY(try_candidate(m, built, cycle, &of_first));
    if (rap_passes_trial(h, of_first))
        return RAP_SUCCESS;
    rap_switch_method(h, candidates.rival);
    built = build(m, &cycle);
    RAP_TRY(try_candidate(m, built, cycle, &of_rival));
    const bool tries_again =
        built == RAP_SUCCESS && !rap_passes_trial(h, of_rival) && rap_may_stop_early(h);
    if (tries_again)
        RAP_TRY(try_stopping_early(m));
    if (h->stops_early)
        return RAP_SUCCESS;
    if (rap_wins_trial(of_rival, of_first))
        return tries_again ? build(m, &cycle) : RAP_SUCCESS;
    h->loser = candidates.rival;
    rap_switch_method(h, candidates.first);
    return build(m, &cycle);
}

static rap_status rebuild(multigrid *m)
{
    rap_status status = build_best(m);
    rap_end_phase(&m->h.watch, RAP_PHASE_SMOOTHER);
    if (status == RAP_SUCCESS)
        status = rap_agree(m->h.ctx, rap_note_build(&m->planner));
    if (status != RAP_SUCCESS)
        release_levels(m);
    return status;
}

static rap_status update_values(multigrid *m, rap_update_plan plan)
{
    RAP_TRY(rap_start_new_values(&m->planner, plan));
    RAP_TRY(rap_trust(m->h.ctx, RAP_SUCCESS));
    return rap_agree(m->h.ctx, rap_update_levels(&m->h, plan.depth, plan.totals));
}

static rap_status update_finest(multigrid *m, rap_finest_totals totals)
{
    rap_log(m->h.ctx, RAP_LOG_INFO, "the values have changed little, so the coarse levels lag");
    RAP_TRY(rap_trust(m->h.ctx, RAP_SUCCESS));
    return rap_agree(m->h.ctx, rap_update_finest(&m->h, totals));
}

/* Sets *fits if the levels' pattern has all of the matrix's entries. A fixed depth needs that. */
static rap_status fit_pattern(rap_hierarchy *h, rap_reuse asked, bool *fits)
{
    h->import.takes_subset = false;
    *fits = !rap_on_any_rank(h->ctx, !rap_same_pattern(h->a->id, h->pattern));
    if (*fits)
        return RAP_SUCCESS;
    RAP_TRY(rap_agree(h->ctx, rap_plan_subset(&h->levels->a, h->a, &h->import)));
    *fits = h->import.takes_subset;
    if (*fits || asked == RAP_REUSE_AUTO)
        return RAP_SUCCESS;
    return rap_agree(h->ctx, rap_check_pattern("the matrix", h->a, h->pattern));
}

static rap_status carry_out(multigrid *m, rap_update_plan plan)
{
    if (plan.levels == RAP_NO_LEVEL)
        return RAP_SUCCESS;
    if (plan.depth == RAP_REUSE_REBUILD)
        return rebuild(m);
    return plan.levels == RAP_FINEST_LEVEL ? update_finest(m, plan.totals) : update_values(m, plan);
}

static rap_status make_current(multigrid *m, rap_reuse asked)
{
    rap_hierarchy *h = &m->h;
    bool fits = false;
    if (asked != RAP_REUSE_REBUILD && h->count > 0)
        RAP_TRY(fit_pattern(h, asked, &fits));
    const rap_update_plan plan =
        fits ? rap_plan_update(&m->planner, asked)
             : (rap_update_plan){.depth = RAP_REUSE_REBUILD, .levels = RAP_ALL_LEVELS};
    RAP_TRY(h->ctx->ranks.failure);
    if (plan.depth != asked)
        rap_log(h->ctx, RAP_LOG_INFO, "the update's depth is %s", rap_reuse_name((int)plan.depth));
    RAP_TRY(carry_out(m, plan));
    rap_note_update(&m->planner, plan);
    return RAP_SUCCESS;
}

/* If the values have chosen a method without a weights update, asking for one changes the method.
 */
static rap_status update(void *self, const rap_matrix *a, rap_reuse reuse)
{
    multigrid *m = self;
    rap_hierarchy *h = &m->h;
    const bool lacks_weights =
        reuse == RAP_REUSE_WEIGHTS && !rap_method_of(h)->takes_weights_update;
    if (lacks_weights && h->other_options.method == RAP_METHOD_AUTO)
        return RAP_FAIL(
            h->ctx, RAP_ERROR_UNSUPPORTED,
            "%s has no weights update; use galerkin, rebuild or auto, or the aggregation method",
            rap_method_of(h)->name);
    if (rap_holds_arrays_of(h, a->csr))
        return RAP_FAIL(
            h->ctx, RAP_ERROR_INVALID_ARGUMENT,
            "A is one of the hierarchy's own matrices, which an update overwrites; give a copy");
    if (lacks_weights) {
        RAP_TRY(rap_agree(h->ctx, RAP_SUCCESS));
        rap_switch_method(h, RAP_METHOD_AGGREGATION);
    }
    h->a = a;
    h->watch = rap_start_stopwatch(h->ctx);
    const rap_status status = make_current(m, lacks_weights ? RAP_REUSE_REBUILD : reuse);
    if (status != RAP_SUCCESS)
        rap_note_failed_update(&m->planner);
    return status;
}

static rap_status follow(void *self)
{
    multigrid *m = self;
    const uint64_t before = m->h.made_for.finest_smoother;
    RAP_TRY(rap_follow_finest(&m->h));
    if (before != m->h.version)
        rap_note_drift(&m->planner);
    return RAP_SUCCESS;
}

static void apply(const void *self, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const counted_cycle *counted = self;
    rap_note_cycles(counted->planner, rap_column_count(r));
    rap_apply_cycle(counted->cycle, r, z, dot);
}

static bool keeps_symmetry(const rap_hierarchy *h)
{
    return !rap_has_any_own_r(h) && h->options.cycle != RAP_CYCLE_F &&
           h->levels->smoother.method->is_symmetric;
}

static void solve_fixed_rows(const void *self, rap_vec r, rap_vec z)
{
    const counted_cycle *counted = self;
    rap_solve_fixed_rows(&counted->cycle->h->levels->a, r, z);
}

/* A finest level that is scaled cannot stand for the caller's matrix. */
static void offer_matrix(const multigrid *m, rap_preconditioner_form *form)
{
    const rap_operator *finest = &m->h.levels->a;
    if (rap_is_scaled(&m->h.import))
        return;
    if (form->op != RAP_OP_NONE) {
        form->a = &m->cycles.transposes.levels->a.result;
        return;
    }
    form->a = &finest->matrix;
    form->rows = (rap_row_facts){.diagonal = rap_own_positions(finest),
                                 .sizes = rap_plain_row_sizes(finest)};
    if (rap_knows_symmetry(&m->h) && m->h.symmetry == RAP_HERMITIAN_IN_FREE_ROWS &&
        keeps_symmetry(&m->h))
        form->solve_fixed_rows = solve_fixed_rows;
}

static rap_status prepare(void *self, rap_op op, int width, rap_preconditioner_form *form)
{
    multigrid *m = self;
    const rap_amg_cycle *cycle = NULL;
    *form = (rap_preconditioner_form){0};
    RAP_TRY(rap_get_cycle(&m->h, &m->cycles, op != RAP_OP_NONE, width, &cycle));
    if (!cycle)
        return RAP_SUCCESS;
    counted_cycle *counted = &m->counted[op != RAP_OP_NONE][width > 0];
    *counted = (counted_cycle){cycle, &m->planner};
    *form = (rap_preconditioner_form){.apply = apply,
                                      .self = counted,
                                      .shape = cycle->levels->spare,
                                      .op = op == RAP_OP_NONE ? op : m->cycles.transposes.op,
                                      .version = m->h.version};
    offer_matrix(m, form);
    return RAP_SUCCESS;
}

static bool is_hermitian(void *self)
{
    rap_hierarchy *h = &((multigrid *)self)->h;
    return keeps_symmetry(h) && rap_is_hermitian(h);
}

/* Rounding is probed once for each update, and so is a blind spot. Where a rebuild has left
 * none, an update that changes the contrasts by much has new_contrast for that. */
static rap_status assess(void *self, bool may_probe, rap_accuracy *accuracy)
{
    multigrid *m = self;
    rap_hierarchy *h = &m->h;
    if (may_probe && m->probed_version != h->made_for.coarse_levels) {
        const rap_amg_cycle *cycle = NULL;
        RAP_TRY(rap_get_cycle(h, &m->cycles, false, 0, &cycle));
        double blind_spot = m->planner.blind_spot;
        if (blind_spot == 0 || (blind_spot > 1 && isfinite(blind_spot)))
            RAP_TRY(rap_find_blind_spot(cycle, &blind_spot));
        rap_note_blind_spot(&m->planner, blind_spot);
        h->is_unresolved |= rap_is_ruled_by_rounding(cycle);
        m->probed_version = h->made_for.coarse_levels;
    }
    *accuracy = (rap_accuracy){.condition = rap_condition(h),
                               .blind_spot = fmax(1, m->planner.blind_spot),
                               .new_contrast = m->planner.new_contrast,
                               .is_unresolved = h->is_unresolved};
    return RAP_SUCCESS;
}

static void record(void *self, rap_solve_record solve)
{
    rap_note_solve(&((multigrid *)self)->planner, solve);
}

static const char *advise(const void *self, rap_krylov krylov)
{
    const multigrid *m = self;
    const bool is_nonsymmetric = rap_knows_symmetry(&m->h) && m->h.symmetry == RAP_NONSYMMETRIC;
    if (is_nonsymmetric && krylov == RAP_KRYLOV_CG)
        return "the matrix is not symmetric: use GMRES";
    if (m->planner.updated_version != m->h.version)
        return "the values have changed since the last update: update the hierarchy";
    if (m->planner.last_depth != RAP_REUSE_REBUILD && !m->planner.was_slow_when_built)
        return "rebuild the hierarchy, or let updates choose their depth";
    return rap_advise_on_levels(&m->h);
}

static void report(void *self, rap_amg_report *whole, int number, rap_level_report *level)
{
    multigrid *m = self;
    *whole = rap_report_hierarchy(&m->h);
    whole->reuse = m->planner.last_depth;
    whole->coarse_lag = m->planner.lag.steps;
    whole->bytes +=
        (int64_t)sizeof *m + m->planner.drift_arena.bytes + rap_cycles_bytes(&m->cycles);
    if (level)
        *level = rap_report_level(&m->h, number);
}

static void destroy(void *self)
{
    multigrid *m = self;
    rap_forget_values(&m->planner);
    rap_release_cycles(&m->cycles);
    rap_release_hierarchy(&m->h);
    rap_delete(m->h.ctx, m, sizeof *m);
}

rap_status rap_make_multigrid(const rap_matrix *a, const rap_amg_options *options,
                              const rap_amg_options *other_options, rap_shared_buffer *shared,
                              rap_preconditioner *m)
{
    static const rap_preconditioner_calls calls = {.update = update,
                                                   .follow = follow,
                                                   .prepare = prepare,
                                                   .is_hermitian = is_hermitian,
                                                   .assess = assess,
                                                   .record = record,
                                                   .advise = advise,
                                                   .report = report,
                                                   .destroy = destroy};
    multigrid *made = rap_new(a->ctx, sizeof *made);
    *m = (rap_preconditioner){&calls, made};
    if (!made)
        return RAP_ERROR_OUT_OF_MEMORY;
    made->planner = rap_start_planner(&made->h, a->ctx);
    return rap_start_hierarchy(&made->h, a, options, other_options, shared);
}
