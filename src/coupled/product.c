#include "coupled/product.h"

rap_status rap_plan_product(rap_arena *arena, const rap_dist_matrix *left,
                            const rap_dist_matrix *right, rap_allowance *allowance,
                            rap_product *product)
{
    *product = (rap_product){0};
    RAP_TRY(rap_extend(arena, right, &left->columns, &product->right_rows));
    const rap_status status =
        rap_plan_spgemm(&product->plan, left->csr, rap_extended(&product->right_rows, right->csr),
                        RAP_SORTED_ROWS, allowance, arena, &product->planned);
    rap_move_all(&product->plan.arena, arena);
    RAP_TRY(status);
    const rap_dist_matrix result = {
        .csr = product->planned, .rows = left->rows, .columns = product->right_rows.columns};
    return rap_finalize(arena, &result, right->columns.own, &product->matrix);
}

void rap_compute_product(rap_context *ctx, const rap_product *product, rap_local_csr left,
                         rap_local_csr right)
{
    rap_compute_spgemm(&product->plan, left, rap_refresh(ctx, &product->right_rows, right),
                       product->planned);
}
