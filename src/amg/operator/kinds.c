#include "amg/operator/kinds.h"

rap_status rap_check_block_size(rap_context *ctx, int64_t block_size, int64_t rows)
{
    if (rows % block_size == 0)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "the block size %" PRId64 " does not divide the matrix's %" PRId64 " rows%s",
                    block_size, rows, rap_is_alone(ctx) ? "" : " on one of the ranks");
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

static rap_status add_ghosts(rap_arena *arena, const rap_index_map *points, const int32_t *own,
                             const int32_t **kinds)
{
    int32_t *of_point = rap_allocate_around(arena, points, sizeof *own, own);
    RAP_TRY(arena->status);
    *kinds = of_point;
    return rap_fill_around(arena->ctx, points, sizeof *own, own, of_point);
}

rap_status rap_kinds_of_points(rap_arena *arena, const rap_operator *op, int64_t block_size,
                               const int32_t *own, const int32_t **kinds)
{
    const rap_local_csr a = op->matrix.csr;
    *kinds = NULL;
    if (own || block_size <= 1)
        return own ? add_ghosts(arena, &op->matrix.columns, own, kinds) : RAP_SUCCESS;
    int32_t *interleaved = rap_allocate(arena, a.rows, sizeof *interleaved);
    RAP_TRY(arena->status);
    rap_operator_pattern(op->ctx, a)
        ->interleave_kinds(&op->ctx->queue, a.rows, block_size, interleaved);
    return add_ghosts(arena, &op->matrix.columns, interleaved, kinds);
}

/* A coarse row has the kind of any row that it restricts from. */
rap_status rap_inherit_kinds(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                             const rap_dist_matrix *r, const int32_t *finer, const int32_t **kinds)
{
    int32_t *own = rap_allocate(arena, op->matrix.csr.rows, sizeof *own);
    RAP_TRY(arena->status);
    RAP_TRY(add_ghosts(scratch, &r->columns, finer, &finer));
    rap_operator_pattern(op->ctx, r->csr)->inherit_kinds(&op->ctx->queue, r->csr, finer, own);
    return add_ghosts(arena, &op->matrix.columns, own, kinds);
}

rap_status rap_uncouple(rap_arena *arena, const rap_operator *op, const int32_t *kinds,
                        void **values)
{
    const rap_local_csr a = op->square;
    *values = rap_allocate_values(arena, a, a.nnz);
    RAP_TRY(arena->status);
    rap_operator_values(op->ctx, a)->uncouple(&op->ctx->queue, a, kinds, *values);
    return RAP_SUCCESS;
}
