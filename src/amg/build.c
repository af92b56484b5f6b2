/* Builds the levels, finest first. */
#include "amg/build.h"

#include "amg/coarse/tiny_modes.h"
#include "amg/coarser.h"
#include "amg/copies.h"
#include "amg/cycle.h"
#include "amg/diagonal.h"
#include "amg/options.h"
#include "amg/scale/scaling.h"
#include "amg/symmetry.h"
#include "amg/transfer/kinds.h"

/* Where coarsening stalls, a level up to this size is still solved densely. */
enum { MAX_STALLED_DENSE_ROWS = 128 };

static rap_status add_finest_level(rap_hierarchy *h)
{
    const rap_dist_matrix given = rap_dist_of(h->a);
    const int32_t node_rows = h->method->takes_modes ? h->options.block_size : 1;
    rap_level *level = rap_add_level(h);
    level->scales = h->scales;
    rap_set_note(level, RAP_NOTE_SCALED, rap_is_scaled(level));
    RAP_TRY(rap_take_pattern(level, &given, node_rows, &h->intake));
    (void)rap_fetch_finest(h);
    return RAP_SUCCESS;
}

/* This checks the level's values too, before coarsening relies on them. */
static rap_status add_diagonal(rap_hierarchy *h, rap_level *level)
{
    level->spare = rap_new_vec(&level->arena, rap_column_shape(&level->op));
    const bool is_system = h->options.block_size > 1 || h->given_kinds;
    RAP_TRY(rap_diagonal_setup(&level->arena, level->a, h->method->balances_diagonal || is_system,
                               &level->diagonal));
    RAP_TRY(rap_add_copy_of_a(h, level));
    RAP_TRY(rap_add_node_inverses(level));
    rap_refill_copy_of_a(level);
    (void)rap_clear_cells(h->ctx);
    rap_diagonal_update(level, false);
    RAP_TRY(rap_check_diagonals(level, 1, &h->cancellation));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

/* Once the level's R is known. */
static rap_status add_vectors(rap_level *level)
{
    rap_arena *arena = &level->arena;
    const rap_vec shape = rap_widened(level->spare, rap_vector_shape(level));
    if (!rap_has_room(level->spare, shape)) {
        rap_release(arena, rap_with_ghosts(&level->op.columns, level->spare));
        level->spare = rap_new_vec(arena, shape);
    }
    const rap_vec bare = rap_row_shape(&level->op);
    level->b = level->number > 0 || rap_is_scaled(level) ? rap_new_vec(arena, bare) : bare;
    level->x = level->number > 0 || !rap_has_room(bare, shape) ? rap_new_vec(arena, shape) : bare;
    return arena->status;
}

static rap_status start_levels(rap_hierarchy *h)
{
    RAP_TRY(add_finest_level(h));
    return add_diagonal(h, h->levels);
}

static rap_status find_scales(rap_hierarchy *h, rap_arena *scratch)
{
    rap_scaling_request request = {.is_hermitian = h->hermiticity == RAP_HERMITIAN,
                                   .is_system = !rap_is_scalar(h) || h->given_modes.values};
    if (!request.is_hermitian)
        RAP_TRY(rap_kinds_of_points(scratch, h->levels, h->options.block_size, h->given_kinds,
                                    &request.kinds));
    return rap_find_scales(&h->scale_arena, h->levels, request, &h->scales);
}

/* The caller's own P is for A as it is, and a single level has no P to scale for. */
static rap_status settle_scales(rap_hierarchy *h)
{
    if (!h->method->minds_scales || h->options.prolongator_count > 0 ||
        h->options.max_levels == 1 || h->levels->op.rows.total <= h->options.coarse_rows)
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = h->ctx};
    RAP_TRY(rap_learn_hermiticity(h));
    const rap_status status = find_scales(h, &scratch);
    rap_release_all(&scratch);
    if (status != RAP_SUCCESS || (!h->scales.rows && !h->scales.columns))
        return status;
    rap_discard_levels(h);
    return start_levels(h);
}

/* Aggregation is for structures. Flow and other coupled systems do better by unknown. */
static rap_status settle_method(rap_hierarchy *h)
{
    if (h->other_options.method != RAP_METHOD_CLASSICAL)
        return RAP_SUCCESS;
    rap_arena arena = {.ctx = h->ctx};
    const rap_vec scratch = rap_new_vec(&arena, h->levels->spare);
    RAP_TRY(arena.status);
    const bool is_skew = !rap_is_hermitian(h, scratch) && rap_level_is_skew(h->levels, scratch);
    rap_release_all(&arena);
    RAP_TRY(h->ctx->ranks.failure);
    if (!is_skew) {
        h->other_options.method = RAP_METHOD_AUTO;
        return RAP_SUCCESS;
    }
    rap_discard_levels(h);
    rap_switch_method(h);
    return start_levels(h);
}

