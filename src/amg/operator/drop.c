#include "amg/operator/drop.h"

#include "amg/operator/operator.h"

rap_status rap_plan_drop(rap_arena *arena, const rap_dist_matrix *full, rap_drop_rule rule,
                         rap_drop_plan *drop, rap_dist_matrix *kept)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = full->csr;
    const rap_operator_value_kernels *kernels = rap_operator_values(ctx, a);
    *drop = (rap_drop_plan){.full = a,
                            .kept = rap_csr_like(a, a.rows, a.cols),
                            .order = rap_allocate_counts(arena, a, a.nnz),
                            .diagonals = rule.lumps ? rap_allocate_counts(arena, a, a.rows) : NULL};
    drop->kept.sorted = a.sorted;
    RAP_TRY(rap_allocate_offsets(arena, &drop->kept));
    kernels->sort_entries_out(&ctx->queue, *drop, rule, full->columns.lower);
    RAP_TRY(rap_complete_offsets(arena, "a thinned matrix", &drop->kept));
    kernels->fill_kept_columns(&ctx->queue, *drop, full->columns.lower);
    rap_drop_entries(ctx, drop);
    *kept = (rap_dist_matrix){.csr = drop->kept, .rows = full->rows, .columns = full->columns};
    return RAP_SUCCESS;
}

void rap_drop_entries(rap_context *ctx, const rap_drop_plan *drop)
{
    rap_operator_values(ctx, drop->full)->drop_entries(&ctx->queue, *drop);
}
