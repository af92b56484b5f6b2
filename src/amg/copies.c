#include "amg/copies.h"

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

static bool has_even_rows(const rap_hierarchy *h, const rap_operator *a)
{
    const int64_t mean = rap_count_of_ranks(h->ctx, a->view.nnz) / (a->rows.total + 1) + 1;
    const int64_t longest = is_forced(h) ? INT64_MAX : LEAST_LONG_ROW + LONG_ROW_FACTOR * mean;
    return !rap_on_any_rank(h->ctx, !rap_can_compact(h->ctx, a->view, longest));
}

static bool has_coarser(const rap_level *level)
{
    return level->transfer.p.columns.own.total > 0;
}

/* It reads global sizes alone, so that the cycle does not depend on the ranks. */
static bool gains_by_copies(const rap_hierarchy *h, const rap_level *level)
{
    const bool is_large = level->nnz >= RAP_LARGE_LEVEL &&
                          (!h->ctx->on_gpu || level->op.rows.total >= LEAST_GPU_ROWS);
    if (!h->smoother->runs_passes || !(is_large || is_forced(h)) ||
        (!has_coarser(level) && rap_is_inverted(&h->coarsest)))
        return false;
    return has_even_rows(h, &level->op) &&
           (!has_coarser(level) ||
            (has_even_rows(h, &level->transfer.p) && has_even_rows(h, &level->r.result)));
}

/* The finest A serves the Krylov method too. */
static rap_status add_copies_to(const rap_hierarchy *h, rap_level *level)
{
    const rap_compact_request for_cycle = {.is_exact = !may_round(h),
                                           .saves_memory = h->options.plan_budget == RAP_NONE};
    rap_compact_request for_a = for_cycle;
    for_a.finds_reach = true;
    for_a.is_exact |= level->number == 0;
    RAP_TRY(rap_compact_operator(&level->arena, for_a, &level->op));
    rap_refill_copy_of_a(level);
    if (!has_coarser(level))
        return RAP_SUCCESS;
    RAP_TRY(rap_compact_operator(&level->arena, for_cycle, &level->transfer.p));
    RAP_TRY(rap_compact_operator(&level->arena, for_cycle, &level->r.result));
    rap_refill_copies_of_p(level);
    return RAP_SUCCESS;
}

rap_status rap_add_copies(rap_hierarchy *h)
{
    for (rap_level *level = h->levels; level < h->levels + h->count; level++)
        if (gains_by_copies(h, level))
            RAP_TRY(add_copies_to(h, level));
    return RAP_SUCCESS;
}

static void refill(const rap_level *level, const rap_operator *a)
{
    rap_fill_compact(level->arena.ctx, &a->compact, a->view);
}

void rap_refill_copy_of_a(const rap_level *level)
{
    refill(level, &level->op);
}

void rap_refill_copies_of_p(const rap_level *level)
{
    refill(level, &level->transfer.p);
    refill(level, &level->r.result);
}

/* A mode that cancels on some level is harmed by rounding on the finer ones, and on no other. */
void rap_choose_precisions(rap_hierarchy *h)
{
    if (!may_round(h))
        return;
    bool is_safe = !rap_on_any_rank(h->ctx, h->coarsest.amplification > RAP_ILL_CONDITIONED);
    for (int number = h->count - 1; number >= 0; number--) {
        rap_level *level = &h->levels[number];
        level->is_mixed = level->op.compact.block_sums && (is_safe || is_forced(h));
        is_safe = is_safe && !level->is_nearly_singular;
    }
}
