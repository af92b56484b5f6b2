#include "amg/update.h"

#include "amg/coarse/tiny_modes.h"
#include "amg/defaults.h"

/* The finest level's values are new, and all levels are about to follow them. */
static void start_version(rap_hierarchy *h)
{
    h->made_for.coarse_levels = h->made_for.finest_smoother = ++h->version;
    h->has_skew_coarse_levels = false;
}

/* It reads the values only once, if the operator has a SELL copy. */
static rap_finest_totals refill_finest(rap_hierarchy *h, bool wants_sums)
{
    rap_operator *a = &h->levels->a;
    const rap_scratch scratch = rap_scratch_of(h);
    rap_row_totals wanted = {0};
    if (wants_sums && rap_has_sell(&a->matrix.sell))
        wanted.sums = rap_scratch_vec(scratch, 1, rap_row_shape(&a->matrix)).values;
    if (a->matrix.sell.arrays.panels)
        wanted.hash = rap_clear_cells(h->ctx);
    const rap_finest_totals totals = {wanted.sums, rap_refill_operator(a, wanted, scratch)};
    if (wanted.hash)
        rap_read_cells(h->ctx, &h->values_hash, 1);
    else
        h->values_hash = rap_hash_of_finest(h);
    return totals;
}

rap_finest_totals rap_take_finest(rap_hierarchy *h)
{
    rap_import_values(&h->levels->a, &h->import, rap_fetch_dist(h->a).csr);
    return refill_finest(h, true);
}

/* The next level's A = R A P, by the plan that the setup has kept. */
static void multiply(const rap_hierarchy *h, rap_level *level)
{
    const bool drops = level->transfer.drop_fraction > 0;
    rap_galerkin_use_scratch(&level->galerkin, h->shared->start);
    rap_compute_galerkin(&level->galerkin, level->r.csr, level->a.matrix.csr, level->p.csr,
                         drops ? level->drop.full : level[1].a.matrix.csr);
    if (drops)
        rap_drop_entries(h->ctx, &level->drop);
}

/* The GPU is kept busy across levels, and waited for only between phases. */
static rap_status keep_transfers(rap_hierarchy *h)
{
    for (rap_level *level = h->levels; level < rap_coarsest_level(h); level++)
        multiply(h, level);
    rap_end_phase(&h->watch, RAP_PHASE_NUMERIC);
    for (int number = 1; number < h->count; number++)
        RAP_TRY(rap_refresh_level(h, number, false, rap_scratch_of(h)));
    return RAP_SUCCESS;
}

static void renew_transfer(rap_context *ctx, const rap_level *level)
{
    level->transfer.renewal.run(level->transfer.renewal.state, &level->a);
    if (!level->transfer.has_own_r) {
        rap_adjoint_values(ctx, &level->p_to_r, level->p.csr);
        rap_galerkin_take_p(&level->galerkin, level->p.csr);
    }
    rap_refill(ctx, &level->p);
    rap_refill(ctx, &level->r);
}

/* P needs the level's diagonal, and the next level needs P. */
static rap_status renew_transfers(rap_hierarchy *h)
{
    for (rap_level *level = h->levels; level < rap_coarsest_level(h); level++) {
        if (level->transfer.renewal.run)
            renew_transfer(h->ctx, level);
        rap_end_phase(&h->watch, RAP_PHASE_INTERPOLATION);
        multiply(h, level);
        rap_end_phase(&h->watch, RAP_PHASE_NUMERIC);
        RAP_TRY(rap_refresh_level(h, level->number + 1, false, rap_scratch_of(h)));
        rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    }
    return RAP_SUCCESS;
}

static rap_status refresh_finest(rap_hierarchy *h, rap_finest_totals totals)
{
    (void)rap_clear_cells(h->ctx);
    rap_update_diagonal(&h->levels->a, 0, totals.sizes, false);
    return h->levels->smoother.method ? rap_update_smoother(&h->levels->smoother) : RAP_SUCCESS;
}

rap_status rap_start_finest(rap_hierarchy *h)
{
    start_version(h);
    return refresh_finest(h, refill_finest(h, false));
}

rap_status rap_update_finest(rap_hierarchy *h, rap_finest_totals totals)
{
    h->made_for.finest_smoother = ++h->version;
    RAP_TRY(refresh_finest(h, totals));
    RAP_TRY(rap_check_levels(h, 0, 1));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

rap_status rap_update_levels(rap_hierarchy *h, rap_reuse depth, rap_finest_totals totals)
{
    start_version(h);
    RAP_TRY(refresh_finest(h, totals));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    RAP_TRY(depth == RAP_REUSE_WEIGHTS ? renew_transfers(h) : keep_transfers(h));
    h->rows = (rap_row_findings){0};
    RAP_TRY(rap_check_levels(h, 0, h->count));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return rap_finish_values(h);
}

rap_status rap_finish_values(rap_hierarchy *h)
{
    RAP_TRY(rap_finish_coarse_levels(h));
    rap_choose_precisions(h);
    rap_end_phase(&h->watch, RAP_PHASE_COARSEST);
    return RAP_SUCCESS;
}

/* For levels that are about to lag. A lone level that is solved keeps no old values to test. */
static bool are_coarse_levels_skew(const rap_hierarchy *h)
{
    if (h->count == 1)
        return rap_solves_last_level(h) && !(rap_knows_symmetry(h) && h->symmetry == RAP_HERMITIAN);
    return rap_knows_symmetry(h) ? h->symmetry == RAP_NONSYMMETRIC
                                 : !rap_operator_is_hermitian(&h->levels[1].a, rap_scratch_of(h));
}

rap_status rap_follow_finest(rap_hierarchy *h)
{
    rap_matrix_fetch_again(h->a);
    rap_import_values(&h->levels->a, &h->import, rap_dist_of(h->a).csr);
    const uint64_t hash = rap_hash_of_finest(h);
    if (rap_on_any_rank(h->ctx, hash != h->values_hash)) {
        rap_log(h->ctx, RAP_LOG_INFO, "the values have changed since the last update");
        if (!rap_is_lagging(h))
            h->has_skew_coarse_levels = are_coarse_levels_skew(h);
        h->values_hash = hash;
        h->version++;
    }
    if (h->made_for.finest_smoother == h->version)
        return RAP_SUCCESS;
    (void)rap_clear_cells(h->ctx);
    RAP_TRY(rap_refresh_level(h, 0, false, rap_scratch_of(h)));
    RAP_TRY(rap_check_levels(h, 0, 1));
    h->made_for.finest_smoother = h->version;
    return RAP_SUCCESS;
}

void rap_tune_smoothers(rap_hierarchy *h)
{
    const rap_smoother_method *method = h->levels->smoother.method;
    if (h->made_for.tuning == h->version || !method->tune ||
        (h->options.sweeps == 1 && !method->needs_tuning &&
         !h->levels->smoother.settings.inverts_nodes))
        return;
    (void)rap_symmetry_of(h); /* also without a level to smooth */
    const int smoothed_levels = h->count - rap_solves_last_level(h);
    for (rap_level *level = h->levels; level < h->levels + smoothed_levels; level++) {
        method->tune(&level->smoother, rap_symmetry_at(h, level), rap_scratch_of(h));
        rap_set_note(level, RAP_NOTE_MILD_SMOOTHER, level->smoother.is_mild);
        rap_set_note(level, RAP_NOTE_NO_FSAI, level->smoother.lacks_fsai);
    }
    h->made_for.tuning = h->version;
}
