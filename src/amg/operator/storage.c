/* The choices read global sizes alone, so that the cycle does not depend on the ranks. */
#include "amg/operator/storage.h"

#include "core/nodes.h"

/* A GPU thread takes a whole row of a copy. An H100 is faster on the CSR below so many rows. */
enum { LEAST_GPU_ROWS = 1 << 15 };

/* A row far longer than the mean makes its slice mostly padding, and keeps the others waiting. */
enum { LONG_ROW_FACTOR = 8, LEAST_LONG_ROW = 64 };

static bool has_even_rows(rap_context *ctx, rap_storage how, const rap_dist_matrix *a)
{
    const int64_t mean = rap_count_of_ranks(ctx, a->csr.nnz) / (a->rows.total + 1) + 1;
    const int64_t even = LEAST_LONG_ROW + LONG_ROW_FACTOR * mean;
    const bool is_strict = !how.is_forced && even < RAP_LONGEST_SELL_ROW;
    return !rap_has_longer_rows(ctx, a->csr, is_strict ? even : RAP_LONGEST_SELL_ROW);
}

static bool suits_sell(rap_context *ctx, rap_storage how, const rap_dist_matrix *a)
{
    const bool has_few_rows = ctx->on_gpu && a->rows.total < LEAST_GPU_ROWS && !how.is_forced;
    return !has_few_rows && has_even_rows(ctx, how, a);
}

/* A row of more entries would overflow a GPU lane's counts. */
static bool suits_node_spmv(rap_context *ctx, const rap_dist_matrix *a)
{
    const rap_node_shape shape = a->csr.nodes;
    return rap_has_nodes(a->csr) && shape.rows <= RAP_MOST_NODE_ROWS &&
           shape.cols <= RAP_MOST_NODE_ROWS &&
           !rap_has_longer_rows(ctx, a->csr, INT32_MAX / (2 * RAP_MOST_NODE_ROWS));
}

static rap_status store_by_node(rap_arena *arena, rap_storage how, bool is_copied,
                                rap_dist_matrix *a)
{
    const bool has_high_words = is_copied && how.may_round && !how.saves_memory;
    return rap_plan_node_copy(arena, a->csr, is_copied, has_high_words, &a->sell);
}

rap_status rap_store_a(rap_arena *arena, rap_storage how, rap_dist_matrix *a)
{
    if (suits_node_spmv(arena->ctx, a))
        return store_by_node(arena, how, how.wants_sell, a);
    if (!how.wants_sell || !suits_sell(arena->ctx, how, a))
        return RAP_SUCCESS;
    const rap_sell_request request = {
        .is_exact = how.needs_exact_a, .finds_reach = true, .saves_memory = how.saves_memory_on_a};
    return rap_add_sell(arena, request, a);
}

/* The cycle is symmetric only if it rounds both P and R, or neither. */
rap_status rap_store_transfers(rap_arena *arena, rap_storage how, const rap_dist_matrix *a,
                               rap_dist_matrix *p, rap_dist_matrix *r)
{
    rap_context *ctx = arena->ctx;
    if (suits_node_spmv(ctx, p) && suits_node_spmv(ctx, r)) {
        RAP_TRY(store_by_node(arena, how, rap_has_sell(&a->sell), p));
        return store_by_node(arena, how, rap_has_sell(&a->sell), r);
    }
    if (!rap_has_sell(&a->sell) || !has_even_rows(ctx, how, p))
        return RAP_SUCCESS;
    rap_sell_request request = {.is_exact = !how.may_round, .saves_memory = how.saves_memory};
    if (suits_sell(ctx, how, r))
        RAP_TRY(rap_add_sell(arena, request, r));
    else
        request.is_exact = true;
    return rap_add_sell(arena, request, p);
}

rap_status rap_add_lumps(rap_operator *op, rap_storage how)
{
    const rap_dist_matrix *a = &op->matrix;
    if (how.may_shorten && rap_sell_takes_lumps(&a->sell, a->csr))
        op->lumps = rap_allocate(&op->arena, a->rows.count, sizeof *op->lumps);
    return op->arena.status;
}

void rap_settle_words(rap_operator *op, bool takes_short_words)
{
    if (takes_short_words && op->lumps) {
        rap_shorten_sell(&op->arena, &op->matrix.sell);
        return;
    }
    rap_release(&op->arena, op->lumps);
    op->lumps = NULL;
}

const void *rap_refill_operator(const rap_operator *op, rap_row_totals totals, rap_scratch scratch)
{
    const rap_dist_matrix *a = &op->matrix;
    const bool wants_sizes = rap_has_sell(&a->sell) && !op->diagonal.balance;
    totals.sizes = wants_sizes ? rap_scratch_vec(scratch, 0, rap_row_shape(a)).values : NULL;
    totals.lumps = op->lumps;
    rap_fill_sell(op->ctx, &a->sell, a->csr, totals);
    return totals.sizes;
}
