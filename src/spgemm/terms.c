#include "spgemm/terms.h"

#include <stdio.h>

enum { DESCRIPTION_BYTES = 128 };

rap_status rap_check_factors(rap_context *ctx, const char *left_name, rap_local_csr left,
                             const char *right_name, rap_local_csr right)
{
    RAP_TRY(rap_check_types(ctx, right_name, right, left));
    if (left.cols == right.rows)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "the shapes do not match: %s is %" PRId64 " x %" PRId64 " and %s is %" PRId64
                    " x %" PRId64,
                    left_name, left.rows, left.cols, right_name, right.rows, right.cols);
}

rap_status rap_check_result_values(rap_context *ctx, const rap_checked_terms *terms,
                                   rap_footprint c)
{
    RAP_TRY(rap_check_values_outside(ctx, &c, terms->footprints, RAP_OPERANDS));
    return rap_check_apart_from_scalars(ctx, c.arrays[RAP_VALUES], terms->c.value_type,
                                        terms->alpha, terms->beta);
}

static rap_status shape_from_product(rap_context *ctx, const rap_csrgemm_terms *given,
                                     rap_checked_terms *terms)
{
    RAP_TRY(rap_check_whole(ctx, "A", given->a));
    RAP_TRY(rap_check_whole(ctx, "B", given->b));
    const rap_local_csr a = rap_shape_after(given->a->csr, given->op_a);
    const rap_local_csr b = rap_shape_after(given->b->csr, given->op_b);
    terms->c = rap_csr_like(a, a.rows, b.cols);
    terms->has_shape = true;
    return rap_check_factors(ctx, "op(A)", a, "op(B)", b);
}

static rap_status shape_from_d(rap_context *ctx, const rap_matrix *matrix, rap_checked_terms *terms)
{
    RAP_TRY(rap_check_whole(ctx, "D", matrix));
    const rap_local_csr d = matrix->csr;
    if (!terms->has_shape)
        terms->c = rap_csr_like(d, d.rows, d.cols);
    terms->has_shape = true;
    RAP_TRY(rap_check_types(ctx, "D", d, terms->c));
    if (d.rows == terms->c.rows && d.cols == terms->c.cols)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "the shapes do not match: op(A) * op(B) is %" PRId64 " x %" PRId64
                    " and D is %" PRId64 " x %" PRId64,
                    terms->c.rows, terms->c.cols, d.rows, d.cols);
}

static rap_status read_scalars(rap_context *ctx, const rap_csrgemm_terms *given,
                               rap_checked_terms *terms)
{
    const rap_value_type type = terms->c.value_type;
    if (given->alpha)
        RAP_TRY(
            rap_read_scalar(ctx, "alpha", given->alpha, type, given->scalar_memory, &terms->alpha));
    if (given->beta)
        RAP_TRY(
            rap_read_scalar(ctx, "beta", given->beta, type, given->scalar_memory, &terms->beta));
    return RAP_SUCCESS;
}

static const char *describe_matrix(const rap_matrix *matrix, char text[DESCRIPTION_BYTES])
{
    if (!matrix)
        return "absent";
    (void)snprintf(text, DESCRIPTION_BYTES, "%" PRId64 "x%" PRId64 " nnz %" PRId64,
                   matrix->csr.rows, matrix->csr.cols, matrix->csr.nnz);
    return text;
}

static const char *describe_scalar(bool present, rap_scalar scalar, char text[DESCRIPTION_BYTES])
{
    if (!present)
        return "absent";
    if (scalar.on_device)
        (void)snprintf(text, DESCRIPTION_BYTES, "at device %p", scalar.on_device);
    else
        (void)snprintf(text, DESCRIPTION_BYTES, "%g%+gi", scalar.re, scalar.im);
    return text;
}

static void trace(rap_context *ctx, const char *call, const rap_checked_terms *t)
{
    char text[5][DESCRIPTION_BYTES];
    if (ctx->options.log_level < RAP_LOG_TRACE)
        return;
    rap_log(ctx, RAP_LOG_TRACE, "%s(alpha=%s, A=%s, op_a=%s, B=%s, op_b=%s, beta=%s, D=%s; %s, %s)",
            call, describe_scalar(t->a, t->alpha, text[0]), describe_matrix(t->a, text[1]),
            rap_op_name(t->op_a), describe_matrix(t->b, text[2]), rap_op_name(t->op_b),
            describe_scalar(t->d, t->beta, text[3]), describe_matrix(t->d, text[4]),
            rap_value_name(t->c.value_type), rap_index_name(t->c.index_type));
}

rap_status rap_read_terms(rap_context *ctx, const char *call, const rap_csrgemm_terms *given,
                          rap_checked_terms *terms)
{
    rap_csrgemm_terms t;
    RAP_TRY(rap_read_struct(ctx, "terms", given, &t, sizeof t));
    RAP_TRY(rap_check_reserved(ctx, t.reserved));
    RAP_TRY(rap_check_enum(ctx, "op_a", (int)t.op_a, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_enum(ctx, "op_b", (int)t.op_b, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_enum(ctx, "scalar_memory", (int)t.scalar_memory, RAP_MEMORY_DEVICE));
    *terms = (rap_checked_terms){.a = t.alpha ? t.a : NULL,
                                 .b = t.alpha ? t.b : NULL,
                                 .d = t.beta ? t.d : NULL,
                                 .op_a = t.alpha ? t.op_a : RAP_OP_NONE,
                                 .op_b = t.alpha ? t.op_b : RAP_OP_NONE,
                                 .scalar_memory = t.scalar_memory};
    if (t.alpha || (!t.beta && t.a && t.b))
        RAP_TRY(shape_from_product(ctx, &t, terms));
    if (t.beta || (!terms->has_shape && t.d))
        RAP_TRY(shape_from_d(ctx, t.d, terms));
    RAP_TRY(read_scalars(ctx, &t, terms));
    terms->footprints[0] = rap_matrix_footprint("A", terms->a);
    terms->footprints[1] = rap_matrix_footprint("B", terms->b);
    terms->footprints[2] = rap_matrix_footprint("D", terms->d);
    trace(ctx, call, terms);
    return RAP_SUCCESS;
}
