#include "amg/reuse/planner.h"

#include "amg/reuse/work.h"

void rap_forget_values(rap_planner *planner)
{
    rap_release_all(&planner->drift_arena);
    planner->drift = (rap_drift_record){0};
    planner->knows_coarse_values = false;
}

/* Whether drift.h can answer for the cycle, as far as earlier values have shown. */
static bool may_lag(const rap_planner *planner)
{
    const rap_hierarchy *h = planner->h;
    return h->count > 1 && rap_is_scalar(h) && !rap_is_complex(h->pattern.value_type) &&
           h->symmetry != RAP_NONSYMMETRIC && planner->blind_spot <= 1 && !rap_can_hide_drift(h);
}

static rap_status remember_values(rap_planner *planner, rap_finest_totals totals)
{
    if (!rap_is_short_step(&planner->lag) || planner->lag.pause > 0 || !may_lag(planner))
        return RAP_SUCCESS;
    rap_status status = RAP_SUCCESS;
    if (!planner->drift.sums)
        status = rap_allocate_drift_record(&planner->drift_arena, planner->h, &planner->drift);
    planner->knows_coarse_values =
        status == RAP_SUCCESS && rap_record_values(planner->h, totals, planner->drift);
    if (!planner->knows_coarse_values) {
        rap_forget_values(planner);
        rap_lag_note_refusal(&planner->lag);
    }
    return status;
}

static uint64_t hash_of_all_values(const rap_hierarchy *h)
{
    const uint64_t own = rap_fold(h->values_hash, h->ctx->ranks.transport.rank);
    return rap_reduce(h->ctx, (rap_reduction){.count = own}).count;
}

