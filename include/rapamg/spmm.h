/* A sparse matrix times a vector or a dense matrix. Scalars have the matrices' value type. With
 * beta = 0 the output is not read. An output or a workspace that shares an element with an input
 * is RAP_ERROR_INVALID_ARGUMENT; padded arrays may interleave. */
#ifndef RAPAMG_SPMM_H
#define RAPAMG_SPMM_H

#include <rapamg/dense.h>
#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* y = alpha * A * x + beta * y, with the scalars in host memory. Allocates nothing, except
 * across ranks: there it makes a copy of x with room for the other ranks' entries. */
RAP_API rap_status rap_spmv(const rap_matrix *a, const void *alpha, const rap_vector *x,
                            const void *beta, rap_vector *y);

/* C = alpha * op_a(A) * op_b(B) + beta * C */
typedef struct rap_spmm_terms {
    size_t struct_size;
    const void *alpha;
    const rap_matrix *a;
    const rap_dense *b;
    const void *beta;
    rap_op op_a;
    rap_op op_b;
    rap_memory scalar_memory; /* of alpha and beta */
    int32_t reserved;         /* zero */
} rap_spmm_terms;

/* The plan of one A and op_a. It serves any B, C and scalars, and any values on A's pattern. */
typedef struct rap_spmm_info rap_spmm_info;

RAP_API rap_status rap_spmm_info_create(rap_context *ctx, rap_spmm_info **info);
RAP_API void rap_spmm_info_destroy(rap_spmm_info *info);

/* Stage 1, optional: the bytes of workspace, which hold a transposed A. May be 0. */
RAP_API rap_status rap_spmm_buffer_size(rap_spmm_info *info, const rap_spmm_terms *terms,
                                        int64_t *bytes);

/* Stage 2: the work on A's pattern. `workspace` is in the back end's memory, aligned to 16, and
 * belongs to the plan until the next preprocess or its destruction; with NULL the plan allocates
 * it. */
RAP_API rap_status rap_spmm_preprocess(rap_spmm_info *info, const rap_spmm_terms *terms,
                                       void *workspace);

/* Stage 3, as often as needed. Allocates nothing. */
RAP_API rap_status rap_spmm_compute(rap_spmm_info *info, const rap_spmm_terms *terms, rap_dense *c);

/* All stages in one call. */
RAP_API rap_status rap_spmm(rap_context *ctx, const rap_spmm_terms *terms, rap_dense *c);

/* The sampled product: for each entry (i, j) of A, in the order of A's values, writes that entry of
 * U * conjugate transpose(V). If V solves A x = b and -U the adjoint problem, these are the
 * derivatives by A's values. It allocates nothing and does not read those values, so `entries` may
 * be their array. */
RAP_API rap_status rap_sddmm(const rap_matrix *a, const rap_dense *u, const rap_dense *v,
                             rap_vector *entries);

#ifdef __cplusplus
}
#endif
#endif
