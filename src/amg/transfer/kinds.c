#include "amg/transfer/kinds.h"

/* A coarse row has the kind of any row that it restricts from. */
static rap_status inherit_kinds(const rap_transfer_job *job, int32_t *kinds)
{
    rap_context *ctx = job->kept->ctx;
    const rap_dist_matrix *r = &job->level[-1].r.result;
    int32_t *finer = rap_allocate_around(job->scratch, &r->columns, sizeof *finer, job->handover);
    RAP_TRY(job->scratch->status);
    RAP_TRY(rap_fill_around(ctx, &r->columns, sizeof *finer, job->handover, finer));
    rap_amg_pattern(ctx, r->csr)->inherit_kinds(&ctx->queue, r->csr, finer, kinds);
    return RAP_SUCCESS;
}

static rap_status share_kinds(rap_arena *arena, const rap_level *level, const int32_t *own,
                              const int32_t **kinds)
{
    const rap_index_map *points = &level->op.columns;
    int32_t *of_point = rap_allocate_around(arena, points, sizeof *own, own);
    RAP_TRY(arena->status);
    *kinds = of_point;
    return rap_fill_around(arena->ctx, points, sizeof *own, own, of_point);
}

rap_status rap_kinds_of_points(rap_arena *arena, const rap_level *level, int64_t block_size,
                               const int32_t *given, const int32_t **kinds)
{
    const rap_local_csr a = level->op.csr;
    *kinds = NULL;
    if (given || block_size <= 1)
        return given ? share_kinds(arena, level, given, kinds) : RAP_SUCCESS;
    int32_t *own = rap_allocate(arena, a.rows, sizeof *own);
    RAP_TRY(arena->status);
    rap_amg_pattern(arena->ctx, a)->interleave_kinds(&arena->ctx->queue, a.rows, block_size, own);
    return share_kinds(arena, level, own, kinds);
}

static rap_status find_kinds(const rap_transfer_job *job, const int32_t **kinds)
{
    if (!job->handover)
        return rap_kinds_of_points(job->kept, job->level, job->block_size, job->kinds, kinds);
    int32_t *own = rap_allocate(job->kept, job->level->op.csr.rows, sizeof *own);
    RAP_TRY(job->kept->status);
    RAP_TRY(inherit_kinds(job, own));
    return share_kinds(job->kept, job->level, own, kinds);
}

rap_status rap_find_strength_by_kind(const rap_transfer_job *job, rap_strength *strength,
                                     rap_transfer *transfer)
{
    rap_context *ctx = job->scratch->ctx;
    const rap_level *level = job->level;
    rap_local_csr a = level->a;
    RAP_TRY(find_kinds(job, &transfer->kinds));
    if (transfer->kinds) {
        transfer->handover = rap_own_items(&level->op.columns, sizeof(int32_t), transfer->kinds);
        a.values = rap_allocate_values(job->scratch, a, a.nnz);
        RAP_TRY(job->scratch->status);
        rap_amg_values(ctx, a)->uncouple(&ctx->queue, level->a, transfer->kinds, a.values);
    }
    RAP_TRY(rap_find_strength(job->scratch, level, a, job->options->strength_threshold,
                              job->options->max_row_sum, strength));
    if (transfer->kinds)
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
