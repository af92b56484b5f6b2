/* The public matrix in block CSR. Its node pattern is read, and checked, as a matrix of its own. */
#include "parallel/nodes.h"

#include <rapamg/bsr.h>
#include <rapamg/ranks.h>

enum { LONGEST_SIDE = 1024 };

static rap_status read_bsr(rap_context *ctx, const rap_bsr *given, bool is_distributed,
                           rap_bsr *bsr)
{
    RAP_TRY(rap_read_struct(ctx, "bsr", given, bsr, sizeof *bsr));
    if (bsr->block_width == 0)
        bsr->block_width = bsr->block_height;
    RAP_TRY(rap_check_range(ctx, "block_height", bsr->block_height, 1, LONGEST_SIDE));
    RAP_TRY(rap_check_range(ctx, "block_width", bsr->block_width, 1, LONGEST_SIDE));
    RAP_TRY(rap_check_enum(ctx, "block_layout", (int)bsr->block_layout, RAP_LAYOUT_ROW_MAJOR));
    if (bsr->wide_columns && !is_distributed)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "wide_columns is only for rap_matrix_wrap_bsr_rows");
    return RAP_SUCCESS;
}

static rap_csr pattern_of(const rap_bsr *bsr)
{
    return (rap_csr){sizeof(rap_csr),  bsr->rows,    bsr->cols,   bsr->nnz,
                     bsr->row_offsets, bsr->columns, bsr->values, bsr->value_type,
                     bsr->index_type,  bsr->memory,  bsr->base};
}

static rap_packed_blocks blocks_of(const rap_bsr *bsr)
{
    return (rap_packed_blocks){{bsr->block_height, bsr->block_width},
                               bsr->block_layout == RAP_LAYOUT_ROW_MAJOR,
                               bsr->values};
}

/* Kernels cannot reach host arrays from a GPU, so those get a copy there. */
static rap_status stage_blocks(rap_arena *arena, const rap_bsr *bsr, rap_local_csr a,
                               rap_packed_blocks *blocks)
{
    *blocks = blocks_of(bsr);
    if (bsr->memory != arena->ctx->memory)
        blocks->values = rap_allocate(arena, a.nnz, rap_value_size(a.value_type));
    return arena->status;
}

static rap_status expand(rap_arena *arena, const rap_bsr *bsr, const rap_matrix *pattern,
                         rap_matrix **matrix)
{
    const rap_node_shape shape = blocks_of(bsr).shape;
    rap_packed_blocks blocks;
    rap_dist_matrix a;
    RAP_TRY(pattern->distributed
                ? rap_expand_dist(arena, pattern->distributed, shape, &a)
                : rap_expand_pattern(arena, "the matrix", pattern->csr, shape, &a.csr));
    RAP_TRY(stage_blocks(arena, bsr, a.csr, &blocks));
    RAP_TRY(pattern->distributed ? rap_adopt_dist(arena, &a, matrix)
                                 : rap_matrix_adopt(arena, a.csr, matrix));
    /* The pattern's order is known better than that of its long rows, and is the same on all ranks.
     */
    (*matrix)->csr = a.csr;
    (*matrix)->blocks = blocks;
    (*matrix)->borrowed_blocks = bsr->values;
    return RAP_SUCCESS;
}

static rap_status wrap_distributed_pattern(rap_context *ctx, const rap_bsr *bsr,
                                           rap_matrix **pattern)
{
    const rap_rows rows = {sizeof rows,
                           bsr->rows,
                           bsr->cols,
                           bsr->nnz,
                           bsr->row_offsets,
                           bsr->columns,
                           bsr->values,
                           bsr->value_type,
                           bsr->index_type,
                           bsr->memory,
                           bsr->base,
                           bsr->wide_columns,
                           0};
    RAP_TRY(rap_check_same(ctx, "the shape of their blocks",
                           rap_fold((uint64_t)bsr->block_height, bsr->block_width)));
    return rap_matrix_wrap_rows(ctx, &rows, pattern);
}

