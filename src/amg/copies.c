#include "amg/copies.h"

#include "core/nodes.h"

/* A GPU thread takes a whole row of a copy. An H100 is faster on the CSR below so many rows. */
enum { LEAST_GPU_ROWS = 1 << 16 };

/* A row far longer than the mean makes its slice mostly padding, and keeps the others waiting. */
enum { LONG_ROW_FACTOR = 8, LEAST_LONG_ROW = 64 };

static bool is_forced(const rap_hierarchy *h)
{
    return h->options.mixed_precision == RAP_MIXED_ON;
}

/* A level's second visit takes the residual of a smooth iterate, whose rounding error grows as the
 * condition number and not as its root. */
static bool may_round(const rap_hierarchy *h)
{
    return !rap_is_single(h->levels->a.value_type) &&
           (is_forced(h) ||
            (h->options.mixed_precision == RAP_MIXED_AUTO && h->options.cycle == RAP_CYCLE_V));
}

static bool has_even_rows(const rap_hierarchy *h, const rap_dist_matrix *a)
{
    const int64_t mean = rap_count_of_ranks(h->ctx, a->csr.nnz) / (a->rows.total + 1) + 1;
    const int64_t even = LEAST_LONG_ROW + LONG_ROW_FACTOR * mean;
    const bool is_strict = !is_forced(h) && even < RAP_LONGEST_SELL_ROW;
    return !rap_has_longer_rows(h->ctx, a->csr, is_strict ? even : RAP_LONGEST_SELL_ROW);
}

static rap_sell_request request_for_cycle(const rap_hierarchy *h)
{
    return (rap_sell_request){.is_exact = !may_round(h),
                              .saves_memory = h->options.plan_budget == RAP_NONE};
}

static bool has_few_rows(const rap_hierarchy *h, const rap_dist_matrix *a)
{
    return h->ctx->on_gpu && a->rows.total < LEAST_GPU_ROWS && !is_forced(h);
}

/* A row of more entries would overflow a GPU lane's counts. */
static bool suits_node_spmv(const rap_hierarchy *h, const rap_dist_matrix *a)
{
    const rap_node_shape shape = a->csr.nodes;
    return rap_has_nodes(a->csr) && shape.rows <= RAP_MOST_NODE_ROWS &&
           shape.cols <= RAP_MOST_NODE_ROWS &&
           !rap_has_longer_rows(h->ctx, a->csr, INT32_MAX / (2 * RAP_MOST_NODE_ROWS));
}

static rap_status add_node_copy(const rap_hierarchy *h, rap_level *level, bool is_made,
                                rap_dist_matrix *a)
{
    const bool has_high_words = is_made && may_round(h) && h->options.plan_budget != RAP_NONE;
    return rap_plan_node_copy(&level->arena, a->csr, is_made, has_high_words, &a->sell);
}

/* The choices read global sizes alone, so that the cycle does not depend on the ranks. */
rap_status rap_add_copy_of_a(const rap_hierarchy *h, rap_level *level)
{
    const bool is_wanted =
        h->smoother->uses_pipeline && (level->nnz >= RAP_LARGE_LEVEL || is_forced(h));
    if (suits_node_spmv(h, &level->op))
        return add_node_copy(h, level, is_wanted, &level->op);
    if (!is_wanted || has_few_rows(h, &level->op) || !has_even_rows(h, &level->op))
        return RAP_SUCCESS;
    rap_sell_request request = request_for_cycle(h);
    request.finds_reach = true;
    if (level->number == 0) {
        request.is_exact = true; /* for the Krylov method */
        /* With long rows the solve is mostly passes over this copy, and the rest is small. */
        request.saves_memory &= rap_has_short_rows(level);
    }
    return rap_add_sell(&level->arena, request, &level->op);
}

static rap_status add_slices_of_p(const rap_hierarchy *h, rap_level *level)
{
    rap_dist_matrix *p = &level->transfer.p;
    rap_dist_matrix *r = &level->r.result;
    if (!rap_has_sell(&level->op.sell) || !has_even_rows(h, p))
        return RAP_SUCCESS;
    rap_sell_request request = request_for_cycle(h);
    if (!has_few_rows(h, r) && has_even_rows(h, r))
        RAP_TRY(rap_add_sell(&level->arena, request, r));
    else
        request.is_exact = true;
    return rap_add_sell(&level->arena, request, p);
}

/* The cycle is symmetric only if it rounds both or neither. */
rap_status rap_add_copies_of_p(const rap_hierarchy *h, rap_level *level)
{
    rap_dist_matrix *both[] = {&level->transfer.p, &level->r.result};
    if (level->transfer.p.columns.own.total == 0)
        return RAP_SUCCESS;
    if (suits_node_spmv(h, both[0]) && suits_node_spmv(h, both[1]))
        for (size_t k = 0; k < RAP_COUNT(both); k++)
            RAP_TRY(add_node_copy(h, level, rap_has_sell(&level->op.sell), both[k]));
    else
        RAP_TRY(add_slices_of_p(h, level));
    rap_refill_copies_of_p(level);
    return RAP_SUCCESS;
}

static rap_row_totals totals_of(const rap_level *level)
{
    return (rap_row_totals){.sums = level->number == 0 ? level->spare.values : NULL,
                            .sizes = level->diagonal.balance
                                         ? NULL
                                         : rap_own_values(level, level->diagonal.inverse).values};
}

void rap_refill_copy_of_a(const rap_level *level)
{
    rap_fill_sell(level->arena.ctx, &level->op.sell, level->op.csr, totals_of(level));
}

void rap_fetch_and_refill_finest(rap_hierarchy *h)
{
    rap_level *level = h->levels;
    rap_row_totals totals = totals_of(level);
    rap_take_values(level, &h->intake, rap_fetch_dist(h->a).csr);
    rap_forget_values(h);
    if (level->op.sell.arrays.panels)
        totals.hash = rap_clear_cells(h->ctx);
    rap_fill_sell(h->ctx, &level->op.sell, level->op.csr, totals);
    if (totals.hash)
        rap_read_cells(h->ctx, &h->values_hash, 1);
    else
        h->values_hash = rap_hash_of_finest(h);
}

void rap_refill_copies_of_p(const rap_level *level)
{
    const rap_dist_matrix *both[] = {&level->transfer.p, &level->r.result};
    for (size_t k = 0; k < RAP_COUNT(both); k++)
        rap_fill_sell(level->arena.ctx, &both[k]->sell, both[k]->csr, (rap_row_totals){0});
}

/* A mode that cancels on some level is harmed by rounding on the finer ones, and on no other. */
void rap_choose_precisions(rap_hierarchy *h)
{
    if (!may_round(h))
        return;
    bool is_safe = h->coarsest.amplification <= RAP_ILL_CONDITIONED;
    for (int number = h->count - 1; number >= 0; number--) {
        rap_level *level = &h->levels[number];
        level->is_mixed = !(number == h->count - 1 && rap_is_inverted(&h->coarsest)) &&
                          rap_has_sell(&level->op.sell) && (is_safe || is_forced(h));
        is_safe = is_safe && !level->is_nearly_singular;
    }
}
