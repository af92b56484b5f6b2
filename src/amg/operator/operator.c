#include "amg/operator/operator.h"

rap_status rap_set_operator(rap_operator *op, const rap_dist_matrix *a)
{
    op->matrix = *a;
    op->nnz = rap_count_of_ranks(op->ctx, a->csr.nnz);
    RAP_TRY(rap_square_csr(&op->arena, a, &op->square));
    return rap_plan_mirror(&op->arena, a, &op->mirror);
}

void rap_multiply_in_order(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, bool adds,
                           rap_vec to)
{
    rap_operator_values(ctx, a->csr)
        ->multiply_in_order(&ctx->queue, a->csr, rap_fill_ghosts(ctx, &a->columns, x), adds,
                            to.values);
}

double rap_relative_image(const rap_operator *op, rap_vec x, rap_vec image)
{
    rap_fused_spmv spmv = rap_product_spmv(image, false);
    spmv.scales = rap_l1_inverse(op);
    rap_run_spmv(op->ctx, &op->matrix, x, spmv);
    const double largest = rap_largest_size(op->ctx, image);
    return largest / rap_largest_size(op->ctx, x);
}

rap_status rap_copy_modes(rap_arena *arena, rap_local_csr like, const rap_dense *given,
                          rap_modes *modes)
{
    const rap_strided from = rap_dense_fetch(given);
    *modes = (rap_modes){from.cols, rap_allocate_values(arena, like, from.rows * from.cols)};
    RAP_TRY(arena->status);
    rap_operator_values(arena->ctx, like)
        ->copy_modes(&arena->ctx->queue, from.rows, from.values, from.row_stride, from.col_stride,
                     *modes);
    return RAP_SUCCESS;
}

rap_dense rap_dense_of_modes(rap_context *ctx, rap_local_csr like, rap_modes modes)
{
    const rap_array array = {.rows = like.rows,
                             .cols = modes.count,
                             .leading_dimension = modes.count,
                             .values = modes.values,
                             .value_type = like.value_type,
                             .layout = RAP_LAYOUT_ROW_MAJOR};
    return (rap_dense){.ctx = ctx, .array = array, .active = array};
}

/* A prime divides few grids' sides. */
rap_row_sample rap_sample_rows(const rap_operator *op)
{
    const int64_t least_sampled_rows = 1 << 16;
    const rap_partition rows = op->matrix.rows;
    const int64_t stride = rows.total < least_sampled_rows ? 1 : 37;
    const int64_t first = (stride - rows.first % stride) % stride;
    return (rap_row_sample){first, stride, (rows.count - first + stride - 1) / stride};
}
