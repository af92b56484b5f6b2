/* The public SpMM. A transposed A is stored, so that its sums have a fixed order too. */
#include "core/dense.h"
#include "core/matrix.h"

#include <rapamg/spmm.h>

struct rap_spmm_info {
    rap_context *ctx;
    rap_arena arena;
    bool preprocessed;
    rap_pattern_id a;
    rap_op op_a;
    rap_transpose transpose;
    rap_region workspace; /* the caller's, if it holds the transpose */
};

static rap_status check_outside_a(rap_region output, const rap_matrix *a)
{
    const rap_footprint footprint = rap_matrix_footprint("A", a);
    return rap_check_outside(a->ctx, output, &footprint, 1);
}

rap_status rap_spmm_info_create(rap_context *ctx, rap_spmm_info **info)
{
    if (info)
        *info = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(rap_check_pointer(ctx, "info", info));
    *info = rap_new(ctx, sizeof **info);
    if (!*info)
        return RAP_ERROR_OUT_OF_MEMORY;
    (*info)->ctx = (*info)->arena.ctx = ctx;
    return RAP_SUCCESS;
}

void rap_spmm_info_destroy(rap_spmm_info *info)
{
    if (!info)
        return;
    rap_release_all(&info->arena);
    rap_delete(info->ctx, info, sizeof *info);
}

