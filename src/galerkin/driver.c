#include "galerkin/driver.h"

void rap_reset_galerkin(rap_context *ctx, rap_galerkin_plan *plan)
{
    rap_release_all(&plan->arena);
    rap_release_all(&plan->first.arena);
    rap_release_all(&plan->second.arena);
    *plan = (rap_galerkin_plan){.arena = {.ctx = ctx}};
}

/* A * P is computed in the middle of its extension, which then needs no copy of it. */
static rap_status plan_ap(rap_galerkin_plan *plan, const rap_dist_matrix *r,
                          const rap_dist_matrix *a, const rap_dist_matrix *p,
                          rap_allowance *allowance)
{
    rap_arena *arena = &plan->arena;
    RAP_TRY(rap_extend(arena, p, &a->columns, &plan->p_rows));
    /* No row of A * P holds a column twice, so its order does not change any sum. */
    RAP_TRY(rap_plan_spgemm(&plan->first, a->csr, rap_extended(&plan->p_rows, p->csr),
                            RAP_ANY_ORDER, allowance, arena, &plan->ap));
    const rap_dist_matrix ap = {.csr = plan->ap, .rows = a->rows, .columns = plan->p_rows.columns};
    RAP_TRY(rap_extend(arena, &ap, &r->columns, &plan->ap_rows));
    if (plan->ap_rows.own_values != plan->ap.values)
        rap_release(arena, plan->ap.values);
    plan->ap.values = plan->ap_rows.own_values;
    return RAP_SUCCESS;
}

/* Where finalizing has given Ac other columns, those of the product are the plan's to keep. */
static void release_unread_columns(rap_galerkin_plan *plan, rap_arena *arena, rap_local_csr ac)
{
    if (ac.columns == plan->ac.columns)
        plan->ac.columns = NULL;
    else
        rap_move_buffer(arena, plan->ac.columns, &plan->arena);
    if (rap_reads_columns(&plan->first) || rap_reads_columns(&plan->second))
        return;
    rap_release_columns(&plan->arena, &plan->ap);
    rap_release_columns(&plan->arena, &plan->p_rows.csr);
    rap_release_columns(&plan->arena, &plan->ap_rows.csr);
    rap_release_columns(&plan->arena, &plan->ac);
}

rap_status rap_plan_galerkin(rap_galerkin_plan *plan, const rap_dist_matrix *r,
                             const rap_dist_matrix *a, const rap_dist_matrix *p,
                             rap_allowance *allowance, rap_arena *arena, rap_dist_matrix *ac)
{
    rap_reset_galerkin(arena->ctx, plan);
    RAP_TRY(plan_ap(plan, r, a, p, allowance));
    RAP_TRY(rap_plan_spgemm(&plan->second, r->csr, rap_extended(&plan->ap_rows, plan->ap),
                            RAP_SORTED_ROWS, allowance, arena, &plan->ac));
    const rap_dist_matrix product = {
        .csr = plan->ac, .rows = r->rows, .columns = plan->ap_rows.columns};
    RAP_TRY(rap_finalize(arena, &product, p->columns.own, ac));
    release_unread_columns(plan, arena, ac->csr);
    return RAP_SUCCESS;
}

size_t rap_galerkin_release_scratch(rap_galerkin_plan *plan)
{
    const rap_local_csr all = rap_extended(&plan->ap_rows, plan->ap);
    plan->ap_start = (size_t)((char *)plan->ap.values - (char *)all.values);
    rap_release(&plan->arena, all.values);
    plan->ap.values = plan->ap_rows.own_values = plan->ap_rows.csr.values = NULL;
    return rap_values_bytes(all);
}

void rap_galerkin_use_scratch(rap_galerkin_plan *plan, void *scratch)
{
    plan->ap_rows.csr.values = scratch;
    plan->ap.values = plan->ap_rows.own_values = (char *)scratch + plan->ap_start;
}

void rap_galerkin_take_p(const rap_galerkin_plan *plan, rap_local_csr p)
{
    (void)rap_refresh(plan->arena.ctx, &plan->p_rows, p);
}

void rap_compute_galerkin(const rap_galerkin_plan *plan, rap_local_csr r, rap_local_csr a,
                          rap_local_csr p, rap_local_csr ac)
{
    ac.cols = plan->ac.cols;
    if (plan->ac.columns)
        ac.columns = plan->ac.columns;
    rap_compute_spgemm(&plan->first, a, rap_extended(&plan->p_rows, p), plan->ap);
    rap_compute_spgemm(&plan->second, r, rap_refresh(plan->arena.ctx, &plan->ap_rows, plan->ap),
                       ac);
}

rap_csrgemm_report rap_galerkin_sizes(const rap_galerkin_plan *plan)
{
    return (rap_csrgemm_report){
        .products = rap_multiplications(&plan->first) + rap_multiplications(&plan->second),
        .plan_bytes = plan->arena.bytes + plan->first.arena.bytes + plan->second.arena.bytes,
        .schedule_bytes = plan->first.schedule_bytes + plan->second.schedule_bytes,
    };
}

rap_traffic rap_galerkin_traffic(const rap_galerkin_plan *plan)
{
    return rap_add_traffic(rap_traffic_of(&plan->p_rows.values),
                           rap_traffic_of(&plan->ap_rows.values));
}
