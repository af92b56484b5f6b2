#include "amg/multigrid.h"

#include "amg/cycle/blind_spot.h"
#include "amg/cycle/cycles.h"
#include "amg/report.h"
#include "amg/reuse/drift.h"
#include "amg/reuse/fit.h"
#include "amg/reuse/lag.h"
#include "amg/reuse/work.h"
#include "amg/setup.h"
#include "amg/update.h"

#include <rapamg/names.h>

#include <math.h>

/* What a form applies. */
typedef struct counted_cycle {
    const rap_amg_cycle *cycle;
    rap_lag_account *account;
} counted_cycle;

typedef struct multigrid {
    rap_hierarchy h;
    rap_cycles cycles;
    counted_cycle counted[2][2]; /* as those are kept */

    rap_reuse last_depth;
    bool has_failed;  /* the last update has */
    bool is_p_spoilt; /* by a `weights` update that failed */
    rap_reuse_policy policy;
    rap_build_record built_for;
    bool needs_rebuild;       /* for the values of the last update */
    uint64_t updated_version; /* that of those values; a solve may have found later ones */

    rap_lag_account lag;
    rap_arena drift_arena;
    rap_drift_record drift;
    bool knows_coarse_values; /* the record has them, and they allow the coarse levels to lag */

    double new_contrast; /* that P does not fit, in the current values; else 1 */
    double blind_spot;   /* see cycle/blind_spot.h; 0 until a solve has needed it */
    uint64_t probed_version;
} multigrid;

/* The first cycle could wait until it is needed, but rap_amg_apply is to allocate nothing, and the
 * report after a setup is to be complete. */
static rap_status build(multigrid *m)
{
    const rap_amg_cycle *cycle = NULL;
    RAP_TRY(rap_set_up_levels(&m->h));
    RAP_TRY(rap_get_cycle(&m->h, &m->cycles, false, 0, &cycle));
    rap_end_phase(&m->h.watch, RAP_PHASE_SMOOTHER);
    rap_price_updates(&m->h, &m->policy);
    m->lag.price = rap_price_coarse_levels(&m->h);
    m->needs_rebuild = false;
    m->new_contrast = 1;
    m->blind_spot = 0;
    return rap_record_build(&m->h, &m->built_for);
}

static void release_drift_record(multigrid *m)
{
    rap_release_all(&m->drift_arena);
    m->drift = (rap_drift_record){0};
    m->knows_coarse_values = false;
}

static void release_levels(multigrid *m)
{
    release_drift_record(m);
    rap_release_cycles(&m->cycles);
    rap_release_levels(&m->h);
}

/* The old levels go first, so that a rebuild needs no more memory than a setup. */
static rap_status rebuild(multigrid *m)
{
    release_levels(m);
    const rap_status status = rap_agree(m->h.ctx, build(m));
    if (status != RAP_SUCCESS)
        release_levels(m);
    return status;
}

/* Whether drift.h can answer for the cycle, as far as earlier values have shown. */
static bool may_lag(const multigrid *m)
{
    const rap_hierarchy *h = &m->h;
    return h->count > 1 && rap_is_scalar(h) && !rap_is_complex(h->pattern.value_type) &&
           h->is_hermitian && m->blind_spot <= 1 && !rap_can_hide_drift(h);
}

/* Before the coarse levels take these values, if the next step might do without new ones. */
static rap_status record_values(multigrid *m, rap_finest_totals totals)
{
    if (!rap_is_short_step(&m->lag) || m->lag.pause > 0 || !may_lag(m))
        return RAP_SUCCESS;
    rap_status status = RAP_SUCCESS;
    if (!m->drift.sums)
        status = rap_allocate_drift_record(&m->drift_arena, &m->h, &m->drift);
    m->knows_coarse_values = status == RAP_SUCCESS && rap_record_values(&m->h, totals, m->drift);
    if (!m->knows_coarse_values) {
        release_drift_record(m);
        rap_lag_note_refusal(&m->lag);
    }
    return status;
}

static rap_status update_values(multigrid *m, rap_reuse depth, bool is_free,
                                rap_finest_totals totals)
{
    m->knows_coarse_values = false;
    if (is_free)
        RAP_TRY(record_values(m, totals));
    m->is_p_spoilt = depth == RAP_REUSE_WEIGHTS;
    RAP_TRY(rap_trust(m->h.ctx, RAP_SUCCESS));
    RAP_TRY(rap_agree(m->h.ctx, rap_update_levels(&m->h, depth, totals)));
    rap_set_note(m->h.levels, RAP_NOTE_REBUILD_DUE, m->needs_rebuild);
    m->knows_coarse_values = m->knows_coarse_values && rap_is_hermitian(&m->h);
    return RAP_SUCCESS;
}

/* P fits the values that the coarse levels have, and so these, which are near them. */
static rap_status update_finest(multigrid *m, rap_finest_totals totals)
{
    rap_log(m->h.ctx, RAP_LOG_INFO, "the values have changed little, so the coarse levels lag");
    m->new_contrast = 1;
    RAP_TRY(rap_trust(m->h.ctx, RAP_SUCCESS));
    return rap_agree(m->h.ctx, rap_update_finest(&m->h, totals));
}

