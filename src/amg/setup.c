/* Makes the levels, finest first. add_level shows how one level leads to the next.
 *
 * On a mesh the levels shrink. On a graph with hubs or far links, R A P fills in, and they would
 * grow without limit. So each is planned within an allowance for the whole hierarchy. Where one
 * does not fit, the method is asked for a P with fewer entries, and if its last fallback does not
 * fit either, coarsening ends. */
#include "amg/setup.h"

#include "amg/defaults.h"
#include "amg/low_order/low_order.h"
#include "amg/measure/measure.h"
#include "amg/operator/kinds.h"
#include "amg/scale/scaling.h"
#include "amg/update.h"

/* A level must leave this much of the allowance for each of its entries, which pays for the last
 * fallback on the levels below it. Else it could end the coarsening of a mesh with a tangled part.
 */
static const double RESERVE_PER_ENTRY = 8;

/* A coarse row's vectors and offsets are worth this many entries. */
static const double ENTRIES_PER_ROW = 5;

/* One try at a coarser level. It owns its memory until the hierarchy takes it. */
typedef struct attempt {
    rap_arena kept, coarser, scratch; /* for this level, for the next, and for neither */
    rap_allowance allowance;
    rap_coarsening job;
    rap_transposition p_to_r;
    rap_dist_matrix coarse_a;
} attempt;

static bool has_given_p(const rap_hierarchy *h, const rap_level *level)
{
    return level->number < h->options.prolongator_count;
}

static rap_status take_given_p(const rap_hierarchy *h, const rap_level *level, rap_dist_matrix *p)
{
    const rap_partition rows = level->a.matrix.rows;
    *p = h->given_p[level->number];
    if (p->rows.total == rows.total)
        return rap_check_conform(h->ctx, "rows of a prolongator", p->rows, "rows of its level",
                                 rows);
    return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "prolongator %d has %" PRId64 " rows, but its level has %" PRId64,
                    level->number, p->rows.total, rows.total);
}

/* R is the conjugate transpose of P, unless the method has made its own. */
static rap_status make_r(rap_context *ctx, attempt *made)
{
    rap_coarsening *job = &made->job;
    RAP_TRY(rap_spend(ctx, &made->allowance, job->p.csr.nnz, 2));
    RAP_TRY(rap_spend(ctx, &made->allowance, job->p.columns.own.count, ENTRIES_PER_ROW));
    if (job->transfer.has_own_r)
        return RAP_SUCCESS;
    RAP_TRY(rap_plan_transposition(&made->kept, &job->p, 0, &made->p_to_r));
    rap_adjoint_values(ctx, &made->p_to_r, job->p.csr);
    if (!job->transfer.renewal.run)
        rap_fix_transposition(&made->kept, &made->p_to_r);
    job->r = made->p_to_r.result;
    return RAP_SUCCESS;
}

/* Across ranks the plan has a copy of P's values, among other ranks' rows. A P that will not change
 * needs no other. */
static void keep_one_copy_of_p(const rap_galerkin_plan *plan, attempt *made)
{
    rap_local_csr *p = &made->job.p.csr;
    if (made->job.transfer.renewal.run || p->values == plan->p_rows.own_values ||
        !rap_arena_holds(&made->kept, p->values))
        return;
    rap_release(&made->kept, p->values);
    p->values = plan->p_rows.own_values;
}

/* The symbolic and the numeric stage of R A P. The level keeps the plan for its updates. */
static rap_status multiply(rap_hierarchy *h, rap_level *level, attempt *made)
{
    const rap_coarsening *job = &made->job;
    rap_galerkin_plan *plan = &level->galerkin;
    RAP_TRY(rap_plan_galerkin(plan, &job->r, &level->a.matrix, &job->p, &made->allowance,
                              &made->coarser, &made->coarse_a));
    rap_end_phase(&h->watch, RAP_PHASE_SYMBOLIC);
    if (job->fallback < rap_method_of(h)->last_fallback)
        RAP_TRY(rap_check_allowance(h->ctx, &made->allowance, made->coarse_a.csr.nnz,
                                    RESERVE_PER_ENTRY));
    rap_galerkin_take_p(plan, job->p.csr);
    keep_one_copy_of_p(plan, made);
    rap_compute_galerkin(plan, job->r.csr, level->a.matrix.csr, job->p.csr, made->coarse_a.csr);
    const size_t bytes = rap_galerkin_release_scratch(plan);
    h->product_bytes = bytes > h->product_bytes ? bytes : h->product_bytes;
    rap_end_phase(&h->watch, RAP_PHASE_NUMERIC);
    return RAP_SUCCESS;
}

