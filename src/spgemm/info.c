#include "spgemm/info.h"

void rap_info_reset(rap_csrgemm_info *info)
{
    rap_release_all(&info->transposes);
    rap_release_all(&info->result);
    rap_reset_spgemm(info->ctx, &info->plan);
    info->transposes.ctx = info->result.ctx = info->ctx;
    info->stage = RAP_INFO_EMPTY;
}

static rap_status plan_operand(rap_arena *arena, const rap_matrix *matrix, rap_op op,
                               rap_planned_operand *planned)
{
    *planned = (rap_planned_operand){.present = matrix != NULL, .op = op};
    if (!matrix)
        return RAP_SUCCESS;
    planned->id = matrix->id;
    return op == RAP_OP_NONE ? RAP_SUCCESS
                             : rap_transpose_pattern(arena, matrix->csr, &planned->transpose);
}

static rap_status check_operand(rap_context *ctx, const char *name, const rap_matrix *matrix,
                                rap_op op, const rap_planned_operand *planned)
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

rap_status rap_info_check(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                          rap_info_stage needed)
{
    rap_context *ctx = info->ctx;
    if (info->stage != needed)
        return RAP_FAIL(ctx, RAP_ERROR_STAGE_ORDER, "%s",
                        needed == RAP_INFO_PLANNED
                            ? "the numeric stage needs the nnz and symbolic stages first"
                            : "the symbolic stage runs once after each nnz stage");
    RAP_TRY(check_operand(ctx, "A", terms->a, terms->op_a, &info->a));
    RAP_TRY(check_operand(ctx, "B", terms->b, terms->op_b, &info->b));
    return check_operand(ctx, "D", terms->d, RAP_OP_NONE, &info->d);
}

static rap_local_csr planned_csr(const rap_matrix *matrix, const rap_planned_operand *planned)
{
    if (!matrix)
        return (rap_local_csr){0};
    return planned->op == RAP_OP_NONE ? matrix->csr : planned->transpose.csr;
}

static rap_operands operands_of(const rap_csrgemm_info *info, const rap_checked_terms *terms)
{
    return (rap_operands){planned_csr(terms->a, &info->a), planned_csr(terms->b, &info->b),
                          planned_csr(terms->d, &info->d)};
}

static void fetch_operand(const rap_matrix *matrix, const rap_planned_operand *planned)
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

rap_status rap_info_count(rap_csrgemm_info *info, const rap_checked_terms *terms, void *workspace)
{
    rap_info_reset(info);
    info->c = terms->c;
    if (!rap_core_values(info->ctx, info->c))
        return RAP_FAIL(info->ctx, RAP_ERROR_UNSUPPORTED, "this build leaves out C's types");
    RAP_TRY(plan_operand(&info->transposes, terms->a, terms->op_a, &info->a));
    RAP_TRY(plan_operand(&info->transposes, terms->b, terms->op_b, &info->b));
    RAP_TRY(plan_operand(&info->transposes, terms->d, RAP_OP_NONE, &info->d));
    RAP_TRY(rap_allocate_offsets(&info->result, &info->c));
    const rap_operands in = operands_of(info, terms);
    RAP_TRY(rap_spgemm_count(&info->plan, &in, workspace, &info->c));
    info->stage = RAP_INFO_COUNTED;
    return RAP_SUCCESS;
}

/* Kernels must not write C's indices over an operand's. That is allowed only if it changes nothing,
 * which is known only once C's indices have been computed elsewhere. */
static bool can_fill_in_place(const rap_checked_terms *terms, const rap_csr *csr)
{
    const rap_footprint c = rap_csr_footprint("C", csr);
    return csr->base == 0 && !rap_shares_indices(&c, terms->footprints, RAP_OPERANDS);
}

/* Uses the caller's arrays for C where kernels can write them directly, and else allocates. */
static rap_status place_result(rap_csrgemm_info *info, const rap_checked_terms *terms,
                               const rap_csr *csr)
{
    rap_local_csr *c = &info->c;
    const bool share_values = csr && csr->memory == info->ctx->memory;
    const bool share_pattern = share_values && can_fill_in_place(terms, csr);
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

rap_status rap_info_symbolic(rap_csrgemm_info *info, const rap_checked_terms *terms,
                             void *workspace, const rap_csr *csr, rap_matrix **c)
{
    const rap_operands in = operands_of(info, terms);
    RAP_TRY(place_result(info, terms, csr));
    RAP_TRY(rap_spgemm_symbolic(&info->plan, &in, workspace, info->budget - info->transposes.bytes,
                                &info->c));
    if (csr)
        RAP_TRY(rap_export_pattern_beside(info->ctx, info->c, "C", csr, terms->footprints,
                                          RAP_OPERANDS));
    RAP_TRY(rap_matrix_adopt(&info->result, info->c, c));
    if (csr)
        rap_matrix_set_borrowed(*c, csr);
    info->c_id = (*c)->id;
    info->stage = RAP_INFO_PLANNED;
    return RAP_SUCCESS;
}

rap_status rap_info_numeric(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                            rap_matrix *c)
{
    const rap_operands in = fetch_operands(info, terms);
    rap_spgemm_numeric(&info->plan, &in, terms->alpha, terms->beta, c->csr);
    rap_matrix_publish(c);
    return rap_finish(info->ctx, RAP_SUCCESS);
}

rap_status rap_info_multiply_once(rap_csrgemm_info *info, const rap_checked_terms *terms,
                                  rap_matrix **c)
{
    RAP_TRY(rap_info_count(info, terms, NULL));
    info->c.columns = rap_allocate(&info->result, (int64_t)rap_columns_bytes(info->c), 1);
    RAP_TRY(info->result.status);
    const rap_operands in = fetch_operands(info, terms);
    RAP_TRY(rap_spgemm_finish_once(&info->plan, &in, terms->alpha, terms->beta, &info->result,
                                   &info->c));
    return rap_matrix_adopt(&info->result, info->c, c);
}
