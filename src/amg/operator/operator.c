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
