/* The public sampled product. */
#include "core/dense.h"
#include "core/matrix.h"

#include <rapamg/spmm.h>

static rap_status check_factor(const rap_matrix *a, const char *name, const rap_dense *factor,
                               rap_region output)
{
    RAP_TRY(rap_check_handle(a->ctx, name, factor));
    RAP_TRY(rap_check_value_type(a->ctx, name, factor->array.value_type, a->csr.value_type));
    return rap_check_apart(a->ctx, output, rap_dense_region(name, factor));
}

static rap_status check_operands(const rap_matrix *a, const rap_dense *u, const rap_dense *v,
                                 const rap_vector *entries)
{
    RAP_TRY(rap_check_whole(a->ctx, "A", a));
    RAP_TRY(rap_check_vector(a->ctx, "entries", entries, a->csr.nnz, a->csr.value_type));
    const rap_region output = rap_dense_region("entries", entries);
    const rap_footprint pattern = rap_matrix_footprint("A", a);
    RAP_TRY(rap_check_apart(a->ctx, output, pattern.arrays[RAP_OFFSETS]));
    RAP_TRY(rap_check_apart(a->ctx, output, pattern.arrays[RAP_COLUMNS]));
    RAP_TRY(check_factor(a, "U", u, output));
    RAP_TRY(check_factor(a, "V", v, output));
    if (u->array.rows == a->csr.rows && v->array.rows == a->csr.cols &&
        u->array.cols == v->array.cols)
        return RAP_SUCCESS;
    return RAP_FAIL(a->ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "the shapes do not match: A is %" PRId64 " x %" PRId64 ", U is %" PRId64
                    " x %" PRId64 " and V is %" PRId64 " x %" PRId64,
                    a->csr.rows, a->csr.cols, u->array.rows, u->array.cols, v->array.rows,
                    v->array.cols);
}

rap_status rap_sddmm(const rap_matrix *a, const rap_dense *u, const rap_dense *v,
                     rap_vector *entries)
{
    if (!a)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = a->ctx;
    RAP_TRY(check_operands(a, u, v, entries));
    rap_log(ctx, RAP_LOG_TRACE, "rap_sddmm(A=%" PRId64 "x%" PRId64 ", columns=%" PRId64 ")",
            a->csr.rows, a->csr.cols, u->array.cols);
    rap_local_csr c = a->csr;
    c.values = rap_dense_strided(entries).values;
    rap_core_values(ctx, c)->sddmm(&ctx->queue, rap_dense_fetch(u), rap_dense_fetch(v), c);
    rap_dense_publish(entries);
    return rap_finish(ctx, RAP_SUCCESS);
}