static rap_status drop_small_entries(rap_level *level, rap_arena *arena, rap_dist_matrix *a)
{
    const rap_dist_matrix full = *a;
    const rap_drop_rule rule = {.size = level->transfer.drop_fraction, .lumps = true};
    RAP_TRY(rap_plan_drop(arena, &full, rule, &level->drop, a));
    return rap_finalize(arena, a, a->rows, a);
}

/* Gives the level its P and R, and appends the level of their product. */
static rap_status keep(rap_hierarchy *h, rap_level *level, attempt *made)
{
    rap_operator *coarse = &rap_append_level(h)->a;
    rap_move_all(&made->kept, &level->arena);
    rap_move_all(&made->coarser, &coarse->arena);
    level->p = made->job.p;
    level->r = made->job.r;
    level->p_to_r = made->p_to_r;
    level->transfer = made->job.transfer;
    level->choices.classical = made->job.choices;
    level->products = rap_count_of_ranks(h->ctx, rap_galerkin_sizes(&level->galerkin).products);
    if (made->job.note)
        rap_set_note(level, made->job.note, true);
    if (level->transfer.drop_fraction > 0)
        RAP_TRY(drop_small_entries(level, &coarse->arena, &made->coarse_a));
    return rap_set_operator(coarse, &made->coarse_a);
}

/* Gives the job a P if A turns out to be of high-order elements. */
static rap_status try_low_order(rap_hierarchy *h, rap_coarsening *job)
{
    rap_low_order space;
    RAP_TRY(rap_find_vertices(job, &space));
    if (rap_suits_low_order(job))
        RAP_TRY(rap_split_at_vertices(job, &space));
    rap_end_phase(&h->watch, RAP_PHASE_COARSENING);
    if (rap_suits_low_order(job))
        RAP_TRY(rap_interpolate_from_vertices(job, &space));
    rap_release_all(job->scratch);
    rap_end_phase(&h->watch, RAP_PHASE_INTERPOLATION);
    return RAP_SUCCESS;
}

/* Strength, split, interpolate, multiply. It adds no level if coarsening has stalled. */
static rap_status add_level(rap_hierarchy *h, rap_level *level, rap_matrix_facts facts,
                            attempt *made)
{
    const rap_amg_method *method = rap_method_of(h);
    rap_coarsening *job = &made->job;
    if (has_given_p(h, level))
        RAP_TRY(take_given_p(h, level, &job->p));
    else if (rap_may_be_high_order(level, job, facts))
        RAP_TRY(try_low_order(h, job));
    if (job->p.rows.total == 0) {
        RAP_TRY(rap_allocate_work(method, job));
        RAP_TRY(method->find_strength(job));
        job->choices = rap_choose_coarsening(level, job, facts);
        RAP_TRY(method->split(job));
        rap_end_phase(&h->watch, RAP_PHASE_COARSENING);
        if (rap_is_worthwhile(job))
            RAP_TRY(method->interpolate(job));
        rap_release_all(&made->scratch);
        rap_end_phase(&h->watch, RAP_PHASE_INTERPOLATION);
    }
    if (job->p.columns.own.total == 0)
        return RAP_SUCCESS;
    RAP_TRY(make_r(h->ctx, made));
    RAP_TRY(multiply(h, level, made));
    return keep(h, level, made);
}

static rap_given_unknowns unknowns_of(const rap_hierarchy *h, const rap_level *level)
{
    if (level->number == 0)
        return h->given;
    const rap_given_unknowns *handed = level[-1].transfer.coarse_unknowns;
    return handed ? *handed : (rap_given_unknowns){.block_size = 1};
}

