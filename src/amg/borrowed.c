#include "amg/borrowed.h"

#include "amg/cycle.h"

/* On a GPU, a pass on multivectors gives a row no more than one group of lanes. */
enum { LONGEST_MULTIVECTOR_GPU_ROW = 4096 };

rap_status rap_borrow_levels(const rap_hierarchy *lender, rap_borrowed *borrowed)
{
    rap_context *ctx = borrowed->arena.ctx = lender->ctx;
    rap_level *levels = rap_allocate_host(&borrowed->arena, lender->count, sizeof *levels);
    RAP_TRY(borrowed->arena.status);
    for (int number = 0; number < lender->count; number++) {
        levels[number] = lender->levels[number];
        levels[number].arena = (rap_arena){.ctx = ctx};
    }
    borrowed->h = (rap_hierarchy){.ctx = ctx,
                                  .options = lender->options,
                                  .smoother = lender->smoother,
                                  .levels = levels,
                                  .count = lender->count,
                                  .coarsest = lender->coarsest};
    return RAP_SUCCESS;
}

rap_status rap_add_borrowed_vectors(rap_borrowed *borrowed, int width)
{
    rap_hierarchy *h = &borrowed->h;
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        rap_vec shape = rap_vector_shape(level);
        shape.width = width;
        level->spare = rap_new_vec(&level->arena, shape);
        level->b = level->x = rap_vec_at(shape, NULL);
        if (level->number > 0 || rap_is_scaled(level))
            level->b = rap_new_vec(&level->arena, level->b);
        if (level->number > 0)
            level->x = rap_new_vec(&level->arena, shape);
        RAP_TRY(level->arena.status);
    }
    rap_vec *whole = &h->coarsest.whole;
    *whole = rap_column_shape(&h->coarsest.inverse);
    whole->width = width;
    if (rap_ghost_count(&h->coarsest.inverse.columns) > 0)
        *whole = rap_new_vec(&borrowed->arena, *whole);
    return borrowed->arena.status;
}

void rap_follow_lender(const rap_hierarchy *lender, bool shares_a, rap_borrowed *borrowed)
{
    rap_hierarchy *h = &borrowed->h;
    h->hermiticity = lender->hermiticity;
    h->is_tuned = lender->is_tuned;
    if (shares_a)
        h->levels->op.csr = lender->levels->op.csr;
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        const rap_level *model = &lender->levels[level->number];
        level->notes = model->notes;
        level->node_radius = model->node_radius;
        level->is_mixed = model->is_mixed && rap_has_sell(&level->op.sell);
    }
    rap_record_coarse_levels(h);
}

static rap_status make_for_multivectors(const rap_hierarchy *lender, int width,
                                        rap_borrowed *borrowed)
{
    rap_hierarchy *h = &borrowed->h;
    RAP_TRY(rap_borrow_levels(lender, borrowed));
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        RAP_TRY(rap_fit_to_multivectors(&level->arena, width, &level->op));
        RAP_TRY(rap_fit_to_multivectors(&level->arena, width, &level->transfer.p));
        RAP_TRY(rap_fit_to_multivectors(&level->arena, width, &level->r.result));
    }
    RAP_TRY(rap_fit_to_multivectors(&borrowed->arena, width, &h->coarsest.inverse));
    return rap_add_borrowed_vectors(borrowed, width);
}

rap_status rap_borrow_for_multivectors(const rap_hierarchy *lender, int width,
                                       rap_borrowed *borrowed)
{
    if (borrowed->h.count == 0 || borrowed->h.levels->spare.width != width) {
        rap_release_borrowed(borrowed);
        const rap_status status =
            rap_agree(lender->ctx, make_for_multivectors(lender, width, borrowed));
        if (status != RAP_SUCCESS) {
            rap_release_borrowed(borrowed);
            return status;
        }
    }
    rap_follow_lender(lender, true, borrowed);
    return RAP_SUCCESS;
}

bool rap_suits_multivectors(const rap_hierarchy *h)
{
    for (const rap_level *level = h->levels; h->ctx->on_gpu && level < h->levels + h->count;
         level++)
        if (rap_has_longer_rows(h->ctx, level->op.csr, LONGEST_MULTIVECTOR_GPU_ROW) ||
            (level + 1 < h->levels + h->count &&
             rap_has_longer_rows(h->ctx, level->r.result.csr, LONGEST_MULTIVECTOR_GPU_ROW)))
            return false;
    return true;
}

int64_t rap_borrowed_bytes(const rap_borrowed *borrowed)
{
    int64_t bytes = borrowed->arena.bytes;
    for (int number = 0; number < borrowed->h.count; number++)
        bytes += borrowed->h.levels[number].arena.bytes;
    return bytes;
}

void rap_release_borrowed(rap_borrowed *borrowed)
{
    rap_forget_recording(&borrowed->h);
    for (int number = 0; number < borrowed->h.count; number++)
        rap_release_all(&borrowed->h.levels[number].arena);
    rap_release_all(&borrowed->arena);
    *borrowed = (rap_borrowed){0};
}
