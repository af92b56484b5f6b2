/* The public SpGEMM calls. They check the caller's arguments and arrays; info.c does the work. */
#include "spgemm/info.h"

/* A stage that fails half-way leaves an empty plan. */
static rap_status end_stage(rap_csrgemm_info *info, rap_status status)
{
    status = rap_finish(info->ctx, status);
    if (status != RAP_SUCCESS)
        rap_info_reset(info);
    return status;
}

rap_status rap_csrgemm_info_create(rap_context *ctx, const rap_csrgemm_options *options,
                                   rap_csrgemm_info **info)
{
    if (info)
        *info = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    int64_t budget = 0;
    RAP_TRY(rap_check_pointer(ctx, "info", info));
    RAP_TRY(rap_read_budget(ctx, options, &budget));
    *info = rap_new(ctx, sizeof **info);
    if (!*info)
        return RAP_ERROR_OUT_OF_MEMORY;
    (*info)->ctx = ctx;
    (*info)->budget = budget;
    return RAP_SUCCESS;
}

void rap_csrgemm_info_destroy(rap_csrgemm_info *info)
{
    if (!info)
        return;
    rap_info_reset(info);
    rap_delete(info->ctx, info, sizeof *info);
}

static rap_status compute_or_destroy(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                                     rap_matrix **c)
{
    const rap_status status = rap_info_numeric(info, terms, *c);
    if (status != RAP_SUCCESS) {
        rap_matrix_destroy(*c);
        *c = NULL;
    }
    return status;
}

static rap_status read_terms(const rap_csrgemm_info *info, const char *call,
                             const rap_csrgemm_terms *given, rap_checked_terms *terms)
{
    return info ? rap_read_terms(info->ctx, call, given, terms) : RAP_ERROR_NULL_HANDLE;
}

static size_t workspace_bytes(rap_context *ctx, const rap_checked_terms *t)
{
    const rap_operands sizes = {.b = t->b ? t->b->csr : (rap_local_csr){0},
                                .d = t->d ? t->d->csr : (rap_local_csr){0}};
    return t->a || t->d ? rap_spgemm_workspace_bytes(ctx, &sizes, t->c) : 0;
}

rap_status rap_csrgemm_buffer_size(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                   int64_t *bytes)
{
    rap_checked_terms t;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(rap_check_pointer(info->ctx, "bytes", bytes));
    *bytes = (int64_t)workspace_bytes(info->ctx, &t);
    return RAP_SUCCESS;
}

static rap_region workspace_region(rap_context *ctx, const rap_checked_terms *terms,
                                   const void *workspace)
{
    return rap_region_at("workspace", workspace, workspace_bytes(ctx, terms));
}

/* With both terms absent the workspace has no bytes, and is not used. */
static rap_status check_workspace(rap_context *ctx, const rap_checked_terms *terms,
                                  void **workspace)
{
    if (!terms->a && !terms->d)
        *workspace = NULL;
    RAP_TRY(rap_check_workspace(ctx, *workspace));
    return rap_check_outside(ctx, workspace_region(ctx, terms, *workspace), terms->footprints,
                             RAP_OPERANDS);
}

static rap_status check_result(rap_context *ctx, const rap_csr *csr, rap_local_csr c)
{
    RAP_TRY(rap_check_types(ctx, "C", rap_as_local_csr(csr), c));
    if (csr->rows != c.rows || csr->cols != c.cols)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "C is %" PRId64 " x %" PRId64 ", but the terms give %" PRId64 " x %" PRId64,
                        csr->rows, csr->cols, c.rows, c.cols);
    RAP_TRY(rap_check_fits(ctx, "C", c, csr->base));
    return rap_check_array(ctx, "row_offsets", csr->row_offsets, csr->rows + 1, csr->memory);
}

rap_status rap_csrgemm_nnz(rap_csrgemm_info *info, const rap_csrgemm_terms *terms, void *workspace,
                           const rap_csr *csr, int64_t *nnz)
{
    rap_checked_terms t;
    rap_csr c;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    rap_context *ctx = info->ctx;
    RAP_TRY(rap_read_csr(ctx, csr, &c));
    if (!t.has_shape)
        t.c = rap_csr_like(rap_as_local_csr(&c), c.rows, c.cols);
    RAP_TRY(check_result(ctx, &c, t.c));
    RAP_TRY(check_workspace(ctx, &t, &workspace));
    RAP_TRY(rap_check_array(ctx, "nnz", nnz, 1, t.scalar_memory));
    RAP_TRY(
        rap_check_outside(ctx, rap_region_at("nnz", nnz, sizeof *nnz), t.footprints, RAP_OPERANDS));
    RAP_TRY(end_stage(info, rap_info_count(info, &t, workspace)));
    c.columns = c.values = NULL;
    RAP_TRY(end_stage(
        info, rap_export_pattern_beside(ctx, info->c, "C", &c, t.footprints, RAP_OPERANDS)));
    rap_copy(ctx, nnz, t.scalar_memory, &info->c.nnz, RAP_MEMORY_HOST, sizeof *nnz);
    return end_stage(info, RAP_SUCCESS);
}