/* Checks what every stage needs: A and the enums. */
static rap_status read_terms(const rap_spmm_info *info, const char *call,
                             const rap_spmm_terms *given, rap_spmm_terms *terms)
{
    if (!info)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = info->ctx;
    RAP_TRY(rap_read_struct(ctx, "terms", given, terms, sizeof *terms));
    RAP_TRY(rap_check_reserved(ctx, terms->reserved));
    RAP_TRY(rap_check_enum(ctx, "op_a", (int)terms->op_a, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_enum(ctx, "op_b", (int)terms->op_b, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_enum(ctx, "scalar_memory", (int)terms->scalar_memory, RAP_MEMORY_DEVICE));
    RAP_TRY(rap_check_whole(ctx, "A", terms->a));
    const rap_local_csr a = terms->a->csr;
    rap_log(ctx, RAP_LOG_TRACE,
            "%s(A=%" PRId64 "x%" PRId64 " nnz %" PRId64 " %s %s, op_a=%s, B=%p, op_b=%s, "
            "alpha=%p, beta=%p)",
            call, a.rows, a.cols, a.nnz, rap_value_name(a.value_type), rap_index_name(a.index_type),
            rap_op_name(terms->op_a), (const void *)terms->b, rap_op_name(terms->op_b),
            terms->alpha, terms->beta);
    return RAP_SUCCESS;
}

static size_t sources_bytes(rap_local_csr t)
{
    return (size_t)t.nnz * rap_offset_size(t.index_type);
}

static int64_t workspace_bytes(const rap_spmm_terms *terms)
{
    const rap_local_csr t = rap_shape_after(terms->a->csr, RAP_OP_TRANSPOSE);
    if (terms->op_a == RAP_OP_NONE)
        return 0;
    return (int64_t)(rap_padded(rap_offsets_bytes(t)) + rap_padded(rap_columns_bytes(t)) +
                     rap_padded(rap_values_bytes(t)) + rap_padded(sources_bytes(t)));
}

rap_status rap_spmm_buffer_size(rap_spmm_info *info, const rap_spmm_terms *terms, int64_t *bytes)
{
    rap_spmm_terms checked;
    RAP_TRY(read_terms(info, __func__, terms, &checked));
    RAP_TRY(rap_check_pointer(info->ctx, "bytes", bytes));
    *bytes = workspace_bytes(&checked);
    return RAP_SUCCESS;
}

static rap_status store_transpose(rap_spmm_info *info, const rap_spmm_terms *terms, char *workspace)
{
    RAP_TRY(rap_check_workspace(info->ctx, workspace));
    info->workspace = rap_region_at("workspace", workspace, (size_t)workspace_bytes(terms));
    RAP_TRY(check_outside_a(info->workspace, terms->a));
    if (!workspace)
        workspace = rap_allocate(&info->arena, workspace_bytes(terms), 1);
    RAP_TRY(info->arena.status);
    rap_local_csr t = rap_shape_after(terms->a->csr, RAP_OP_TRANSPOSE);
    t.offsets = rap_cut(&workspace, rap_offsets_bytes(t));
    t.columns = rap_cut(&workspace, rap_columns_bytes(t));
    t.values = rap_cut(&workspace, rap_values_bytes(t));
    info->transpose = (rap_transpose){t, rap_cut(&workspace, sources_bytes(t))};
    return rap_transpose_into(info->ctx, terms->a->csr, &info->transpose);
}

rap_status rap_spmm_preprocess(rap_spmm_info *info, const rap_spmm_terms *terms, void *workspace)
{
    rap_spmm_terms checked;
    RAP_TRY(read_terms(info, __func__, terms, &checked));
    rap_release_all(&info->arena);
    info->workspace = (rap_region){0};
    rap_status status = RAP_SUCCESS;
    if (checked.op_a != RAP_OP_NONE)
        status = rap_finish(info->ctx, store_transpose(info, &checked, workspace));
    info->a = checked.a->id;
    info->op_a = checked.op_a;
    info->preprocessed = status == RAP_SUCCESS;
    return status;
}

static rap_strided apply_op(rap_strided b, rap_op op)
{
    return op == RAP_OP_NONE ? b
                             : (rap_strided){b.cols, b.rows, b.col_stride, b.row_stride, b.values};
}

static rap_status check_dense_operands(rap_context *ctx, rap_local_csr a,
                                       const rap_spmm_terms *terms, const rap_dense *c)
{
    RAP_TRY(rap_check_handle(ctx, "B", terms->b));
    RAP_TRY(rap_check_handle(ctx, "C", c));
    RAP_TRY(rap_check_value_type(ctx, "B", terms->b->array.value_type, a.value_type));
    RAP_TRY(rap_check_value_type(ctx, "C", c->array.value_type, a.value_type));
    const rap_strided b = apply_op(rap_dense_strided(terms->b), terms->op_b);
    if (a.cols != b.rows || a.rows != c->array.rows || b.cols != c->array.cols)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the shapes do not match: op(A) is %" PRId64 " x %" PRId64
                        ", op(B) is %" PRId64 " x %" PRId64 " and C is %" PRId64 " x %" PRId64,
                        a.rows, a.cols, b.rows, b.cols, c->array.rows, c->array.cols);
    return RAP_SUCCESS;
}

/* The workspace is written too: it takes the transpose's values. */
static rap_status check_outputs(const rap_spmm_info *info, const rap_spmm_terms *terms,
                                rap_scalar alpha, rap_scalar beta, const rap_dense *c)
{
    rap_context *ctx = info->ctx;
    const rap_region outputs[] = {rap_dense_region("C", c), info->workspace};
    for (size_t i = 0; i < RAP_COUNT(outputs); i++) {
        RAP_TRY(rap_check_apart(ctx, outputs[i], rap_dense_region("B", terms->b)));
        RAP_TRY(check_outside_a(outputs[i], terms->a));
        RAP_TRY(rap_check_apart_from_scalars(ctx, outputs[i], c->array.value_type, alpha, beta));
    }
    return rap_check_apart(ctx, outputs[0], outputs[1]);
}

static rap_status check_plan(const rap_spmm_info *info, const rap_spmm_terms *terms)
{
    if (!info->preprocessed)
        return RAP_FAIL(info->ctx, RAP_ERROR_STAGE_ORDER,
                        "rap_spmm_compute needs rap_spmm_preprocess first");
    if (terms->op_a != info->op_a)
        return RAP_FAIL(info->ctx, RAP_ERROR_PATTERN_MISMATCH, "op_a is %s, but the plan's is %s",
                        rap_op_name(terms->op_a), rap_op_name(info->op_a));
    return rap_check_pattern("A", terms->a, info->a);
}

rap_status rap_spmm_compute(rap_spmm_info *info, const rap_spmm_terms *terms, rap_dense *c)
{
    rap_spmm_terms t;
    RAP_TRY(read_terms(info, __func__, terms, &t));
    RAP_TRY(check_plan(info, &t));
    rap_context *ctx = info->ctx;
    const rap_local_csr a = t.op_a == RAP_OP_NONE ? t.a->csr : info->transpose.csr;
    rap_scalar alpha;
    rap_scalar beta;
    RAP_TRY(check_dense_operands(ctx, a, &t, c));
    RAP_TRY(rap_read_scalar(ctx, "alpha", t.alpha, a.value_type, t.scalar_memory, &alpha));
    RAP_TRY(rap_read_scalar(ctx, "beta", t.beta, a.value_type, t.scalar_memory, &beta));
    RAP_TRY(check_outputs(info, &t, alpha, beta, c));
    const void *values = rap_matrix_fetch(t.a).values;
    if (t.op_a != RAP_OP_NONE)
        rap_transpose_values(ctx, &info->transpose, values, t.op_a == RAP_OP_CONJUGATE_TRANSPOSE);
    rap_core_values(ctx, a)->spmm(&ctx->queue, a, alpha, apply_op(rap_dense_fetch(t.b), t.op_b),
                                  t.op_b == RAP_OP_CONJUGATE_TRANSPOSE, beta,
                                  rap_dense_output(c, beta));
    rap_dense_publish(c);
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_spmm(rap_context *ctx, const rap_spmm_terms *terms, rap_dense *c)
{
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_spmm_info info = {.ctx = ctx, .arena = {.ctx = ctx}};
    rap_status status = rap_spmm_preprocess(&info, terms, NULL);
    if (status == RAP_SUCCESS)
        status = rap_spmm_compute(&info, terms, c);
    rap_release_all(&info.arena);
    return status;
}