static rap_status add_levels(rap_hierarchy *h)
{
    RAP_TRY(start_levels(h));
    RAP_TRY(settle_scales(h));
    RAP_TRY(settle_method(h));
    rap_allowance allowance = rap_allowance_for(h);
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        rap_log(h->ctx, RAP_LOG_PROGRESS, "level %d: %" PRId64 " rows, %" PRId64 " entries",
                level->number, level->op.rows.total, level->nnz);
        if (level->number > 0)
            RAP_TRY(add_diagonal(h, level));
        RAP_TRY(rap_add_coarser_level(h, &allowance));
        RAP_TRY(add_vectors(level));
    }
    return RAP_SUCCESS;
}

/* Whether a level that is nearly as large as the finest can do with less smoothing. Under a thin P
 * the error that is left is mostly the finest level's, so that holds for smaller levels too. */
static bool is_lightened(const rap_hierarchy *h, const rap_level *level)
{
    const double least_share = h->levels->transfer.is_thin ? 0.1 : 0.4;
    return h->method->degrees.large_dominant != h->method->degrees.large &&
           level->nnz >= RAP_LARGE_LEVEL &&
           (double)level->nnz >= least_share * (double)h->levels->nnz &&
           !h->levels->transfer.is_aggressive && rap_is_diagonally_dominant(h->levels);
}

static int sweeps_for(const rap_hierarchy *h, const rap_level *level)
{
    const rap_degrees degrees = h->method->degrees;
    if (h->options.sweeps)
        return h->options.sweeps;
    if (is_lightened(h, level))
        return degrees.large_dominant;
    const int degree = 2 * level->nnz < h->levels->nnz ? degrees.small : degrees.large;
    /* Diagonal blocks smooth more in a step. With one step less, elasticity takes about a tenth
     * more iterations, and a tenth less time. */
    const bool is_by_node = level->diagonal.node_inverses && level->nnz >= RAP_LARGE_LEVEL;
    return is_by_node && degree > 2 ? degree - 1 : degree;
}

static rap_status add_smoothers(rap_hierarchy *h)
{
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        level->sweeps = sweeps_for(h, level);
        RAP_TRY(rap_add_copies_of_p(h, level));
        RAP_TRY(h->smoother->setup(level));
        if (h->smoother->update)
            h->smoother->update(level);
    }
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static rap_status add_coarsest_solve(rap_hierarchy *h)
{
    rap_level *level = &h->levels[h->count - 1];
    const int64_t rows = level->op.rows.total;
    if (rows <= h->options.coarse_rows || rows <= MAX_STALLED_DENSE_ROWS)
        return rap_coarsest_setup(level, &h->coarsest);
    rap_set_note(level, RAP_NOTE_SMOOTHED_LAST_LEVEL, true);
    return RAP_SUCCESS;
}

/* The first cycle would tune the smoothers, but the report after a setup is to be complete. */
static rap_status finish_with(rap_hierarchy *h, rap_vec scratch)
{
    RAP_TRY(rap_finish_coarse_levels(h, rap_vec_at(scratch, scratch.values)));
    rap_choose_precisions(h);
    rap_end_phase(&h->watch, RAP_PHASE_COARSEST);
    rap_prepare_cycle(h, scratch);
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static rap_status finish_levels(rap_hierarchy *h)
{
    rap_arena arena = {.ctx = h->ctx};
    const rap_vec scratch = rap_new_vec(&arena, h->levels->spare);
    RAP_TRY(arena.status);
    if (h->scratch_bytes < rap_vec_bytes(scratch))
        h->scratch_bytes = rap_vec_bytes(scratch);
    const rap_status status = finish_with(h, scratch);
    rap_release_all(&arena);
    return status;
}

static rap_status check_system_shape(const rap_hierarchy *h)
{
    const int64_t rows = h->a->csr.rows;
    const char *where = rap_is_alone(h->ctx) ? "" : " on one of the ranks";
    RAP_TRY(rap_check_block_size(h->ctx, h->options.block_size, rows));
    if ((h->given_modes.values || h->given_kinds) && h->given_rows != rows)
        return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "%s has %" PRId64 " rows, but the matrix has %" PRId64 "%s",
                        h->given_kinds ? "row_kinds" : "the near-nullspace", h->given_rows, rows,
                        where);
    return RAP_SUCCESS;
}

rap_status rap_build_levels(rap_hierarchy *h)
{
    RAP_TRY(check_system_shape(h));
    RAP_TRY(add_levels(h));
    rap_plan_visits(h);
    RAP_TRY(add_smoothers(h));
    RAP_TRY(add_coarsest_solve(h));
    RAP_TRY(finish_levels(h));
    return rap_remember_pattern(h->levels, &h->intake);
}
