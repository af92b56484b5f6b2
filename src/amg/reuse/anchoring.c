#include "amg/reuse/anchoring.h"

/* In whole rows. On a 2D grid, freeing this many fixed cells costs about four iterations. */
static const double TOLERATED_LOSS = 8;

rap_status rap_record_anchoring(rap_level *level, const uint16_t **anchoring)
{
    rap_context *ctx = level->arena.ctx;
    const rap_local_csr a = level->op.csr;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    uint16_t *recorded = rap_allocate(&level->arena, a.rows, sizeof *recorded);
    RAP_TRY(level->arena.status);
    kernels->sum_rows(&ctx->queue, a, level->spare.values);
    kernels->find_anchoring(&ctx->queue, a, rap_own_positions(level), level->spare.values,
                            recorded);
    *anchoring = recorded;
    return RAP_SUCCESS;
}

const void *rap_finest_row_sums(const rap_level *level)
{
    rap_context *ctx = level->arena.ctx;
    const rap_local_csr a = level->op.csr;
    if (!rap_has_sell(&level->op.sell))
        rap_amg_values(ctx, a)->sum_rows(&ctx->queue, a, level->spare.values);
    return level->spare.values;
}

bool rap_is_unanchored(rap_context *ctx, double lost)
{
    return rap_sum_of_ranks(ctx, lost) > TOLERATED_LOSS;
}
