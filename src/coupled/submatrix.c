#include "coupled/submatrix.h"

rap_status rap_plan_submatrix(rap_arena *arena, rap_submatrix_job job, rap_partition rows,
                              const rap_index_map *columns, rap_partition owners,
                              rap_submatrix *sub)
{
    rap_context *ctx = arena->ctx;
    job.to = rap_csr_like(job.from, rows.count, rap_local_size(columns));
    job.to.sorted = job.from.sorted;
    job.to.may_repeat = job.from.may_repeat;
    RAP_TRY(rap_allocate_offsets(arena, &job.to));
    rap_nodes_values(ctx, job.from)->count_submatrix(&ctx->queue, job);
    RAP_TRY(rap_complete_offsets(arena, "a block of the matrix", &job.to));
    sub->job = job;
    rap_fill_submatrix(ctx, sub, job.from);
    const rap_dist_matrix block = {.csr = job.to, .rows = rows, .columns = *columns};
    return rap_finalize(arena, &block, owners, &sub->matrix);
}

void rap_fill_submatrix(rap_context *ctx, const rap_submatrix *sub, rap_local_csr from)
{
    rap_submatrix_job job = sub->job;
    job.from = from;
    rap_nodes_values(ctx, from)->fill_submatrix(&ctx->queue, job);
}
