#include "coupled/isolation.h"

#include "coupled/whole.h"

rap_status rap_plan_isolation(rap_arena *arena, const rap_dist_matrix *a, rap_isolation *isolation)
{
    isolation->keeps = rap_new_vec(arena, rap_column_shape(a));
    isolation->shifts = rap_new_vec(arena, rap_row_shape(a));
    return arena->status;
}

void rap_isolate(rap_context *ctx, const rap_isolation *isolation, const rap_dist_matrix *a)
{
    rap_coupled_values(ctx, a->csr)
        ->isolate_rows(&ctx->queue, a->csr, a->columns.lower,
                       rap_fill_ghosts(ctx, &a->columns, isolation->keeps),
                       isolation->shifts.values);
}