/* For levels that have the matrix's pattern. */
static rap_reuse choose_depth(const rap_planner *planner, rap_reuse asked, uint64_t values)
{
    const bool is_free = asked == RAP_REUSE_AUTO;
    const rap_reuse depth = is_free ? rap_policy_choose(&planner->policy, values) : asked;
    const bool needs_weights =
        planner->is_p_spoilt || (is_free && rap_method_of(planner->h)->needs_current_weights);
    return depth == RAP_REUSE_GALERKIN && needs_weights ? RAP_REUSE_WEIGHTS : depth;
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
static bool is_unchanged(const rap_planner *planner, finest_values before)
{
    const finest_values now = finest_values_of(planner->h);
    const bool is_same = now.hash == before.hash && now.arrays.values == before.arrays.values &&
                         now.arrays.columns == before.arrays.columns &&
                         now.arrays.offsets == before.arrays.offsets;
    return !planner->has_failed && planner->updated_version == planner->h->version &&
           !rap_on_any_rank(planner->h->ctx, !is_same);
}

/* For AUTO, once the accounts have chosen the depth. */
static rap_levels_to_update choose_levels(rap_planner *planner, const rap_update_plan *plan,
                                          finest_values before)
{
    if (plan->depth == RAP_REUSE_REBUILD)
        return RAP_ALL_LEVELS;
    if (plan->depth <= planner->last_depth && is_unchanged(planner, before)) {
        const bool has_outgrown_lag = planner->lag.cycles > 0 && !rap_lag_pays(&planner->lag);
        return rap_is_lagging(planner->h) && has_outgrown_lag ? RAP_ALL_LEVELS : RAP_NO_LEVEL;
    }
    if (plan->depth != RAP_REUSE_GALERKIN || planner->has_failed || !planner->knows_coarse_values ||
        !rap_lag_pays(&planner->lag) || !may_lag(planner))
        return RAP_ALL_LEVELS;
    if (rap_is_drift_small(planner->h, plan->totals, planner->drift))
        return RAP_FINEST_LEVEL;
    rap_lag_note_refusal(&planner->lag);
    return RAP_ALL_LEVELS;
}

/* A caller who allows more drift stops on the true residual, so lost rows only cost iterations. In
 * short steps those are few, and the accounts weigh them against a rebuild. That spares four
 * rebuilds in the first 20 steps of a transonic flow, none of which saved an iteration. */
static bool calls_for_rebuild(const rap_planner *planner, rap_misfit misfit)
{
    const bool may_wait = planner->lag.is_asked_for && rap_is_short_step(&planner->lag);
    return misfit.contrast > 1 || (misfit.has_lost_rows && !may_wait);
}

rap_update_plan rap_plan_update(rap_planner *planner, rap_reuse asked)
{
    rap_hierarchy *h = planner->h;
    const finest_values before = finest_values_of(h);
    rap_update_plan plan = {
        .levels = RAP_ALL_LEVELS, .is_free = asked == RAP_REUSE_AUTO, .totals = rap_take_finest(h)};
    if (!plan.totals.sums)
        plan.totals.sums = rap_sum_finest_rows(h);
    plan.values = hash_of_all_values(h);
    plan.depth = choose_depth(planner, asked, plan.values);
    if (asked == RAP_REUSE_AUTO && !planner->needs_rebuild)
        plan.levels = choose_levels(planner, &plan, before);
    if (plan.levels != RAP_ALL_LEVELS)
        return plan;
    const rap_misfit misfit = rap_misfit_of(h, planner->built_for, plan.totals.sums);
    planner->new_contrast = misfit.contrast;
    planner->needs_rebuild = calls_for_rebuild(planner, misfit);
    if (asked == RAP_REUSE_AUTO && planner->needs_rebuild) {
        rap_log(h->ctx, RAP_LOG_INFO, "%s", rap_note_string(RAP_NOTE_REBUILD_DUE));
        plan.depth = RAP_REUSE_REBUILD;
    }
    return plan;
}

rap_status rap_start_new_values(rap_planner *planner, rap_update_plan plan)
{
    planner->knows_coarse_values = false;
    if (plan.is_free)
        RAP_TRY(remember_values(planner, plan.totals));
    planner->is_p_spoilt = plan.depth == RAP_REUSE_WEIGHTS;
    return RAP_SUCCESS;
}

rap_status rap_note_build(rap_planner *planner)
{
    rap_price_updates(planner->h, &planner->policy);
    planner->lag.price = rap_price_coarse_levels(planner->h);
    planner->lag.is_asked_for = planner->h->options.max_drift > RAP_DEFAULT_DRIFT;
    planner->needs_rebuild = false;
    planner->new_contrast = 1;
    planner->blind_spot = 0;
    planner->was_slow_when_built = false;
    return rap_record_build(planner->h, &planner->built_for);
}

static void note_new_values(rap_planner *planner, rap_update_plan plan)
{
    rap_hierarchy *h = planner->h;
    if (plan.depth == RAP_REUSE_REBUILD) {
        plan.values = hash_of_all_values(h);
    } else if (plan.levels == RAP_FINEST_LEVEL) {
        planner->new_contrast = 1; /* they are near those that P fits */
    } else {
        rap_set_note(h->levels, RAP_NOTE_REBUILD_DUE, planner->needs_rebuild);
        planner->knows_coarse_values =
            planner->knows_coarse_values && rap_symmetry_of(h) != RAP_NONSYMMETRIC;
    }
    rap_policy_note_update(&planner->policy, plan.depth, plan.values);
    rap_lag_note_update(&planner->lag, plan.levels == RAP_FINEST_LEVEL);
    planner->updated_version = h->version;
}

void rap_note_update(rap_planner *planner, rap_update_plan plan)
{
    if (plan.levels != RAP_NO_LEVEL)
        note_new_values(planner, plan);
    planner->last_depth = plan.depth;
    planner->is_p_spoilt = planner->has_failed = false;
}

void rap_note_drift(rap_planner *planner)
{
    planner->new_contrast = rap_contrast_beyond(planner->h, planner->built_for);
}

/* Where values have changed without an update, a slow solve says nothing of P: any update mends it.
 */
void rap_note_solve(rap_planner *planner, rap_solve_record solve)
{
    const bool is_current = planner->updated_version == planner->h->version;
    if (is_current)
        rap_policy_note_solve(&planner->policy, solve.iterations, solve.reduction);
    if (is_current && planner->last_depth == RAP_REUSE_REBUILD)
        planner->was_slow_when_built = rap_is_slow(solve.iterations, solve.reduction);
    if (solve.has_failed)
        rap_policy_note_failure(&planner->policy);
}
