#include "amg/reuse/anchoring.h"

/* In whole rows. On a 2D grid, freeing this many fixed cells costs about four iterations. */
static const double TOLERATED_LOSS = 8;

static bool depends_on_values(const rap_hierarchy *h)
{
    const int64_t given = h->options.prolongator_count;
    if (given + 1 >= h->options.max_levels || given >= h->count)
        return false;
    const bool is_inverted = given + 1 == h->count && rap_is_inverted(&h->coarsest);
    return !is_inverted;
}

rap_status rap_record_anchoring(rap_hierarchy *h, const float **anchoring)
{
    rap_level *level = h->levels;
    const rap_view a = level->op.view;
    const rap_amg_value_kernels *kernels = rap_amg_values(h->ctx, a);
    *anchoring = NULL;
    if (!depends_on_values(h))
        return RAP_SUCCESS;
    float *recorded = rap_allocate(&level->arena, a.rows, sizeof *recorded);
    RAP_TRY(level->arena.status);
    kernels->sum_rows(&h->ctx->queue, a, level->spare.values);
    kernels->find_anchoring(&h->ctx->queue, a, rap_own_positions(level), level->spare.values,
                            recorded);
    *anchoring = recorded;
    return RAP_SUCCESS;
}

bool rap_is_spent(const rap_hierarchy *h, const float *anchoring)
{
    const rap_level *level = h->levels;
    const rap_view a = level->op.view;
    const rap_amg_value_kernels *kernels = rap_amg_values(h->ctx, a);
    if (!anchoring)
        return false;
    if (!rap_is_compact(&level->op.compact))
        kernels->sum_rows(&h->ctx->queue, a, level->spare.values);
    const double lost = kernels->sum_lost_anchoring(&h->ctx->queue, a, rap_own_positions(level),
                                                    level->spare.values, anchoring);
    return rap_sum_of_ranks(h->ctx, lost) > TOLERATED_LOSS;
}