static void start_job(rap_hierarchy *h, const rap_level *level, int fallback, attempt *made)
{
    const bool is_finest = level->number == 0;
    const rap_symmetry symmetry = rap_symmetry_at(h, level);
    made->kept.ctx = made->coarser.ctx = made->scratch.ctx = h->ctx;
    made->job = (rap_coarsening){.a = &level->a,
                                 .options = &h->options,
                                 .symmetry = symmetry,
                                 .fallback = fallback,
                                 .handover = is_finest ? NULL : level[-1].transfer.handover,
                                 .finer_r = is_finest ? NULL : &level[-1].r,
                                 .given = unknowns_of(h, level),
                                 .aggregation = rap_choose_aggregation(h, level),
                                 .kept = &made->kept,
                                 .scratch = &made->scratch,
                                 .vectors = rap_scratch_of(h),
                                 .allowance = &made->allowance};
}

/* The caller's own P is taken whatever it costs. */
static rap_status try_level(rap_hierarchy *h, rap_level *level, rap_matrix_facts facts,
                            int fallback, rap_allowance *allowance, bool *fits)
{
    const bool is_free = has_given_p(h, level);
    attempt made = {.allowance =
                        is_free ? rap_allow_schedules(allowance->schedule_bytes) : *allowance};
    start_job(h, level, fallback, &made);
    const rap_status status = add_level(h, level, facts, &made);
    rap_release_all(&made.kept);
    rap_release_all(&made.coarser);
    rap_release_all(&made.scratch);
    *fits = !made.allowance.is_exceeded;
    if (!*fits) {
        rap_reset_galerkin(h->ctx, &level->galerkin);
        return RAP_SUCCESS;
    }
    allowance->schedule_bytes = made.allowance.schedule_bytes;
    allowance->entries = is_free ? allowance->entries : made.allowance.entries;
    return status;
}

/* Gives the last level what follows from its A alone. That checks the values too, before coarsening
 * relies on them. */
static rap_status prepare_operator(rap_hierarchy *h)
{
    rap_level *level = rap_coarsest_level(h);
    rap_operator *a = &level->a;
    level->choices.storage = rap_choose_storage(h, level);
    RAP_TRY(rap_store_a(&a->arena, level->choices.storage, &a->matrix));
    RAP_TRY(rap_add_lumps(a, level->choices.storage));
    RAP_TRY(rap_add_diagonal(a, rap_balances_diagonal(h)));
    if (level->number > 0)
        RAP_TRY(rap_reserve_scratch(h, rap_vector_shape(h, level->number - 1), 0));
    RAP_TRY(rap_reserve_scratch(h, rap_vector_shape(h, level->number), 0));
    (void)rap_clear_cells(h->ctx);
    RAP_TRY(level->number == 0 ? rap_start_finest(h)
                               : rap_refresh_level(h, level->number, false, rap_scratch_of(h)));
    RAP_TRY(rap_check_levels(h, level->number, h->count));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static bool wants_coarser_level(const rap_hierarchy *h, const rap_level *level)
{
    return h->count < h->options.max_levels && !rap_is_early_last(h, level) &&
           (has_given_p(h, level) || !rap_is_coarse_enough(h, level));
}

static rap_status plan_factors(rap_hierarchy *h)
{
    RAP_TRY(rap_plan_factors(&rap_coarsest_level(h)->a, rap_limit_factors(h), &h->factors));
    rap_end_phase(&h->watch, RAP_PHASE_COARSEST);
    return RAP_SUCCESS;
}

/* Coarsening can end at a level that can be solved directly. */
static rap_status try_to_end(rap_hierarchy *h, bool *has_ended)
{
    if (!rap_inverts_coarsest(h))
        RAP_TRY(plan_factors(h));
    *has_ended = rap_inverts_coarsest(h) || rap_has_factors(&h->factors);
    return RAP_SUCCESS;
}

static rap_status add_coarse_levels(rap_hierarchy *h, rap_matrix_facts facts)
{
    rap_allowance allowance = rap_choose_allowance(h);
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        rap_log(h->ctx, RAP_LOG_PROGRESS, "level %d: %" PRId64 " rows, %" PRId64 " entries",
                level->number, level->a.matrix.rows.total, level->a.nnz);
        if (level->number > 0)
            RAP_TRY(prepare_operator(h));
        bool is_done = !wants_coarser_level(h, level);
        if (!is_done && rap_is_last_for_waves(h, level, facts))
            RAP_TRY(try_to_end(h, &is_done));
        for (int fallback = 0; !is_done && fallback <= rap_method_of(h)->last_fallback; fallback++)
            RAP_TRY(try_level(h, level, facts, fallback, &allowance, &is_done));
    }
    return RAP_SUCCESS;
}

