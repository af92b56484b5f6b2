#include "spgemm/triple_product.h"

void rap_triple_reset(rap_context *ctx, rap_triple_product *plan)
{
    rap_release_all(&plan->arena);
    rap_release_all(&plan->first.arena);
    rap_release_all(&plan->second.arena);
    *plan = (rap_triple_product){.arena = {.ctx = ctx}};
}

/* Whether the numeric stage looks at the columns of B and C. */
static bool reads_columns(const rap_product *product)
{
    return !product->layout.schedule || product->layout.has_long_rows;
}

rap_status rap_triple_plan(rap_triple_product *plan, const rap_view *r, rap_view a, rap_view p,
                           rap_allowance *allowance, rap_arena *arena, rap_view *ac)
{
    rap_triple_reset(arena->ctx, plan);
    if (!r)
        RAP_TRY(rap_transpose_pattern(&plan->arena, p, &plan->p_transposed));
    /* No row of A * P holds a column twice, so its order does not change any sum. */
    RAP_TRY(
        rap_product_plan(&plan->first, a, p, RAP_ANY_ORDER, allowance, &plan->arena, &plan->ap));
    RAP_TRY(rap_product_plan(&plan->second, r ? *r : plan->p_transposed.view, plan->ap,
                             RAP_SORTED_ROWS, allowance, arena, ac));
    if (!reads_columns(&plan->first) && !reads_columns(&plan->second)) {
        rap_release(&plan->arena, plan->ap.columns);
        plan->ap.columns = NULL;
    }
    return RAP_SUCCESS;
}

void rap_triple_transpose_values(const rap_triple_product *plan, rap_view p)
{
    rap_transpose_values(plan->arena.ctx, &plan->p_transposed, p.values, true);
}

void rap_triple_compute(const rap_triple_product *plan, const rap_view *r, rap_view a, rap_view p,
                        rap_view ac)
{
    rap_product_compute(&plan->first, a, p, plan->ap);
    rap_product_compute(&plan->second, r ? *r : plan->p_transposed.view, plan->ap, ac);
}

rap_csrgemm_report rap_triple_report(const rap_triple_product *plan)
{
    return (rap_csrgemm_report){
        .products = plan->first.layout.products + plan->second.layout.products,
        .plan_bytes = plan->arena.bytes + plan->first.arena.bytes + plan->second.arena.bytes,
        .schedule_bytes = plan->first.schedule_bytes + plan->second.schedule_bytes,
    };
}
