#include "amg/reorder/reordering.h"

#include "amg/operator/labels.h"
#include "amg/operator/storage.h"

static rap_status permute_pattern(rap_arena *arena, rap_local_csr from, const void *rows,
                                  rap_renumbering columns, rap_local_csr *to)
{
    rap_context *ctx = arena->ctx;
    int64_t longest_row = 0;
    *to = from;
    to->sorted &= !columns.places;
    to->columns = rap_allocate_labels(arena, from, from.nnz);
    RAP_TRY(arena->status);
    if (rows) {
        to->values = NULL;
        RAP_TRY(rap_allocate_offsets(arena, to));
        rap_reorder_values(ctx, from)->count_pattern(&ctx->queue, from, rows, *to);
        RAP_TRY(rap_scan_offsets(ctx, "the matrix", to, &longest_row));
    }
    rap_reorder_values(ctx, from)->fill_pattern(&ctx->queue, from, rows, columns, *to);
    return RAP_SUCCESS;
}

/* The halo sends the same items, from their new places. */
static rap_status permute_halo(rap_arena *arena, rap_renumbering columns, rap_dist_matrix *a)
{
    rap_comm_plan *halo = &a->columns.halo;
    int64_t *places = rap_allocate(arena, halo->out.items, sizeof *places);
    RAP_TRY(arena->status);
    rap_reorder_values(arena->ctx, a->csr)
        ->renumber(&arena->ctx->queue, halo->out.items, halo->places, columns, places);
    halo->places = places;
    return RAP_SUCCESS;
}

static rap_status replace_copy(rap_arena *arena, const void *rows, bool is_exact,
                               rap_dist_matrix *a, rap_dist_matrix *permuted)
{
    const rap_sell_request request = {
        .is_exact = is_exact, .is_permuted = true, .source_rows = rows};
    const bool was_exact = a->sell.is_exact;
    rap_release_sell(arena, &a->sell);
    RAP_TRY(rap_plan_sell(arena, permuted->csr, request, &permuted->sell));
    permuted->sell.reach = a->csr.rows;
    rap_release_columns(arena, &permuted->csr);
    a->sell = permuted->sell;
    a->sell.is_exact = was_exact;
    a->sell.only_fills = true;
    rap_refill(arena->ctx, a);
    return RAP_SUCCESS;
}

/* Either order may be all zeros. Rows with ghosts end up anywhere, so all wait for the halo. */
static rap_status permute(rap_arena *arena, rap_permutation rows, rap_permutation columns,
                          bool is_exact, rap_dist_matrix *a, rap_dist_matrix *permuted)
{
    const rap_renumbering renumbering = rap_own_renumbering(&a->columns, columns);
    *permuted = *a;
    if (rows.rows)
        permuted->inner_begin = permuted->inner_end = 0;
    RAP_TRY(permute_pattern(arena, a->csr, rows.rows, renumbering, &permuted->csr));
    if (columns.places)
        RAP_TRY(permute_halo(arena, renumbering, permuted));
    return rap_has_sell(&a->sell) ? replace_copy(arena, rows.rows, is_exact, a, permuted)
                                  : RAP_SUCCESS;
}

/* The way back runs the SELL kernels without a copy. They sum a dot product with its result as the
 * level's last sweep would have. */
static rap_status make_permutations(rap_arena *arena, const rap_dist_matrix *a,
                                    rap_permutation order, rap_reordering *made)
{
    const rap_sell_request without_copy = {.is_exact = true, .saves_memory = true};
    rap_dist_matrix *back = &made->out_of;
    *back = (rap_dist_matrix){.rows = a->rows, .columns = {.own = a->rows}};
    RAP_TRY(rap_label_matrix(arena, a->csr, order.places, a->csr.rows, &back->csr));
    made->into = *back;
    made->into.csr.columns = order.rows;
    return rap_add_sell(arena, without_copy, back);
}

/* The Krylov method no longer reads A's copy, so that has low words only if the cycle needs them.
 */
rap_status rap_reorder(rap_arena *arena, rap_permutation order, rap_operator *a, rap_dist_matrix *p,
                       rap_dist_matrix *r, rap_reordering *made)
{
    const rap_permutation same = {0};
    *made = (rap_reordering){.l1_inverse = rap_allocate_values(arena, a->square, p->csr.rows)};
    made->lumps = a->lumps ? rap_allocate(arena, p->csr.rows, sizeof *a->lumps) : NULL;
    RAP_TRY(arena->status);
    RAP_TRY(make_permutations(arena, &a->matrix, order, made));
    RAP_TRY(permute(&a->arena, order, order, !a->is_mixed, &a->matrix, &made->a));
    if (a->lumps) {
        rap_shorten_sell(&a->arena, &made->a.sell);
        a->matrix.sell.arrays = made->a.sell.arrays;
    }
    RAP_TRY(permute(arena, order, same, p->sell.is_exact, p, &made->p));
    RAP_TRY(permute(arena, same, order, r->sell.is_exact, r, &made->r));
    rap_release(arena, order.places);
    return RAP_SUCCESS;
}

void rap_reorder_diagonal(const rap_operator *a, uint64_t version, rap_reordering *reordering)
{
    if (rap_is_reordered(reordering) && reordering->version != version)
        rap_reorder_values(a->ctx, a->square)
            ->gather_diagonal(&a->ctx->queue, a->matrix.csr.rows, reordering->into.csr.columns,
                              (rap_row_factors){(void *)rap_l1_inverse(a), a->lumps},
                              (rap_row_factors){reordering->l1_inverse, reordering->lumps});
    reordering->version = version;
}
