/* The public product: the order of its stages, its transposes, and the caller's arrays. */
#include "spgemm/product.h"
#include "spgemm/terms.h"

typedef enum stage { STAGE_EMPTY, STAGE_COUNTED, STAGE_PLANNED } stage;

typedef struct planned_operand {
    bool present;
    rap_op op;
    rap_pattern_id id;
    rap_transpose transpose;
} planned_operand;

struct rap_csrgemm_info {
    rap_context *ctx;
    int64_t budget;
    stage stage;
    planned_operand a, b, d;
    rap_arena transposes;
    rap_product product;
    /* C's offsets, from the nnz stage until the symbolic one hands them on. */
    rap_arena result;
    rap_view c;
    rap_pattern_id c_id;
};

static void reset(rap_csrgemm_info *info)
{
    rap_release_all(&info->transposes);
    rap_release_all(&info->result);
    rap_product_reset(info->ctx, &info->product);
    info->transposes.ctx = info->result.ctx = info->ctx;
    info->stage = STAGE_EMPTY;
}

/* A stage that fails half-way leaves an empty plan. */
static rap_status end_stage(rap_csrgemm_info *info, rap_status status)
{
    status = rap_finish(info->ctx, status);
    if (status != RAP_SUCCESS)
        reset(info);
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
    reset(info);
    rap_delete(info->ctx, info, sizeof *info);
}

static rap_status plan_operand(rap_arena *arena, const rap_matrix *matrix, rap_op op,
                               planned_operand *planned)
{
    *planned = (planned_operand){.present = matrix != NULL, .op = op};
    if (!matrix)
        return RAP_SUCCESS;
    planned->id = matrix->id;
    return op == RAP_OP_NONE ? RAP_SUCCESS
                             : rap_transpose_pattern(arena, matrix->view, &planned->transpose);
}

static rap_status check_operand(rap_context *ctx, const char *name, const rap_matrix *matrix,
                                rap_op op, const planned_operand *planned)
{
    if (planned->present != (matrix != NULL))
        return RAP_FAIL(ctx, RAP_ERROR_PATTERN_MISMATCH, "the plan's pattern is for terms %s %s",
                        planned->present ? "with" : "without", name);
    if (op != planned->op)
        return RAP_FAIL(ctx, RAP_ERROR_PATTERN_MISMATCH,
                        "the op of %s is %s, but the plan's pattern is for %s", name,
                        rap_op_name(op), rap_op_name(planned->op));
    return matrix ? rap_check_pattern(name, matrix, planned->id) : RAP_SUCCESS;
}

static rap_status check_stage(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                              stage needed)
{
    rap_context *ctx = info->ctx;
    if (info->stage != needed)
        return RAP_FAIL(ctx, RAP_ERROR_STAGE_ORDER, "%s",
                        needed == STAGE_PLANNED
                            ? "the numeric stage needs the nnz and symbolic stages first"
                            : "the symbolic stage runs once after each nnz stage");
    RAP_TRY(check_operand(ctx, "A", terms->a, terms->op_a, &info->a));
    RAP_TRY(check_operand(ctx, "B", terms->b, terms->op_b, &info->b));
    return check_operand(ctx, "D", terms->d, RAP_OP_NONE, &info->d);
}

static rap_view view_of(const rap_matrix *matrix, const planned_operand *planned)
{
    if (!matrix)
        return (rap_view){0};
    return planned->op == RAP_OP_NONE ? matrix->view : planned->transpose.view;
}

static rap_operands operands_of(const rap_csrgemm_info *info, const rap_checked_terms *terms)
{
    return (rap_operands){view_of(terms->a, &info->a), view_of(terms->b, &info->b),
                          view_of(terms->d, &info->d)};
}

static void fetch_operand(const rap_matrix *matrix, const planned_operand *planned)
{
    if (!matrix)
        return;
    const void *values = rap_matrix_fetch(matrix).values;
    if (planned->op != RAP_OP_NONE)
        rap_transpose_values(matrix->ctx, &planned->transpose, values,
                             planned->op == RAP_OP_CONJUGATE_TRANSPOSE);
}

static rap_operands fetch_operands(const rap_csrgemm_info *info, const rap_checked_terms *terms)
{
    fetch_operand(terms->a, &info->a);
    fetch_operand(terms->b, &info->b);
    fetch_operand(terms->d, &info->d);
    return operands_of(info, terms);
}

