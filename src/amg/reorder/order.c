#include "amg/reorder/order.h"

#include "amg/operator/labels.h"

/* The transpose of the parents' label matrix lists each one's children. */
static rap_status list_children(rap_arena *scratch, const rap_dist_matrix *p,
                                rap_permutation coarse, rap_transpose *children)
{
    rap_context *ctx = scratch->ctx;
    rap_local_csr parents;
    void *labels = rap_allocate_labels(scratch, p->csr, p->csr.rows);
    RAP_TRY(scratch->status);
    rap_reorder_values(ctx, p->csr)
        ->label_parents(&ctx->queue, p->csr, rap_own_renumbering(&p->columns, coarse), labels);
    RAP_TRY(rap_label_matrix(scratch, p->csr, labels, p->csr.cols + 1, &parents));
    return rap_transpose_pattern(scratch, parents, children);
}

rap_status rap_refine_order(rap_arena *arena, const rap_dist_matrix *p, rap_permutation *order)
{
    rap_context *ctx = arena->ctx;
    rap_arena scratch = {.ctx = ctx};
    rap_transpose children = {0};
    const rap_status status = list_children(&scratch, p, *order, &children);
    rap_move_buffer(&scratch, children.csr.columns, arena);
    rap_release_all(&scratch);
    RAP_TRY(status);
    rap_release(arena, order->rows);
    rap_release(arena, order->places);
    *order =
        (rap_permutation){children.csr.columns, rap_allocate_labels(arena, p->csr, p->csr.rows)};
    RAP_TRY(arena->status);
    rap_reorder_values(ctx, p->csr)->invert(&ctx->queue, p->csr.rows, *order);
    return RAP_SUCCESS;
}

rap_status rap_lines_per_row(rap_arena *scratch, const rap_dist_matrix *a, rap_permutation order,
                             double *lines)
{
    rap_context *ctx = scratch->ctx;
    uint8_t *tables = rap_allocate_zeros(scratch, RAP_SAMPLED_PANELS, RAP_LINE_TABLE);
    RAP_TRY(scratch->status);
    const int64_t marks = rap_reorder_values(ctx, a->csr)
                              ->count_lines(&ctx->queue, a->csr, order.rows,
                                            rap_own_renumbering(&a->columns, order), tables);
    rap_release(scratch, tables);
    *lines = (double)rap_count_of_ranks(ctx, marks) /
             (double)rap_count_of_ranks(ctx, (int64_t)RAP_SAMPLED_PANELS * RAP_PANEL_ROWS);
    return ctx->ranks.failure;
}
