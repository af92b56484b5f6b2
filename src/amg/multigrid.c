#include "amg/multigrid.h"

#include "amg/cycle/blind_spot.h"
#include "amg/cycle/cycles.h"
#include "amg/report.h"
#include "amg/reuse/fit.h"
#include "amg/reuse/work.h"
#include "amg/setup.h"
#include "amg/update.h"

#include <rapamg/names.h>

#include <math.h>

typedef struct multigrid {
    rap_hierarchy h;
    rap_cycles cycles;

    rap_reuse last_depth;
    bool has_failed;  /* the last update has */
    bool is_p_spoilt; /* by a `weights` update that failed */
    rap_reuse_policy policy;
    rap_build_record built_for;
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
    m->new_contrast = 1;
    m->blind_spot = 0;
    return rap_record_build(&m->h, &m->built_for);
}

static void release_levels(multigrid *m)
{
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

static rap_status update_values(multigrid *m, rap_reuse depth, rap_finest_totals totals,
                                bool needs_rebuild)
{
    m->is_p_spoilt = depth == RAP_REUSE_WEIGHTS;
    RAP_TRY(rap_trust(m->h.ctx, RAP_SUCCESS));
    RAP_TRY(rap_agree(m->h.ctx, rap_update_levels(&m->h, depth, totals)));
    rap_set_note(m->h.levels, RAP_NOTE_REBUILD_DUE, needs_rebuild);
    return RAP_SUCCESS;
}

static uint64_t hash_of_all_values(const rap_hierarchy *h)
{
    const uint64_t own = rap_fold(h->values_hash, h->ctx->ranks.transport.rank);
    return rap_reduce(h->ctx, (rap_reduction){.count = own}).count;
}

/* For levels that have the matrix's pattern. */
static rap_reuse choose_depth(const multigrid *m, rap_reuse asked, bool needs_rebuild,
                              uint64_t values)
{
    const bool is_free = asked == RAP_REUSE_AUTO;
    if (is_free && needs_rebuild) {
        rap_log(m->h.ctx, RAP_LOG_INFO, "%s", rap_note_string(RAP_NOTE_REBUILD_DUE));
        return RAP_REUSE_REBUILD;
    }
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

/* Whether an update of this depth would give the levels what they have. Cycles point into the
 * finest level's arrays, so those must be the same too. */
static bool would_change_nothing(const multigrid *m, rap_reuse depth, finest_values before)
{
    const finest_values now = finest_values_of(&m->h);
    const bool is_same = now.hash == before.hash && now.arrays.values == before.arrays.values &&
                         now.arrays.columns == before.arrays.columns &&
                         now.arrays.offsets == before.arrays.offsets;
    return depth != RAP_REUSE_REBUILD && depth <= m->last_depth && !m->has_failed &&
           !rap_is_lagging(&m->h) && !rap_on_any_rank(m->h.ctx, !is_same);
}

static rap_status make_current(multigrid *m, rap_reuse asked)
{
    rap_hierarchy *h = &m->h;
    rap_reuse depth = RAP_REUSE_REBUILD;
    rap_finest_totals totals = {0};
    rap_misfit misfit = {0};
    uint64_t values = 0;
    bool fits = false;
    bool is_idle = false;
    if (asked != RAP_REUSE_REBUILD && h->count > 0)
        RAP_TRY(fit_pattern(h, asked, &fits));
    if (fits) {
        const finest_values before = finest_values_of(h);
        totals = rap_take_finest(h);
        values = hash_of_all_values(h);
        misfit = rap_misfit_of(h, m->built_for, totals.sums);
        m->new_contrast = misfit.contrast;
        depth = choose_depth(m, asked, misfit.needs_rebuild, values);
        is_idle = asked == RAP_REUSE_AUTO && would_change_nothing(m, depth, before);
    }
    RAP_TRY(h->ctx->ranks.failure);
    if (depth != asked)
        rap_log(h->ctx, RAP_LOG_INFO, "the update's depth is %s", rap_reuse_name((int)depth));
    const bool rebuilds = depth == RAP_REUSE_REBUILD;
    if (!is_idle) {
        RAP_TRY(rebuilds ? rebuild(m) : update_values(m, depth, totals, misfit.needs_rebuild));
        rap_policy_note_update(&m->policy, depth, rebuilds ? hash_of_all_values(h) : values);
    }
    m->last_depth = depth;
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

static void apply(const void *cycle, rap_vec r, rap_vec z, rap_scalars *dot)
{
    rap_apply_cycle(cycle, r, z, dot);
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
    *form = (rap_preconditioner_form){.apply = apply,
                                      .self = cycle,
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

/* With old coarse values a slow solve says nothing of P: any update mends it. */
static void record(void *self, rap_solve_record solve)
{
    multigrid *m = self;
    if (!rap_is_lagging(&m->h))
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
    if (rap_is_lagging(&m->h))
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
    whole->bytes += (int64_t)sizeof *m + rap_cycles_bytes(&m->cycles);
    if (level)
        *level = rap_report_level(&m->h, number);
}

static void destroy(void *self)
{
    multigrid *m = self;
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
    return made ? rap_start_hierarchy(&made->h, a, options, other_options, shared)
                : RAP_ERROR_OUT_OF_MEMORY;
}