/* The caller destroys *matrix also after a failure. */
static rap_status wrap(rap_context *ctx, const rap_bsr *given, bool is_distributed,
                       rap_matrix **matrix)
{
    rap_bsr bsr;
    rap_matrix *pattern = NULL;
    RAP_TRY(read_bsr(ctx, given, is_distributed, &bsr));
    const rap_csr csr = pattern_of(&bsr);
    RAP_TRY(is_distributed ? wrap_distributed_pattern(ctx, &bsr, &pattern)
                           : rap_matrix_wrap(ctx, &csr, &pattern));
    rap_arena arena = {.ctx = ctx};
    const rap_status status = expand(&arena, &bsr, pattern, matrix);
    rap_release_all(&arena);
    rap_matrix_destroy(pattern);
    return status;
}

static rap_status wrap_checked(rap_context *ctx, const rap_bsr *bsr, bool is_distributed,
                               rap_matrix **result)
{
    if (result)
        *result = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_matrix *matrix = NULL;
    rap_status status = rap_check_pointer(ctx, "matrix", result);
    if (status == RAP_SUCCESS)
        status = wrap(ctx, bsr, is_distributed, &matrix);
    if (is_distributed)
        return rap_hand_over_matrix(ctx, status, matrix, result);
    if (status == RAP_SUCCESS)
        *result = matrix;
    return status;
}

rap_status rap_matrix_wrap_bsr(rap_context *ctx, const rap_bsr *bsr, rap_matrix **matrix)
{
    return wrap_checked(ctx, bsr, false, matrix);
}

rap_status rap_matrix_wrap_bsr_rows(rap_context *ctx, const rap_bsr *bsr, rap_matrix **matrix)
{
    return wrap_checked(ctx, bsr, true, matrix);
}

static rap_status check_target(const rap_matrix *matrix, const rap_csr *to, rap_node_shape shape)
{
    rap_context *ctx = matrix->ctx;
    const rap_local_csr a = matrix->csr;
    RAP_TRY(rap_check_types(ctx, "bsr", rap_as_local_csr(to), a));
    if (!rap_has_whole_blocks(ctx, a, shape))
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_STRUCTURE,
                        "the matrix's entries do not fill whole blocks of %d x %d, each once",
                        (int)shape.rows, (int)shape.cols);
    const int64_t blocks = a.nnz / shape.rows / shape.cols;
    if (to->rows != a.rows / shape.rows || to->cols != a.cols / shape.cols || to->nnz != blocks)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "bsr must be %" PRId64 " x %" PRId64 " with %" PRId64 " blocks",
                        a.rows / shape.rows, a.cols / shape.cols, blocks);
    const rap_footprint source = rap_matrix_footprint("matrix", matrix);
    rap_footprint target = rap_csr_footprint("bsr", to);
    target.arrays[RAP_VALUES].bytes = to->values ? rap_values_bytes(a) : 0;
    RAP_TRY(rap_check_array(ctx, "values", to->values, to->values ? a.nnz : 0, to->memory));
    for (int array = RAP_OFFSETS; array <= RAP_COLUMNS; array++)
        RAP_TRY(rap_check_outside(ctx, target.arrays[array], &source, 1));
    RAP_TRY(rap_check_apart(ctx, target.arrays[RAP_OFFSETS], target.arrays[RAP_COLUMNS]));
    return rap_check_values_outside(ctx, &target, &source, 1);
}

static rap_status export_blocks(rap_arena *scratch, const rap_matrix *matrix, const rap_bsr *given)
{
    rap_context *ctx = matrix->ctx;
    rap_bsr bsr;
    rap_csr to;
    rap_local_csr pattern;
    rap_packed_blocks blocks;
    RAP_TRY(rap_check_whole(ctx, "the matrix", matrix));
    RAP_TRY(read_bsr(ctx, given, false, &bsr));
    const rap_csr described = pattern_of(&bsr);
    RAP_TRY(rap_read_csr(ctx, &described, &to));
    RAP_TRY(check_target(matrix, &to, blocks_of(&bsr).shape));
    rap_local_csr a = rap_matrix_fetch(matrix);
    a.nodes = blocks_of(&bsr).shape;
    RAP_TRY(rap_node_pattern(scratch, a, &pattern));
    RAP_TRY(stage_blocks(scratch, &bsr, a, &blocks));
    RAP_TRY(rap_export_pattern(ctx, pattern, &to));
    if (bsr.values)
        rap_pack_blocks(ctx, a, blocks, bsr.values);
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_matrix_export_bsr(const rap_matrix *matrix, const rap_bsr *bsr)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_arena scratch = {.ctx = matrix->ctx};
    const rap_status status = export_blocks(&scratch, matrix, bsr);
    rap_release_all(&scratch);
    return status;
}
