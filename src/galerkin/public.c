/* The public Galerkin product: checks the caller's matrices and passes them to the driver. */
#include "galerkin/driver.h"
#include "parallel/transpose.h"
#include "spgemm/terms.h"

#include <rapamg/galerkin.h>

struct rap_galerkin {
    rap_context *ctx;
    int64_t budget;
    bool planned;
    bool r_given;
    rap_pattern_id r, a, p, ac;
    rap_arena arena;
    rap_transposition transposed_p; /* without a given R */
    rap_galerkin_plan plan;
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
    (*galerkin)->ctx = (*galerkin)->arena.ctx = ctx;
    (*galerkin)->budget = budget;
    return RAP_SUCCESS;
}

static void forget_plan(rap_galerkin *galerkin)
{
    galerkin->planned = false;
    rap_reset_galerkin(galerkin->ctx, &galerkin->plan);
    rap_release_all(&galerkin->arena);
}

void rap_galerkin_destroy(rap_galerkin *galerkin)
{
    if (!galerkin)
        return;
    forget_plan(galerkin);
    rap_delete(galerkin->ctx, galerkin, sizeof *galerkin);
}

static rap_status check_handles(const rap_galerkin *galerkin, const char *call, const rap_matrix *r,
                                const rap_matrix *a, const rap_matrix *p)
{
    RAP_TRY(rap_check_distributed(galerkin->ctx, "A", a));
    RAP_TRY(rap_check_distributed(galerkin->ctx, "P", p));
    rap_log(galerkin->ctx, RAP_LOG_TRACE,
            "%s(R=%s, A=%" PRId64 "x%" PRId64 " nnz %" PRId64 ", P=%" PRId64 "x%" PRId64
            " nnz %" PRId64 ")",
            call, r ? "given" : "P^H", a->csr.rows, a->csr.cols, a->csr.nnz, p->csr.rows,
            p->csr.cols, p->csr.nnz);
    return r ? rap_check_distributed(galerkin->ctx, "R", r) : RAP_SUCCESS;
}

static void compute(const rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                    const rap_matrix *p, rap_local_csr ac)
{
    const rap_local_csr p_csr = rap_fetch_dist(p).csr;
    if (!r)
        rap_adjoint_values(galerkin->ctx, &galerkin->transposed_p, p_csr);
    const rap_local_csr r_csr = r ? rap_fetch_dist(r).csr : galerkin->transposed_p.result.csr;
    rap_galerkin_take_p(&galerkin->plan, p_csr);
    rap_compute_galerkin(&galerkin->plan, r_csr, rap_fetch_dist(a).csr, p_csr, ac);
}

static rap_csrgemm_report report_of(const rap_galerkin *galerkin)
{
    rap_csrgemm_report report = rap_galerkin_sizes(&galerkin->plan);
    report.plan_bytes += galerkin->arena.bytes;
    report.nnz = galerkin->ac.nnz;
    return report;
}

/* The budget covers all that the plan holds, but A * P's size is known only once it is planned. If
 * that tips the plan over, it is made again with what is left for schedules. */
static rap_status plan_within_budget(rap_galerkin *galerkin, const rap_dist_matrix *r,
                                     const rap_dist_matrix *a, const rap_dist_matrix *p,
                                     rap_arena *arena, rap_dist_matrix *ac)
{
    rap_allowance allowance = rap_allow_schedules(galerkin->budget);
    RAP_TRY(rap_plan_galerkin(&galerkin->plan, r, a, p, &allowance, arena, ac));
    const rap_csrgemm_report report = report_of(galerkin);
    if (!rap_on_any_rank(galerkin->ctx,
                         report.schedule_bytes > 0 && report.plan_bytes > galerkin->budget))
        return galerkin->ctx->ranks.failure;
    allowance.schedule_bytes = galerkin->budget - (report.plan_bytes - report.schedule_bytes);
    rap_release_all(arena);
    return rap_plan_galerkin(&galerkin->plan, r, a, p, &allowance, arena, ac);
}

static rap_status plan_and_compute(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                                   const rap_matrix *p, rap_arena *arena, rap_matrix **ac)
{
    const rap_dist_matrix a_rows = rap_dist_of(a);
    const rap_dist_matrix p_rows = rap_dist_of(p);
    rap_dist_matrix result;
    if (!r)
        RAP_TRY(rap_plan_transposition(&galerkin->arena, &p_rows, 0, &galerkin->transposed_p));
    const rap_dist_matrix r_rows = r ? rap_dist_of(r) : galerkin->transposed_p.result;
    RAP_TRY(plan_within_budget(galerkin, &r_rows, &a_rows, &p_rows, arena, &result));
    compute(galerkin, r, a, p, result.csr);
    RAP_TRY(rap_adopt_dist(arena, &result, ac));
    galerkin->r_given = r != NULL;
    galerkin->r = r ? r->id : p->id;
    galerkin->a = a->id;
    galerkin->p = p->id;
    galerkin->ac = (*ac)->id;
    return RAP_SUCCESS;
}

