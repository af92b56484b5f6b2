#include "parallel/triple_product.h"

void rap_triple_reset(rap_context *ctx, rap_triple_product *plan)
{
    rap_release_all(&plan->arena);
    rap_release_all(&plan->first.arena);
    rap_release_all(&plan->second.arena);
    *plan = (rap_triple_product){.arena = {.ctx = ctx}};
}

/* A * P is computed in the middle of its extension, which then needs no copy of it. */
static rap_status plan_ap(rap_triple_product *plan, const rap_operator *r, const rap_operator *a,
                          const rap_operator *p, rap_allowance *allowance)
{
    rap_arena *arena = &plan->arena;
    RAP_TRY(rap_extend(arena, p, &a->columns, &plan->p_rows));
    /* No row of A * P holds a column twice, so its order does not change any sum. */
    RAP_TRY(rap_product_plan(&plan->first, a->view, rap_extended(&plan->p_rows, p->view),
                             RAP_ANY_ORDER, allowance, arena, &plan->ap));
    const rap_operator ap = {.view = plan->ap, .rows = a->rows, .columns = plan->p_rows.columns};
    RAP_TRY(rap_extend(arena, &ap, &r->columns, &plan->ap_rows));
    if (plan->ap_rows.own_values != plan->ap.values)
        rap_release(arena, plan->ap.values);
    plan->ap.values = plan->ap_rows.own_values;
    return RAP_SUCCESS;
}

/* Where settling has given Ac other columns, those of the product are the plan's to keep. */
static void release_unread_columns(rap_triple_product *plan, rap_arena *arena, rap_view ac)
{
    if (ac.columns == plan->ac.columns)
        plan->ac.columns = NULL;
    else
        rap_move_block(arena, plan->ac.columns, &plan->arena);
    if (rap_reads_columns(&plan->first) || rap_reads_columns(&plan->second))
        return;
    rap_release_columns(&plan->arena, &plan->ap);
    rap_release_columns(&plan->arena, &plan->p_rows.view);
    rap_release_columns(&plan->arena, &plan->ap_rows.view);
    rap_release_columns(&plan->arena, &plan->ac);
}

rap_status rap_triple_plan(rap_triple_product *plan, const rap_operator *r, const rap_operator *a,
                           const rap_operator *p, rap_allowance *allowance, rap_arena *arena,
                           rap_operator *ac)
{
    rap_triple_reset(arena->ctx, plan);
    RAP_TRY(plan_ap(plan, r, a, p, allowance));
    RAP_TRY(rap_product_plan(&plan->second, r->view, rap_extended(&plan->ap_rows, plan->ap),
                             RAP_SORTED_ROWS, allowance, arena, &plan->ac));
    const rap_operator product = {
        .view = plan->ac, .rows = r->rows, .columns = plan->ap_rows.columns};
    RAP_TRY(rap_settle(arena, &product, p->columns.own, ac));
    release_unread_columns(plan, arena, ac->view);
    return RAP_SUCCESS;
}

size_t rap_triple_release_scratch(rap_triple_product *plan)
{
    const rap_view all = rap_extended(&plan->ap_rows, plan->ap);
    plan->ap_start = (size_t)((char *)plan->ap.values - (char *)all.values);
    rap_release(&plan->arena, all.values);
    plan->ap.values = plan->ap_rows.own_values = plan->ap_rows.view.values = NULL;
    return rap_values_bytes(all);
}

void rap_triple_borrow(rap_triple_product *plan, void *scratch)
{
    plan->ap_rows.view.values = scratch;
    plan->ap.values = plan->ap_rows.own_values = (char *)scratch + plan->ap_start;
}

void rap_triple_take_p(const rap_triple_product *plan, rap_view p)
{
    (void)rap_refresh(plan->arena.ctx, &plan->p_rows, p);
}

void rap_triple_compute(const rap_triple_product *plan, rap_view r, rap_view a, rap_view p,
                        rap_view ac)
{
    ac.cols = plan->ac.cols;
    if (plan->ac.columns)
        ac.columns = plan->ac.columns;
    rap_product_compute(&plan->first, a, rap_extended(&plan->p_rows, p), plan->ap);
    rap_product_compute(&plan->second, r, rap_refresh(plan->arena.ctx, &plan->ap_rows, plan->ap),
                        ac);
}

rap_csrgemm_report rap_triple_report(const rap_triple_product *plan)
{
    return (rap_csrgemm_report){
        .products = rap_multiplications(&plan->first) + rap_multiplications(&plan->second),
        .plan_bytes = plan->arena.bytes + plan->first.arena.bytes + plan->second.arena.bytes,
        .schedule_bytes = plan->first.schedule_bytes + plan->second.schedule_bytes,
    };
}

rap_traffic rap_triple_traffic(const rap_triple_product *plan)
{
    return rap_add_traffic(rap_route_traffic(&plan->p_rows.values),
                           rap_route_traffic(&plan->ap_rows.values));
}
