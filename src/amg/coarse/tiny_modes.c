#include "amg/coarse/tiny_modes.h"

#include "amg/coarse/row_sums.h"
#include "amg/diagonal.h"
#include "amg/smooth/refresh.h"

#include <math.h>

/* A mode whose energy is a share t of its entries leaves about sqrt(t) in each row. One that leaves
 * this many times more does so in rows that weigh next to nothing. */
static const double NULL_ROW_MARGIN = 8;

static rap_level *coarsest_of(const rap_hierarchy *h)
{
    return &h->levels[h->count - 1];
}

/* From here on only rows that are exactly zero are left alone. */
static rap_status keep_cancelled_rows(rap_hierarchy *h)
{
    if (!h->cancellation.has_null_rows)
        return RAP_SUCCESS;
    (void)rap_clear_cells(h->ctx);
    for (int number = 1; number < h->count; number++)
        rap_update_smoother(h, number, true);
    return rap_check_diagonals(h->levels + 1, h->count - 1, &h->cancellation);
}

/* A matrix that is its own coarsest level need not be a diffusion problem at all. */
static rap_status settle_by_row_sums(rap_hierarchy *h, rap_vec scratch)
{
    if (h->count == 1 && !rap_is_diagonally_dominant(h->levels))
        return RAP_SUCCESS;
    const rap_row_sums known = rap_restore_row_sums(h, scratch);
    RAP_TRY(keep_cancelled_rows(h));
    return rap_coarsest_restore(coarsest_of(h), known.sums, known.mode, &h->coarsest);
}

/* x += noise in the rows that are left alone. */
static void add_cancelled_rows(const rap_level *level)
{
    rap_context *ctx = level->arena.ctx;
    rap_fill_noise(ctx, 1, level->b);
    rap_core_values(ctx, level->a)
        ->fill_noise(&ctx->queue, level->b.length, level->b.first, 1, NULL,
                     rap_own_values(level, level->diagonal.inverse).values, level->spare.values);
    rap_combine(ctx, 1, level->b, -1, level->spare, level->b);
    rap_combine(ctx, 1, level->x, 1, level->b, level->x);
}

/* x = the part of some noise that the coarsest inverse does not bring back. */
static void find_dropped_modes(const rap_hierarchy *h)
{
    const rap_level *level = coarsest_of(h);
    rap_zero(h->ctx, level->x);
    if (!rap_is_inverted(&h->coarsest))
        return;
    rap_fill_noise(h->ctx, 0, level->x);
    rap_apply_matrix(h->ctx, &level->op, level->x, level->b);
    rap_coarsest_solve(h->ctx, &h->coarsest, level->b, level->spare);
    rap_combine(h->ctx, 1, level->x, -1, level->spare, level->x);
}

static bool are_all_null(const rap_hierarchy *h, rap_vec scratch)
{
    const rap_level *finest = h->levels;
    const rap_vec modes = finest->spare;
    find_dropped_modes(h);
    for (const rap_level *level = coarsest_of(h); level > finest; level--) {
        const rap_level *finer = level - 1;
        add_cancelled_rows(level);
        rap_apply_matrix(h->ctx, &finer->transfer.p, level->x, finer == finest ? modes : finer->x);
    }
    return rap_relative_image(finest, modes, scratch) <=
           NULL_ROW_MARGIN * sqrt(rap_null_tolerance(modes.type));
}

static rap_status settle_by_finest_rows(rap_hierarchy *h, rap_vec scratch)
{
    if (h->count == 1 || are_all_null(h, scratch))
        return RAP_SUCCESS;
    RAP_TRY(keep_cancelled_rows(h));
    h->is_unresolved = h->cancellation.most * rap_epsilon(scratch.type) > 1;
    return rap_coarsest_keep_all(coarsest_of(h), &h->coarsest);
}

rap_status rap_finish_coarse_levels(rap_hierarchy *h, rap_vec scratch)
{
    h->is_unresolved = false;
    RAP_TRY(rap_coarsest_update(coarsest_of(h), h->count == 1, &h->coarsest));
    if (rap_on_any_rank(h->ctx, h->cancellation.has_null_rows || h->coarsest.dropped_modes > 0)) {
        RAP_TRY((rap_is_scalar(h) ? settle_by_row_sums : settle_by_finest_rows)(h, scratch));
        h->is_unresolved = rap_on_any_rank(h->ctx, h->is_unresolved || h->coarsest.is_unresolved);
    }
    h->coarsest.amplification = rap_greatest_of_ranks(h->ctx, h->coarsest.amplification);
    return h->ctx->ranks.failure;
}