static rap_local_csr global_shape(const rap_dist_matrix *a)
{
    return rap_csr_like(a->csr, a->rows.total, a->columns.own.total);
}

static rap_status check_shapes(rap_context *ctx, const rap_matrix *r, const rap_matrix *a,
                               const rap_matrix *p)
{
    const rap_dist_matrix middle = rap_dist_of(a);
    const rap_dist_matrix right = rap_dist_of(p);
    const rap_dist_matrix left = r ? rap_dist_of(r)
                                   : (rap_dist_matrix){.csr = right.csr,
                                                       .rows = right.columns.own,
                                                       .columns.own = right.rows};
    RAP_TRY(rap_check_factors(ctx, "A", global_shape(&middle), "P", global_shape(&right)));
    RAP_TRY(rap_check_factors(ctx, r ? "R" : "the transpose of P", global_shape(&left), "A",
                              global_shape(&middle)));
    RAP_TRY(rap_check_conform(ctx, "columns of A", middle.columns.own, "rows of P", right.rows));
    RAP_TRY(rap_check_conform(ctx, r ? "columns of R" : "rows of P", left.columns.own, "rows of A",
                              middle.rows));
    return rap_check_same(ctx, "whether R is given", r != NULL);
}

static rap_status check_setup(const rap_galerkin *galerkin, const rap_matrix *r,
                              const rap_matrix *a, const rap_matrix *p, rap_matrix **ac)
{
    RAP_TRY(check_handles(galerkin, "rap_galerkin_setup", r, a, p));
    RAP_TRY(rap_check_pointer(galerkin->ctx, "ac", ac));
    return check_shapes(galerkin->ctx, r, a, p);
}

rap_status rap_galerkin_setup(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                              const rap_matrix *p, rap_matrix **ac)
{
    if (ac)
        *ac = NULL;
    if (!galerkin)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = galerkin->ctx;
    rap_status status = check_setup(galerkin, r, a, p, ac);
    if (status != RAP_SUCCESS)
        return rap_conclude(ctx, status);
    rap_arena arena = {.ctx = ctx};
    rap_matrix *made = NULL;
    forget_plan(galerkin);
    status = plan_and_compute(galerkin, r, a, p, &arena, &made);
    status = rap_hand_over_matrix(ctx, status, made, ac);
    rap_release_all(&arena);
    galerkin->planned = status == RAP_SUCCESS;
    if (!galerkin->planned)
        forget_plan(galerkin);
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

static rap_status renew(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                        const rap_matrix *p, rap_matrix *ac)
{
    RAP_TRY(check_handles(galerkin, "rap_galerkin_numeric", r, a, p));
    RAP_TRY(rap_check_distributed(galerkin->ctx, "Ac", ac));
    RAP_TRY(check_planned(galerkin));
    RAP_TRY(check_patterns(galerkin, r, a, p, ac));
    const rap_footprint result = rap_matrix_footprint("Ac", ac);
    const rap_footprint factors[] = {rap_matrix_footprint("R", r), rap_matrix_footprint("A", a),
                                     rap_matrix_footprint("P", p)};
    RAP_TRY(rap_check_values_outside(galerkin->ctx, &result, factors, (int)RAP_COUNT(factors)));
    RAP_TRY(rap_trust(galerkin->ctx, RAP_SUCCESS));
    compute(galerkin, r, a, p, ac->csr);
    rap_matrix_publish(ac);
    return RAP_SUCCESS;
}

rap_status rap_galerkin_numeric(rap_galerkin *galerkin, const rap_matrix *r, const rap_matrix *a,
                                const rap_matrix *p, rap_matrix *ac)
{
    return galerkin ? rap_conclude(galerkin->ctx, renew(galerkin, r, a, p, ac))
                    : RAP_ERROR_NULL_HANDLE;
}

rap_status rap_galerkin_get_report(const rap_galerkin *galerkin, rap_csrgemm_report *report)
{
    if (!galerkin)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(check_planned(galerkin));
    const rap_csrgemm_report filled = report_of(galerkin);
    return rap_write_struct(galerkin->ctx, "report", &filled, sizeof filled, report);
}