static uint64_t hash_of_all_values(const rap_hierarchy *h)
{
    const uint64_t own = rap_fold(h->values_hash, h->ctx->ranks.transport.rank);
    return rap_reduce(h->ctx, (rap_reduction){.count = own}).count;
}

/* For levels that have the matrix's pattern. */
static rap_reuse choose_depth(const multigrid *m, rap_reuse asked, uint64_t values)
{
    const bool is_free = asked == RAP_REUSE_AUTO;
    const rap_reuse depth = is_free ? rap_policy_choose(&m->policy, values) : asked;
    const bool needs_weights =
        m->is_p_spoilt || (is_free && rap_method_of(&m->h)->needs_current_weights);
    return depth == RAP_REUSE_GALERKIN && needs_weights ? RAP_REUSE_WEIGHTS : depth;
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

/* What the finest level held before an update. */
typedef struct finest_values {
    rap_local_csr arrays;
    uint64_t hash;
} finest_values;

static finest_values finest_values_of(const rap_hierarchy *h)
{
    return (finest_values){h->levels->a.matrix.csr, h->values_hash};
}

/* Whether the finest level has what the last update gave it. Cycles point into its arrays, so those
 * must be the same too. */
static bool is_unchanged(const multigrid *m, finest_values before)
{
    const finest_values now = finest_values_of(&m->h);
    const bool is_same = now.hash == before.hash && now.arrays.values == before.arrays.values &&
                         now.arrays.columns == before.arrays.columns &&
                         now.arrays.offsets == before.arrays.offsets;
    return !m->has_failed && m->updated_version == m->h.version &&
           !rap_on_any_rank(m->h.ctx, !is_same);
}

typedef enum levels_to_update { NO_LEVEL, FINEST_LEVEL, ALL_LEVELS } levels_to_update;

typedef struct update_plan {
    rap_reuse depth;
    levels_to_update levels;
    /* Unless it is a rebuild: */
    rap_finest_totals totals;
    uint64_t values; /* a hash of all ranks' */
} update_plan;

/* For AUTO, once the accounts have chosen the depth. */
static levels_to_update choose_levels(multigrid *m, const update_plan *plan, finest_values before)
{
    if (plan->depth == RAP_REUSE_REBUILD)
        return ALL_LEVELS;
    if (plan->depth <= m->last_depth && is_unchanged(m, before)) {
        const bool has_outgrown_lag = m->lag.cycles > 0 && !rap_lag_pays(&m->lag);
        return rap_is_lagging(&m->h) && has_outgrown_lag ? ALL_LEVELS : NO_LEVEL;
    }
    if (plan->depth != RAP_REUSE_GALERKIN || m->has_failed || !m->knows_coarse_values ||
        !rap_lag_pays(&m->lag) || !may_lag(m))
        return ALL_LEVELS;
    if (rap_is_drift_small(&m->h, plan->totals, m->drift))
        return FINEST_LEVEL;
    rap_lag_note_refusal(&m->lag);
    return ALL_LEVELS;
}

/* For levels that have the matrix's pattern. The finest takes its values on the way. */
static update_plan plan_update(multigrid *m, rap_reuse asked)
{
    rap_hierarchy *h = &m->h;
    const finest_values before = finest_values_of(h);
    update_plan plan = {.levels = ALL_LEVELS, .totals = rap_take_finest(h)};
    if (!plan.totals.sums)
        plan.totals.sums = rap_sum_finest_rows(h);
    plan.values = hash_of_all_values(h);
    plan.depth = choose_depth(m, asked, plan.values);
    if (asked == RAP_REUSE_AUTO && !m->needs_rebuild)
        plan.levels = choose_levels(m, &plan, before);
    if (plan.levels != ALL_LEVELS)
        return plan;
    const rap_misfit misfit = rap_misfit_of(h, m->built_for, plan.totals.sums);
    m->new_contrast = misfit.contrast;
    m->needs_rebuild = misfit.needs_rebuild;
    if (asked == RAP_REUSE_AUTO && misfit.needs_rebuild) {
        rap_log(h->ctx, RAP_LOG_INFO, "%s", rap_note_string(RAP_NOTE_REBUILD_DUE));
        plan.depth = RAP_REUSE_REBUILD;
    }
    return plan;
}

static rap_status carry_out(multigrid *m, update_plan plan, bool is_free)
{
    if (plan.levels == NO_LEVEL)
        return RAP_SUCCESS;
    if (plan.depth == RAP_REUSE_REBUILD) {
        RAP_TRY(rebuild(m));
        plan.values = hash_of_all_values(&m->h);
    } else if (plan.levels == FINEST_LEVEL) {
        RAP_TRY(update_finest(m, plan.totals));
    } else {
        RAP_TRY(update_values(m, plan.depth, is_free, plan.totals));
    }
    rap_policy_note_update(&m->policy, plan.depth, plan.values);
    rap_lag_note_update(&m->lag, plan.levels == FINEST_LEVEL);
    m->updated_version = m->h.version;
    return RAP_SUCCESS;
}

static rap_status make_current(multigrid *m, rap_reuse asked)
{
    rap_hierarchy *h = &m->h;
    bool fits = false;
    if (asked != RAP_REUSE_REBUILD && h->count > 0)
        RAP_TRY(fit_pattern(h, asked, &fits));
    const update_plan plan = fits ? plan_update(m, asked)
                                  : (update_plan){.depth = RAP_REUSE_REBUILD, .levels = ALL_LEVELS};
    RAP_TRY(h->ctx->ranks.failure);
    if (plan.depth != asked)
        rap_log(h->ctx, RAP_LOG_INFO, "the update's depth is %s", rap_reuse_name((int)plan.depth));
    RAP_TRY(carry_out(m, plan, asked == RAP_REUSE_AUTO));
    m->last_depth = plan.depth;
    m->is_p_spoilt = false;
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
        rap_switch_method(h);
        h->other_options.method = RAP_METHOD_AUTO;
    }
    h->a = a;
    h->watch = rap_start_stopwatch(h->ctx);
    const rap_status status = make_current(m, lacks_weights ? RAP_REUSE_REBUILD : reuse);
    m->has_failed = status != RAP_SUCCESS;
    return status;
}