static rap_status count(rap_csrgemm_info *info, const rap_checked_terms *terms, void *workspace)
{
    reset(info);
    info->c = terms->c;
    if (!rap_core_values(info->ctx, info->c))
        return RAP_FAIL(info->ctx, RAP_ERROR_UNSUPPORTED, "this build leaves out C's types");
    RAP_TRY(plan_operand(&info->transposes, terms->a, terms->op_a, &info->a));
    RAP_TRY(plan_operand(&info->transposes, terms->b, terms->op_b, &info->b));
    RAP_TRY(plan_operand(&info->transposes, terms->d, RAP_OP_NONE, &info->d));
    RAP_TRY(rap_allocate_offsets(&info->result, &info->c));
    const rap_operands in = operands_of(info, terms);
    RAP_TRY(rap_product_count(&info->product, &in, workspace, &info->c));
    info->stage = STAGE_COUNTED;
    return RAP_SUCCESS;
}

/* Uses the caller's arrays where kernels can write them as they are, and else its own. */
static rap_status place_result(rap_csrgemm_info *info, const rap_csr *csr)
{
    rap_view *c = &info->c;
    const bool share_values = csr && csr->memory == info->ctx->memory;
    const bool share_pattern = share_values && csr->base == 0;
    if (share_pattern) {
        rap_copy_within(info->ctx, csr->row_offsets, c->offsets, rap_offsets_bytes(*c));
        rap_release(&info->result, c->offsets);
        c->offsets = csr->row_offsets;
    }
    c->columns = share_pattern ? csr->columns
                               : rap_allocate(&info->result, (int64_t)rap_columns_bytes(*c), 1);
    c->values =
        share_values ? csr->values : rap_allocate(&info->result, (int64_t)rap_values_bytes(*c), 1);
    return info->result.status;
}

/* `csr` is NULL if C is to own its arrays. */
static rap_status symbolic(rap_csrgemm_info *info, const rap_checked_terms *terms, void *workspace,
                           const rap_csr *csr, rap_matrix **c)
{
    const rap_operands in = operands_of(info, terms);
    RAP_TRY(place_result(info, csr));
    RAP_TRY(rap_product_symbolic(&info->product, &in, workspace,
                                 info->budget - info->transposes.bytes, &info->c));
    if (csr)
        RAP_TRY(rap_export_pattern(info->ctx, info->c, csr));
    RAP_TRY(rap_matrix_adopt(&info->result, info->c, c));
    if (csr)
        rap_matrix_set_borrowed(*c, csr);
    info->c_id = (*c)->id;
    info->stage = STAGE_PLANNED;
    return RAP_SUCCESS;
}

static rap_status numeric(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                          rap_matrix *c)
{
    RAP_TRY(rap_check_values_distinct("C", c, "A", terms->a));
    RAP_TRY(rap_check_values_distinct("C", c, "B", terms->b));
    RAP_TRY(rap_check_values_distinct("C", c, "D", terms->d));
    const rap_operands in = fetch_operands(info, terms);
    rap_product_numeric(&info->product, &in, terms->alpha, terms->beta, c->view);
    rap_matrix_publish(c);
    return rap_finish(info->ctx, RAP_SUCCESS);
}

