#include "amg/reuse/anchoring.h"

/* In whole rows. On a 2D grid, freeing this many fixed cells costs about four iterations. */
static const double TOLERATED_LOSS = 8;

static void measure(const rap_hierarchy *h, rap_vec anchoring)
{
    const rap_level *level = h->levels;
    rap_amg_values(h->ctx, level->a)
        ->find_anchoring(&h->ctx->queue, level->op.view, rap_own_positions(level),
                         anchoring.values);
}

static bool depends_on_values(const rap_hierarchy *h)
{
    const int64_t given = h->options.prolongator_count;
    if (given + 1 >= h->options.max_levels || given >= h->count)
        return false;
    const bool is_inverted = given + 1 == h->count && rap_is_inverted(&h->coarsest);
    return !is_inverted;
}

rap_status rap_record_anchoring(rap_hierarchy *h, rap_vec *anchoring)
{
    *anchoring = (rap_vec){0};
    if (!depends_on_values(h))
        return RAP_SUCCESS;
    *anchoring = rap_new_vec(&h->levels->arena, rap_row_shape(&h->levels->op));
    RAP_TRY(h->levels->arena.status);
    measure(h, *anchoring);
    return RAP_SUCCESS;
}

bool rap_is_spent(const rap_hierarchy *h, rap_vec anchoring)
{
    const rap_vec now = h->levels->spare;
    if (!anchoring.values)
        return false;
    measure(h, now);
    const double lost =
        rap_amg_values(h->ctx, h->levels->a)
            ->sum_lost_anchoring(&h->ctx->queue, now.length, anchoring.values, now.values);
    return rap_sum_of_ranks(h->ctx, lost) > TOLERATED_LOSS;
}