/* Reads the description of C with all its arrays. */
static rap_status read_result(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                              const rap_csr *given, rap_csr *csr)
{
    rap_context *ctx = info->ctx;
    RAP_TRY(rap_info_check(info, terms, RAP_INFO_COUNTED));
    RAP_TRY(rap_read_csr(ctx, given, csr));
    RAP_TRY(check_result(ctx, csr, info->c));
    if (csr->nnz != info->c.nnz)
        return RAP_FAIL(ctx, csr->nnz < 0 ? RAP_ERROR_INVALID_SIZE : RAP_ERROR_SHAPE_MISMATCH,
                        "csr->nnz is %" PRId64 ", but the nnz stage gave %" PRId64, csr->nnz,
                        info->c.nnz);
    RAP_TRY(rap_check_array(ctx, "columns", csr->columns, csr->nnz, csr->memory));
    return rap_check_array(ctx, "values", csr->values, csr->nnz, csr->memory);
}

/* C's values are not written yet, so they may serve as the workspace. */
static rap_status run_symbolic(rap_csrgemm_info *info, const rap_checked_terms *terms,
                               void *workspace, const rap_csr *csr, rap_matrix **c)
{
    rap_context *ctx = info->ctx;
    RAP_TRY(check_workspace(ctx, terms, &workspace));
    const rap_region scratch = workspace_region(ctx, terms, workspace);
    const rap_footprint result = rap_csr_footprint("C", csr);
    RAP_TRY(rap_check_apart(ctx, scratch, result.arrays[RAP_OFFSETS]));
    RAP_TRY(rap_check_apart(ctx, scratch, result.arrays[RAP_COLUMNS]));
    return end_stage(info, rap_info_symbolic(info, terms, workspace, csr, c));
}

rap_status rap_csrgemm_symbolic(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                void *workspace, const rap_csr *csr, rap_matrix **c)
{
    rap_checked_terms t;
    rap_csr result;
    if (c)
        *c = NULL;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(rap_check_pointer(info->ctx, "c", c));
    RAP_TRY(read_result(info, &t, csr, &result));
    return run_symbolic(info, &t, workspace, &result, c);
}

rap_status rap_csrgemm_symbolic_numeric(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                        void *workspace, const rap_csr *csr, rap_matrix **c)
{
    rap_checked_terms t;
    rap_csr result;
    if (c)
        *c = NULL;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(rap_check_pointer(info->ctx, "c", c));
    RAP_TRY(read_result(info, &t, csr, &result));
    RAP_TRY(rap_check_result_values(info->ctx, &t, rap_csr_footprint("C", &result)));
    RAP_TRY(run_symbolic(info, &t, workspace, &result, c));
    return compute_or_destroy(info, &t, c);
}

static rap_status scale_in_place(const rap_checked_terms *terms, rap_matrix *c)
{
    rap_context *ctx = c->ctx;
    RAP_TRY(rap_check_apart_from_scalars(ctx, rap_matrix_footprint("C", c).arrays[RAP_VALUES],
                                         terms->c.value_type, terms->alpha, terms->beta));
    const rap_local_csr local = rap_matrix_fetch(c);
    rap_core_values(ctx, local)
        ->combine(&ctx->queue, local.nnz, terms->beta, local.values, rap_real_scalar(0), NULL,
                  local.values);
    rap_matrix_publish(c);
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_csrgemm_numeric(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                               rap_matrix *c)
{
    rap_checked_terms t;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(rap_check_whole(info->ctx, "C", c));
    if (!t.a && t.d == c)
        return scale_in_place(&t, c);
    RAP_TRY(rap_info_check(info, &t, RAP_INFO_PLANNED));
    RAP_TRY(rap_check_pattern("C", c, info->c_id));
    RAP_TRY(rap_check_result_values(info->ctx, &t, rap_matrix_footprint("C", c)));
    return rap_info_numeric(info, &t, c);
}

static rap_status all_stages(rap_csrgemm_info *info, const rap_checked_terms *terms, rap_matrix **c)
{
    RAP_TRY(end_stage(info, rap_info_count(info, terms, NULL)));
    RAP_TRY(end_stage(info, rap_info_symbolic(info, terms, NULL, NULL, c)));
    return compute_or_destroy(info, terms, c);
}

rap_status rap_csrgemm(rap_context *ctx, const rap_csrgemm_terms *terms, rap_csrgemm_info *info,
                       rap_matrix **c)
{
    if (c)
        *c = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_checked_terms t;
    RAP_TRY(rap_check_pointer(ctx, "c", c));
    RAP_TRY(rap_read_terms(ctx, __func__, terms, &t));
    if (info) {
        RAP_TRY(rap_check_handle(ctx, "info", info));
        return all_stages(info, &t, c);
    }
    rap_csrgemm_info once = {.ctx = ctx};
    const rap_status status = rap_finish(ctx, rap_info_multiply_once(&once, &t, c));
    rap_info_reset(&once);
    return status;
}

rap_status rap_csrgemm_get_report(const rap_csrgemm_info *info, rap_csrgemm_report *report)
{
    if (!info)
        return RAP_ERROR_NULL_HANDLE;
    if (info->stage == RAP_INFO_EMPTY)
        return RAP_FAIL(info->ctx, RAP_ERROR_STAGE_ORDER, "a report needs the nnz stage first");
    const rap_csrgemm_report filled = {
        .products = rap_multiplications(&info->plan),
        .nnz = info->c.nnz,
        .plan_bytes = info->transposes.bytes + info->result.bytes + info->plan.arena.bytes,
        .schedule_bytes = info->plan.schedule_bytes,
    };
    return rap_write_struct(info->ctx, "report", &filled, sizeof filled, report);
}
