/* The tentative prolongator; kernels/tentative.h has its definition. */
#include "amg/labels.h"
#include "amg/transfer/aggregation.h"

static rap_status hand_over(rap_arena *kept, const rap_aggregates *aggregates, int64_t modes,
                            const void *starts, const void *factors, rap_transfer *transfer)
{
    rap_context *ctx = kept->ctx;
    const rap_view t = transfer->p;
    rap_unknowns *coarse = rap_allocate_host(kept, 1, sizeof *coarse);
    void *of_row = rap_allocate_labels(kept, t, t.cols);
    const rap_modes coarse_modes = {modes, rap_allocate_values(kept, t, t.cols * modes)};
    RAP_TRY(kept->status);
    rap_transfer_values(ctx, t)->coarsen_modes(&ctx->queue, aggregates->count, starts, factors,
                                               coarse_modes, of_row);
    coarse->nodes =
        modes > 1 ? (rap_nodes){aggregates->count, of_row, NULL} : (rap_nodes){t.cols, NULL, NULL};
    coarse->modes = coarse_modes;
    transfer->handover = coarse;
    return RAP_SUCCESS;
}

rap_status rap_tentative_transfer(const rap_transfer_job *job, rap_modes modes,
                                  const rap_aggregates *aggregates, rap_transfer *transfer)
{
    rap_arena *scratch = job->scratch;
    rap_context *ctx = scratch->ctx;
    const rap_view a = job->level->a;
    const rap_transfer_value_kernels *kernels = rap_transfer_values(ctx, a);
    const rap_modes q = {modes.count, rap_allocate_values(scratch, a, a.rows * modes.count)};
    void *factors = rap_allocate_values(scratch, a, aggregates->count * modes.count * modes.count);
    void *starts = rap_allocate_counts(scratch, a, aggregates->count);
    rap_view members;
    RAP_TRY(rap_class_members(scratch, a, aggregates->of_row, aggregates->count, &members));
    rap_copy_within(ctx, q.values, modes.values, rap_vector_bytes(a) * (size_t)modes.count);
    kernels->orthonormalise(&ctx->queue, members, q, factors, starts);
    rap_view *t = &transfer->p;
    *t = rap_view_like(a, a.rows, 0);
    t->sorted = true;
    RAP_TRY(rap_scan(ctx, starts, aggregates->count, rap_offset_size(a.index_type), &t->cols));
    RAP_TRY(rap_allocate_offsets(job->kept, t));
    kernels->count_tentative(&ctx->queue, aggregates->of_row, starts, *t);
    RAP_TRY(rap_complete_offsets(job->kept, "P", t));
    kernels->fill_tentative(&ctx->queue, aggregates->of_row, starts, q, *t);
    return hand_over(job->kept, aggregates, modes.count, starts, factors, transfer);
}
