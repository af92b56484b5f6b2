#include "amg/coarse/tiny_modes.h"

#include "amg/coarse/row_sums.h"
#include "amg/measure/measure.h"

#include <math.h>

/* A mode whose energy is a fraction t of its entries leaves about sqrt(t) in each row. One that
 * leaves this many times more does so in rows that weigh next to nothing. */
static const double NULL_ROW_MARGIN = 8;

/* From here on only rows that are exactly zero are left alone. */
static rap_status keep_cancelled_rows(rap_hierarchy *h, rap_scratch scratch)
{
    if (!h->rows.has_null_rows)
        return RAP_SUCCESS;
    (void)rap_clear_cells(h->ctx);
    for (int number = 1; number < h->count; number++)
        RAP_TRY(rap_refresh_level(h, number, true, scratch));
    return rap_check_levels(h, 1, h->count);
}

/* A matrix that is its own coarsest level need not be a diffusion problem at all. */
static rap_status decide_by_row_sums(rap_hierarchy *h)
{
    if (h->count == 1 && !rap_is_diagonally_dominant(&h->levels->a))
        return RAP_SUCCESS;
    const rap_row_sums known = rap_restore_row_sums(h);
    RAP_TRY(keep_cancelled_rows(h, rap_scratch_after(rap_scratch_of(h), RAP_ROW_SUM_VECTORS)));
    return rap_coarsest_restore(&rap_coarsest_level(h)->a, known.sums, known.mode, &h->coarsest);
}

/* A level's part of the tiny modes, and two vectors to work in. Levels take turns in the first two
 * scratch vectors. */
typedef struct level_vectors {
    rap_vec x, first, second;
} level_vectors;

static level_vectors vectors_of(const rap_hierarchy *h, int number)
{
    const rap_scratch scratch = rap_scratch_of(h);
    const rap_vec shape = rap_vector_shape(h, number);
    return (level_vectors){rap_scratch_vec(scratch, number % 2, shape),
                           rap_scratch_vec(scratch, 2, shape), rap_scratch_vec(scratch, 3, shape)};
}

/* x += noise in the rows that are left alone. */
static void add_cancelled_rows(const rap_operator *op, level_vectors v)
{
    rap_context *ctx = op->ctx;
    rap_fill_noise(ctx, 1, v.first);
    rap_core_values(ctx, op->square)
        ->fill_noise(&ctx->queue, v.x.length, v.x.first, 1, NULL, rap_l1_inverse(op),
                     v.second.values);
    rap_combine(ctx, 1, v.first, -1, v.second, v.first);
    rap_combine(ctx, 1, v.x, 1, v.first, v.x);
}

/* x = the part of some noise that the coarsest inverse does not bring back. */
static void find_dropped_modes(const rap_hierarchy *h, level_vectors v)
{
    rap_zero(h->ctx, v.x);
    if (!rap_is_inverted(&h->coarsest))
        return;
    rap_fill_noise(h->ctx, 0, v.x);
    rap_apply_matrix(h->ctx, &rap_coarsest_level(h)->a.matrix, v.x, v.first);
    rap_apply_matrix(h->ctx, &h->coarsest.inverse,
                     rap_with_room(h->ctx, v.first, h->coarsest.level.whole), v.second);
    rap_combine(h->ctx, 1, v.x, -1, v.second, v.x);
}

static bool are_all_null(const rap_hierarchy *h)
{
    find_dropped_modes(h, vectors_of(h, h->count - 1));
    for (int number = h->count - 1; number > 0; number--) {
        const level_vectors v = vectors_of(h, number);
        add_cancelled_rows(&h->levels[number].a, v);
        rap_apply_matrix(h->ctx, &h->levels[number - 1].p, v.x, vectors_of(h, number - 1).x);
    }
    const level_vectors finest = vectors_of(h, 0);
    return rap_relative_image(&h->levels->a, finest.x, finest.first) <=
           NULL_ROW_MARGIN * sqrt(rap_null_tolerance(finest.x.type));
}

static rap_status decide_by_finest_rows(rap_hierarchy *h)
{
    if (h->count == 1 || are_all_null(h))
        return RAP_SUCCESS;
    RAP_TRY(keep_cancelled_rows(h, rap_scratch_of(h)));
    h->is_unresolved = h->rows.most_cancellation * rap_epsilon(h->pattern.value_type) > 1;
    return rap_coarsest_keep_all(&rap_coarsest_level(h)->a, &h->coarsest);
}

/* The factors take the rows that the decisions above have kept. */
static rap_status factorise(rap_hierarchy *h)
{
    rap_level *last = rap_coarsest_level(h);
    if (rap_has_factors(&h->factors))
        RAP_TRY(rap_update_factors(&last->a, &h->factors));
    rap_set_note(last, RAP_NOTE_SMOOTHED_LAST_LEVEL, !rap_solves_last_level(h));
    rap_set_note(last, RAP_NOTE_HOST_SOLVE, h->factors.can_solve && h->ctx->on_gpu);
    return h->ctx->ranks.failure;
}

rap_status rap_finish_coarse_levels(rap_hierarchy *h)
{
    h->is_unresolved = false;
    RAP_TRY(rap_coarsest_update(&rap_coarsest_level(h)->a, h->count == 1, &h->coarsest));
    if (rap_on_any_rank(h->ctx, h->rows.has_null_rows || h->coarsest.dropped_modes > 0)) {
        RAP_TRY(rap_is_scalar(h) ? decide_by_row_sums(h) : decide_by_finest_rows(h));
        h->is_unresolved = rap_on_any_rank(h->ctx, h->is_unresolved || h->coarsest.is_unresolved);
    }
    h->coarsest.amplification = rap_greatest_of_ranks(h->ctx, h->coarsest.amplification);
    return factorise(h);
}