/* Replaces all levels by a finest one. */
static rap_status import_finest(rap_hierarchy *h, rap_scales scales)
{
    const rap_dist_matrix given = rap_fetch_dist(h->a);
    const int32_t node_rows = rap_method_of(h)->forms_nodes ? h->options.block_size : 1;
    rap_discard_levels(h);
    rap_level *finest = rap_append_level(h);
    RAP_TRY(rap_import_pattern(&finest->a, &given, node_rows, scales, &h->import));
    rap_import_values(&finest->a, &h->import, given.csr);
    rap_set_note(finest, RAP_NOTE_SCALED, rap_is_scaled(&h->import));
    return prepare_operator(h);
}

static rap_status find_scales(rap_hierarchy *h, rap_arena *scratch, rap_scales *scales)
{
    const rap_operator *a = &h->levels->a;
    rap_scaling_request request = {.is_hermitian = rap_symmetry_of(h) != RAP_NONSYMMETRIC,
                                   .is_system = !rap_is_scalar(h) || h->given.modes.values};
    if (!request.is_hermitian)
        RAP_TRY(
            rap_kinds_of_points(scratch, a, h->given.block_size, h->given.kinds, &request.kinds));
    return rap_find_scales(&h->scale_arena, a, request, scales);
}

/* The caller's own P is for A as it is, and a single level has no P to scale for. */
static rap_status scale_if_needed(rap_hierarchy *h)
{
    if (!rap_method_of(h)->minds_scales || has_given_p(h, h->levels) ||
        !wants_coarser_level(h, h->levels))
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = h->ctx};
    rap_scales scales = {0};
    const rap_status status = find_scales(h, &scratch, &scales);
    rap_release_all(&scratch);
    if (status != RAP_SUCCESS || (!scales.rows && !scales.columns))
        return status;
    return import_finest(h, scales);
}

/* Only the first values decide. */
static rap_status switch_method_if_needed(rap_hierarchy *h)
{
    if (!h->is_undecided)
        return RAP_SUCCESS;
    const rap_candidates candidates = rap_choose_candidates(h);
    RAP_TRY(h->ctx->ranks.failure);
    h->is_undecided = false;
    h->rival = wants_coarser_level(h, h->levels) ? candidates.rival : RAP_METHOD_AUTO;
    /* Without a trial, aggregation is the safer of the two. */
    if (candidates.first == h->options.method ||
        (candidates.rival == h->options.method && h->rival == RAP_METHOD_AUTO))
        return RAP_SUCCESS;
    rap_switch_method(h, candidates.first);
    return import_finest(h, h->import.scales);
}

static rap_status add_smoothers(rap_hierarchy *h, rap_matrix_facts facts)
{
    const bool takes_short_words = rap_suits_short_words(h, facts);
    for (rap_level *level = h->levels; level < h->levels + h->count; level++)
        rap_settle_words(&level->a, takes_short_words);
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        if (rap_has_p(level))
            RAP_TRY(rap_store_transfers(&level->arena, level->choices.storage, &level->a.matrix,
                                        &level->p, &level->r));
        rap_refill(h->ctx, &level->p);
        rap_refill(h->ctx, &level->r);
        RAP_TRY(rap_make_smoother(&level->arena, rap_smoother_method_of(h->options.smoother),
                                  &level->a, rap_choose_smoothing(h, level, facts),
                                  &level->smoother));
    }
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static rap_status invert_last_level(rap_hierarchy *h)
{
    RAP_TRY(rap_coarsest_setup(&rap_coarsest_level(h)->a, &h->coarsest));
    return rap_finish_values(h);
}