static rap_status follow(void *self)
{
    multigrid *m = self;
    const uint64_t before = m->h.made_for.finest_smoother;
    RAP_TRY(rap_follow_finest(&m->h));
    if (before != m->h.version)
        m->new_contrast = rap_contrast_beyond(&m->h, m->built_for);
    return RAP_SUCCESS;
}

static void apply(const void *self, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const counted_cycle *counted = self;
    counted->account->cycles += rap_column_count(r);
    rap_apply_cycle(counted->cycle, r, z, dot);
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
    *counted = (counted_cycle){cycle, &m->lag};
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
    return !rap_has_any_own_r(h) && h->options.cycle != RAP_CYCLE_F &&
           h->levels->smoother.method->is_symmetric && rap_is_hermitian(h);
}

/* Rounding is probed once for each update, and the blind spot once for each rebuild. An update that
 * changes the contrasts by much has new_contrast for that. */
static rap_status assess(void *self, bool may_probe, rap_accuracy *accuracy)
{
    multigrid *m = self;
    rap_hierarchy *h = &m->h;
    if (may_probe && m->probed_version != h->made_for.coarse_levels) {
        const rap_amg_cycle *cycle = NULL;
        RAP_TRY(rap_get_cycle(h, &m->cycles, false, 0, &cycle));
        if (m->blind_spot == 0)
            m->blind_spot = rap_find_blind_spot(cycle);
        h->is_unresolved |= rap_is_ruled_by_rounding(cycle);
        m->probed_version = h->made_for.coarse_levels;
    }
    *accuracy = (rap_accuracy){.condition = rap_condition(h),
                               .blind_spot = fmax(1, m->blind_spot),
                               .new_contrast = m->new_contrast,
                               .is_unresolved = h->is_unresolved};
    return RAP_SUCCESS;
}

/* Where values have changed without an update, a slow solve says nothing of P: any update mends it.
 */
static void record(void *self, rap_solve_record solve)
{
    multigrid *m = self;
    if (m->updated_version == m->h.version)
        rap_policy_note_solve(&m->policy, solve.iterations, solve.reduction);
    if (solve.has_failed)
        rap_policy_note_failure(&m->policy);
}

static const char *advise(const void *self, rap_krylov krylov)
{
    const multigrid *m = self;
    const bool is_nonsymmetric = rap_knows_symmetry(&m->h) && !m->h.is_hermitian;
    if (is_nonsymmetric && krylov == RAP_KRYLOV_CG)
        return "the matrix is not symmetric: use GMRES";
    if (m->updated_version != m->h.version)
        return "the values have changed since the last update: update the hierarchy";
    if (m->last_depth != RAP_REUSE_REBUILD)
        return "rebuild the hierarchy, or let updates choose their depth";
    if (is_nonsymmetric)
        return "try more iterations, a longer restart or the Gauss-Seidel smoother; convection may "
               "need an upwind or stabilised discretisation";
    return rap_method_of(&m->h)->advice;
}

static void report(void *self, rap_amg_report *whole, int number, rap_level_report *level)
{
    multigrid *m = self;
    *whole = rap_report_hierarchy(&m->h);
    whole->reuse = m->last_depth;
    whole->coarse_lag = m->lag.steps;
    whole->bytes += (int64_t)sizeof *m + m->drift_arena.bytes + rap_cycles_bytes(&m->cycles);
    if (level)
        *level = rap_report_level(&m->h, number);
}

static void destroy(void *self)
{
    multigrid *m = self;
    release_drift_record(m);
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
    made->drift_arena.ctx = a->ctx;
    return rap_start_hierarchy(&made->h, a, options, other_options, shared);
}