static rap_status compute_or_destroy(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                                     rap_matrix **c)
{
    const rap_status status = numeric(info, terms, *c);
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

rap_status rap_csrgemm_buffer_size(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                   int64_t *bytes)
{
    rap_checked_terms t;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(rap_check_pointer(info->ctx, "bytes", bytes));
    const rap_operands sizes = {.b = t.b ? t.b->view : (rap_view){0},
                                .d = t.d ? t.d->view : (rap_view){0}};
    *bytes = t.a || t.d ? (int64_t)rap_product_workspace_bytes(info->ctx, &sizes, t.c) : 0;
    return RAP_SUCCESS;
}

/* With both terms absent the workspace has no bytes, and is not used. */
static rap_status check_workspace(rap_context *ctx, const rap_checked_terms *terms,
                                  void **workspace)
{
    if (!terms->a && !terms->d)
        *workspace = NULL;
    return rap_check_workspace(ctx, *workspace);
}

static rap_status check_result(rap_context *ctx, const rap_csr *csr, rap_view c)
{
    RAP_TRY(rap_check_types(ctx, "C", rap_view_of_csr(csr), c));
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
        t.c = rap_view_like(rap_view_of_csr(&c), c.rows, c.cols);
    RAP_TRY(check_result(ctx, &c, t.c));
    RAP_TRY(check_workspace(ctx, &t, &workspace));
    RAP_TRY(rap_check_array(ctx, "nnz", nnz, 1, t.scalar_memory));
    RAP_TRY(end_stage(info, count(info, &t, workspace)));
    c.columns = NULL;
    RAP_TRY(end_stage(info, rap_export_pattern(ctx, info->c, &c)));
    rap_copy(ctx, nnz, t.scalar_memory, &info->c.nnz, RAP_MEMORY_HOST, sizeof *nnz);
    return end_stage(info, RAP_SUCCESS);
}

static rap_status checked_symbolic(rap_csrgemm_info *info, const rap_checked_terms *terms,
                                   void *workspace, const rap_csr *given, rap_matrix **c)
{
    rap_context *ctx = info->ctx;
    rap_csr csr;
    RAP_TRY(rap_check_pointer(ctx, "c", c));
    RAP_TRY(check_stage(info, terms, STAGE_COUNTED));
    RAP_TRY(rap_read_csr(ctx, given, &csr));
    RAP_TRY(check_result(ctx, &csr, info->c));
    if (csr.nnz != info->c.nnz)
        return RAP_FAIL(ctx, csr.nnz < 0 ? RAP_ERROR_INVALID_SIZE : RAP_ERROR_SHAPE_MISMATCH,
                        "csr->nnz is %" PRId64 ", but the nnz stage gave %" PRId64, csr.nnz,
                        info->c.nnz);
    RAP_TRY(rap_check_array(ctx, "columns", csr.columns, csr.nnz, csr.memory));
    RAP_TRY(rap_check_array(ctx, "values", csr.values, csr.nnz, csr.memory));
    RAP_TRY(check_workspace(ctx, terms, &workspace));
    return end_stage(info, symbolic(info, terms, workspace, &csr, c));
}

rap_status rap_csrgemm_symbolic(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                void *workspace, const rap_csr *csr, rap_matrix **c)
{
    rap_checked_terms t;
    if (c)
        *c = NULL;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    return checked_symbolic(info, &t, workspace, csr, c);
}

rap_status rap_csrgemm_symbolic_numeric(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                        void *workspace, const rap_csr *csr, rap_matrix **c)
{
    rap_checked_terms t;
    if (c)
        *c = NULL;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(checked_symbolic(info, &t, workspace, csr, c));
    return compute_or_destroy(info, &t, c);
}

static rap_status scale_in_place(rap_scalar beta, rap_matrix *c)
{
    rap_context *ctx = c->ctx;
    const rap_view view = rap_matrix_fetch(c);
    rap_core_values(ctx, view)->combine(&ctx->queue, view.nnz, beta, view.values,
                                        rap_real_scalar(0), NULL, view.values);
    rap_matrix_publish(c);
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_csrgemm_numeric(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                               rap_matrix *c)
{
    rap_checked_terms t;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(rap_check_handle(info->ctx, "C", c));
    if (!t.a && t.d == c)
        return scale_in_place(t.beta, c);
    RAP_TRY(check_stage(info, &t, STAGE_PLANNED));
    RAP_TRY(rap_check_pattern("C", c, info->c_id));
    return numeric(info, &t, c);
}

static rap_status all_stages(rap_csrgemm_info *info, const rap_checked_terms *terms, rap_matrix **c)
{
    RAP_TRY(end_stage(info, count(info, terms, NULL)));
    RAP_TRY(end_stage(info, symbolic(info, terms, NULL, NULL, c)));
    return compute_or_destroy(info, terms, c);
}

static rap_status multiply_once(rap_csrgemm_info *info, const rap_checked_terms *terms,
                                rap_matrix **c)
{
    RAP_TRY(count(info, terms, NULL));
    RAP_TRY(place_result(info, NULL));
    const rap_operands in = fetch_operands(info, terms);
    RAP_TRY(rap_product_finish_once(&info->product, &in, terms->alpha, terms->beta, &info->c));
    return rap_matrix_adopt(&info->result, info->c, c);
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
    const rap_status status = rap_finish(ctx, multiply_once(&once, &t, c));
    reset(&once);
    return status;
}

rap_status rap_csrgemm_get_report(const rap_csrgemm_info *info, rap_csrgemm_report *report)
{
    if (!info)
        return RAP_ERROR_NULL_HANDLE;
    if (info->stage == STAGE_EMPTY)
        return RAP_FAIL(info->ctx, RAP_ERROR_STAGE_ORDER, "a report needs the nnz stage first");
    const rap_csrgemm_report filled = {
        .products = info->product.layout.products,
        .nnz = info->c.nnz,
        .plan_bytes = info->transposes.bytes + info->result.bytes + info->product.arena.bytes,
        .schedule_bytes = info->product.schedule_bytes,
    };
    return rap_write_struct(info->ctx, "report", &filled, sizeof filled, report);
}