/* Factors that cannot solve for the first values are not tried again until a rebuild. */
static rap_status add_coarsest_solve(rap_hierarchy *h)
{
    if (rap_inverts_coarsest(h))
        return invert_last_level(h);
    if (!rap_has_factors(&h->factors) && rap_wants_factors(h))
        RAP_TRY(plan_factors(h));
    RAP_TRY(rap_finish_values(h));
    if (h->factors.can_solve)
        return RAP_SUCCESS;
    rap_release_factors(&h->factors);
    return rap_inverts_singular_coarsest(h) ? invert_last_level(h) : RAP_SUCCESS;
}

/* Leaves the order all zeros unless it is much better than the rows' own. */
static rap_status find_better_order(rap_hierarchy *h, rap_arena *arena, rap_permutation *order)
{
    const rap_dist_matrix *a = &h->levels->a.matrix;
    rap_permutation found = {0};
    double before = 0;
    double after = 0;
    RAP_TRY(rap_lines_per_row(arena, a, found, &before));
    if (!rap_is_scattered(before))
        return RAP_SUCCESS;
    for (int number = h->count - 2; number >= 0; number--)
        RAP_TRY(rap_refine_order(arena, &h->levels[number].p, &found));
    RAP_TRY(rap_lines_per_row(arena, a, found, &after));
    if (rap_is_better_order(before, after))
        *order = found;
    return RAP_SUCCESS;
}

static rap_status reorder_if_scattered(rap_hierarchy *h)
{
    rap_level *finest = h->levels;
    rap_arena arena = {.ctx = h->ctx};
    rap_permutation order = {0};
    if (!rap_may_reorder(h))
        return h->ctx->ranks.failure;
    const rap_status status = find_better_order(h, &arena, &order);
    if (!order.rows) {
        rap_release_all(&arena);
        return status;
    }
    rap_move_all(&arena, &finest->arena);
    RAP_TRY(rap_reorder(&finest->arena, order, &finest->a, &finest->p, &finest->r, &h->reordering));
    rap_set_note(finest, RAP_NOTE_REORDERED, true);
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static rap_status check_given_unknowns(const rap_hierarchy *h)
{
    const int64_t rows = h->a->csr.rows;
    RAP_TRY(rap_check_block_size(h->ctx, h->given.block_size, rows));
    if ((h->given.modes.values || h->given.kinds) && h->given_rows != rows)
        return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "%s has %" PRId64 " rows, but the matrix has %" PRId64 "%s",
                        h->given.kinds ? "row_kinds" : "the near-nullspace", h->given_rows, rows,
                        rap_is_alone(h->ctx) ? "" : " on one of the ranks");
    return RAP_SUCCESS;
}

static rap_status set_up_below_finest(rap_hierarchy *h)
{
    const rap_matrix_facts facts = h->facts = rap_measure_finest(h);
    RAP_TRY(add_coarse_levels(h, facts));
    RAP_TRY(rap_reserve_scratch(h, rap_vector_shape(h, 0), h->product_bytes));
    rap_confirm_symmetry(h);
    rap_choose_cycle(h);
    RAP_TRY(add_smoothers(h, facts));
    RAP_TRY(add_coarsest_solve(h));
    RAP_TRY(reorder_if_scattered(h));
    return rap_remember_pattern(&h->levels->a, &h->import);
}

rap_status rap_set_up_levels(rap_hierarchy *h)
{
    h->pattern = h->a->id;
    RAP_TRY(check_given_unknowns(h));
    RAP_TRY(import_finest(h, (rap_scales){0}));
    RAP_TRY(scale_if_needed(h));
    RAP_TRY(switch_method_if_needed(h));
    return set_up_below_finest(h);
}

rap_status rap_set_up_for_new_scales(rap_hierarchy *h)
{
    RAP_TRY(import_finest(h, h->import.scales));
    return set_up_below_finest(h);
}
