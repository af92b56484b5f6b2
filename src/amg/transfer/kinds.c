#include "amg/transfer/kinds.h"

/* A coarse row has the kind of any row that it restricts from. */
static rap_status inherit_kinds(const rap_transfer_job *job, int32_t *kinds)
{
    rap_context *ctx = job->kept->ctx;
    const rap_operator *r = &job->level[-1].r.result;
    int32_t *finer = rap_allocate_around(job->scratch, &r->columns, sizeof *finer, job->handover);
    RAP_TRY(job->scratch->status);
    RAP_TRY(rap_fill_around(ctx, &r->columns, sizeof *finer, job->handover, finer));
    rap_amg_pattern(ctx, r->view)->inherit_kinds(&ctx->queue, r->view, finer, kinds);
    return RAP_SUCCESS;
}

static rap_status find_kinds(const rap_transfer_job *job, const int32_t **kinds)
{
    rap_context *ctx = job->kept->ctx;
    const rap_view a = job->level->op.view;
    *kinds = job->kinds;
    if (job->kinds || (!job->handover && job->block_size <= 1))
        return RAP_SUCCESS;
    int32_t *found = rap_allocate(job->kept, a.rows, sizeof *found);
    RAP_TRY(job->kept->status);
    *kinds = found;
    if (job->handover)
        return inherit_kinds(job, found);
    rap_amg_pattern(ctx, a)->interleave_kinds(&ctx->queue, a.rows, job->block_size, found);
    return RAP_SUCCESS;
}

static rap_status uncouple(const rap_transfer_job *job, rap_transfer *transfer, rap_view *a)
{
    rap_context *ctx = job->scratch->ctx;
    const rap_level *level = job->level;
    const rap_space *points = &level->op.columns;
    const int32_t *kinds = transfer->handover;
    int32_t *of_point = rap_allocate_around(job->kept, points, sizeof *kinds, kinds);
    RAP_TRY(job->kept->status);
    transfer->kinds = of_point;
    *a = level->a;
    a->values = rap_allocate_values(job->scratch, *a, a->nnz);
    RAP_TRY(job->scratch->status);
    RAP_TRY(rap_fill_around(ctx, points, sizeof *kinds, kinds, of_point));
    rap_amg_values(ctx, *a)->uncouple(&ctx->queue, level->a, of_point, a->values);
    return RAP_SUCCESS;
}

rap_status rap_find_strength_by_kind(const rap_transfer_job *job, rap_strength *strength,
                                     rap_transfer *transfer)
{
    rap_view a = job->level->a;
    const int32_t *kinds = NULL;
    RAP_TRY(find_kinds(job, &kinds));
    transfer->handover = kinds;
    if (kinds)
        RAP_TRY(uncouple(job, transfer, &a));
    RAP_TRY(rap_find_strength(job->scratch, job->level, a, job->options->strength_threshold,
                              job->options->max_row_sum, strength));
    if (kinds)
        rap_release(job->scratch, a.values);
    return RAP_SUCCESS;
}

rap_status rap_copy_kinds(rap_arena *arena, const int32_t *given, int64_t rows,
                          const int32_t **kinds)
{
    int32_t *copy = rap_allocate(arena, rows, sizeof *copy);
    RAP_TRY(arena->status);
    rap_upload(arena->ctx, copy, given, (size_t)rows * sizeof *copy);
    *kinds = copy;
    return RAP_SUCCESS;
}
