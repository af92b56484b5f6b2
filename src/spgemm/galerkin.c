/* The public Galerkin product: checks the caller's matrices and passes them to the driver. */
#include "spgemm/terms.h"
#include "spgemm/triple_product.h"

#include <rapamg/galerkin.h>

#include <math.h>

struct rap_galerkin {
    rap_context *ctx;
    int64_t budget;
    bool planned;
    bool r_given;
    rap_pattern_id r, a, p, ac;
    rap_triple_product plan;
};

rap_status rap_galerkin_create(rap_context *ctx, const rap_csrgemm_options *options,
                               rap_galerkin **galerkin)
{
    if (galerkin)
        *galerkin = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    int64_t budget = 0;
    RAP_TRY(rap_check_pointer(ctx, "galerkin", galerkin));
    RAP_TRY(rap_read_budget(ctx, options, &budget));
    *galerkin = rap_new(ctx, sizeof **galerkin);
    if (!*galerkin)
        return RAP_ERROR_OUT_OF_MEMORY;
    (*galerkin)->ctx = ctx;
    (*galerkin)->budget = budget;
    return RAP_SUCCESS;
}

void rap_galerkin_destroy(rap_galerkin *galerkin)
{
    if (!galerkin)
        return;
    rap_triple_reset(galerkin->ctx, &galerkin->plan);
    rap_delete(galerkin->ctx, galerkin, sizeof *galerkin);
}

static rap_status check_handles(const rap_galerkin *galerkin, const char *call, const rap_matrix *r,
                                const rap_matrix *a, const rap_matrix *p)
{
    if (!galerkin)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(rap_check_handle(galerkin->ctx, "A", a));
    RAP_TRY(rap_check_handle(galerkin->ctx, "P", p));
    rap_log(galerkin->ctx, RAP_LOG_TRACE,
            "%s(R=%s, A=%" PRId64 "x%" PRId64 " nnz %" PRId64 ", P=%" PRId64 "x%" PRId64
            " nnz %" PRId64 ")",
            call, r ? "given" : "P^H", a->view.rows, a->view.cols, a->view.nnz, p->view.rows,
            p->view.cols, p->view.nnz);
    return r ? rap_check_handle(galerkin->ctx, "R", r) : RAP_SUCCESS;
}

static void compute(const rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                    const rap_matrix *p, rap_view ac)
{
    const rap_view p_view = rap_matrix_fetch(p);
    if (r)
        (void)rap_matrix_fetch(r);
    else
        rap_triple_transpose_values(&galerkin->plan, p_view);
    rap_triple_compute(&galerkin->plan, r ? &r->view : NULL, rap_matrix_fetch(a), p_view, ac);
}

/* The budget covers all that the plan holds, but A * P's size is known only once it is planned. If
 * that tips the plan over, it is made again with what is left for schedules. */
static rap_status plan_within_budget(rap_galerkin *galerkin, const rap_view *r, rap_view a,
                                     rap_view p, rap_arena *arena, rap_view *ac)
{
    rap_allowance allowance = {galerkin->budget, INFINITY};
    RAP_TRY(rap_triple_plan(&galerkin->plan, r, a, p, &allowance, arena, ac));
    const rap_csrgemm_report report = rap_triple_report(&galerkin->plan);
    if (report.schedule_bytes == 0 || report.plan_bytes <= galerkin->budget)
        return RAP_SUCCESS;
    allowance.schedule_bytes = galerkin->budget - (report.plan_bytes - report.schedule_bytes);
    rap_release_all(arena);
    return rap_triple_plan(&galerkin->plan, r, a, p, &allowance, arena, ac);
}

static rap_status plan_and_compute(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                                   const rap_matrix *p, rap_arena *arena, rap_matrix **ac)
{
    rap_view result;
    RAP_TRY(plan_within_budget(galerkin, r ? &r->view : NULL, a->view, p->view, arena, &result));
    compute(galerkin, r, a, p, result);
    RAP_TRY(rap_matrix_adopt(arena, result, ac));
    galerkin->r_given = r != NULL;
    galerkin->r = r ? r->id : p->id;
    galerkin->a = a->id;
    galerkin->p = p->id;
    galerkin->ac = (*ac)->id;
    return RAP_SUCCESS;
}

rap_status rap_galerkin_setup(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                              const rap_matrix *p, rap_matrix **ac)
{
    if (ac)
        *ac = NULL;
    RAP_TRY(check_handles(galerkin, __func__, r, a, p));
    rap_context *ctx = galerkin->ctx;
    RAP_TRY(rap_check_pointer(ctx, "ac", ac));
    RAP_TRY(rap_check_factors(ctx, "A", a->view, "P", p->view));
    RAP_TRY(rap_check_factors(ctx, r ? "R" : "the transpose of P",
                              r ? r->view : rap_shape_after(p->view, RAP_OP_TRANSPOSE), "A",
                              a->view));
    rap_arena arena = {.ctx = ctx};
    const rap_status status = rap_finish(ctx, plan_and_compute(galerkin, r, a, p, &arena, ac));
    rap_release_all(&arena);
    galerkin->planned = status == RAP_SUCCESS;
    if (!galerkin->planned)
        rap_triple_reset(ctx, &galerkin->plan);
    return status;
}

static rap_status check_planned(const rap_galerkin *galerkin)
{
    if (galerkin->planned)
        return RAP_SUCCESS;
    return RAP_FAIL(galerkin->ctx, RAP_ERROR_STAGE_ORDER, "this needs rap_galerkin_setup first");
}

static rap_status check_patterns(const rap_galerkin *galerkin, const rap_matrix *r,
                                 const rap_matrix *a, const rap_matrix *p, const rap_matrix *ac)
{
    if (galerkin->r_given != (r != NULL))
        return RAP_FAIL(galerkin->ctx, RAP_ERROR_PATTERN_MISMATCH, "the plan's pattern is for %s",
                        galerkin->r_given ? "a given R" : "the transpose of P as R");
    if (r)
        RAP_TRY(rap_check_pattern("R", r, galerkin->r));
    RAP_TRY(rap_check_pattern("A", a, galerkin->a));
    RAP_TRY(rap_check_pattern("P", p, galerkin->p));
    return rap_check_pattern("Ac", ac, galerkin->ac);
}

rap_status rap_galerkin_numeric(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                                const rap_matrix *p, rap_matrix *ac)
{
    RAP_TRY(check_handles(galerkin, __func__, r, a, p));
    RAP_TRY(rap_check_handle(galerkin->ctx, "Ac", ac));
    RAP_TRY(check_planned(galerkin));
    RAP_TRY(check_patterns(galerkin, r, a, p, ac));
    const rap_footprint result = rap_matrix_footprint("Ac", ac);
    const rap_footprint factors[] = {rap_matrix_footprint("R", r), rap_matrix_footprint("A", a),
                                     rap_matrix_footprint("P", p)};
    RAP_TRY(rap_check_values_outside(galerkin->ctx, &result, factors, (int)RAP_COUNT(factors)));
    compute(galerkin, r, a, p, ac->view);
    rap_matrix_publish(ac);
    return rap_finish(galerkin->ctx, RAP_SUCCESS);
}

rap_status rap_galerkin_get_report(const rap_galerkin *galerkin, rap_csrgemm_report *report)
{
    if (!galerkin)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(check_planned(galerkin));
    rap_csrgemm_report filled = rap_triple_report(&galerkin->plan);
    filled.nnz = galerkin->ac.nnz;
    return rap_write_struct(galerkin->ctx, "report", &filled, sizeof filled, report);
}
