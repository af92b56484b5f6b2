/* The sparse product C = alpha * op_a(A) * op_b(B) + beta * D, with a plan that is made once for
 * the patterns and reused for any values.
 *
 * C's rows are sorted and free of duplicates. Its pattern depends on the operands' patterns alone:
 * zeros and cancellations keep their place. Each entry is the sum of its products a * b in the
 * order of op_a(A)'s row and then op_b(B)'s, times alpha, plus beta * d. */
#ifndef RAPAMG_CSRGEMM_H
#define RAPAMG_CSRGEMM_H

#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All matrices have the same value and index type, and the scalars have that value type. With both
 * terms absent C is empty: it takes its shape and types from the matrices that are given anyway,
 * else from the rap_csr of the nnz stage, else it is 0 x 0. */
typedef struct rap_csrgemm_terms {
    size_t struct_size;
    const void *alpha; /* NULL: no product term, and a and b may be NULL */
    const rap_matrix *a;
    const rap_matrix *b;
    const void *beta; /* NULL: no D term, and d may be NULL */
    const rap_matrix *d;
    rap_op op_a;
    rap_op op_b;
    rap_memory scalar_memory; /* of alpha, beta and the nnz that rap_csrgemm_nnz returns */
    int32_t reserved;         /* zero */
} rap_csrgemm_terms;

typedef struct rap_csrgemm_options {
    size_t struct_size;
    /* A schedule, usually of 3 to 4 bytes a product, makes the numeric stage fast. It is stored if
     * the plan then stays within this many bytes; without it the numeric stage gives the same bits
     * more slowly. Default: no limit. RAP_NONE: no schedule, as suits a product used once. */
    int64_t plan_budget;
} rap_csrgemm_options;

typedef struct rap_csrgemm_report {
    size_t struct_size;
    int64_t products;       /* multiplications in op_a(A) * op_b(B) */
    int64_t nnz;            /* of C */
    int64_t plan_bytes;     /* all that the plan holds */
    int64_t schedule_bytes; /* the part of that which is the schedule; 0 if there is none */
} rap_csrgemm_report;

/* The plan. It keeps no reference to the operands: each stage takes any matrices with the patterns
 * (the same columns in the same order), ops and present terms that the nnz stage saw. */
typedef struct rap_csrgemm_info rap_csrgemm_info;

RAP_API rap_status rap_csrgemm_info_create(rap_context *ctx, const rap_csrgemm_options *options,
                                           rap_csrgemm_info **info);
RAP_API void rap_csrgemm_info_destroy(rap_csrgemm_info *info);

/* Available after the nnz stage, complete after the symbolic one. */
RAP_API rap_status rap_csrgemm_get_report(const rap_csrgemm_info *info, rap_csrgemm_report *report);

/* Allocates and computes C. With `info` NULL no schedule is built and nothing is kept; otherwise
 * `info` becomes the plan, ready for rap_csrgemm_numeric. */
RAP_API rap_status rap_csrgemm(rap_context *ctx, const rap_csrgemm_terms *terms,
                               rap_csrgemm_info *info, rap_matrix **c);

/* The stages, for callers who own C's arrays.
 *
 * No stage changes an operand: an output or a workspace that overlaps one is
 * RAP_ERROR_INVALID_ARGUMENT. The exception is that C may use an operand's row offsets or columns
 * if they already hold C's, as those of a sorted D with C's pattern do. */

/* Stage 1, optional: the bytes of workspace for stages 2 and 3. A workspace is in the back end's
 * memory, aligned to 16, and holds nothing between calls. With NULL a stage allocates its own. */
RAP_API rap_status rap_csrgemm_buffer_size(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                           int64_t *bytes);

/* Stage 2: starts the plan afresh and writes csr->row_offsets and *nnz. `csr` gives C's shape,
 * types, memory and base; its nnz, columns and values are ignored. */
RAP_API rap_status rap_csrgemm_nnz(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                   void *workspace, const rap_csr *csr, int64_t *nnz);

/* Stage 3, once after each stage 2: `csr` now also has its nnz and room for columns and values.
 * Writes the columns, completes the plan, and makes *c, which borrows the arrays. */
RAP_API rap_status rap_csrgemm_symbolic(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                        void *workspace, const rap_csr *csr, rap_matrix **c);

/* Stage 4, as often as needed: writes the values of c, which is any matrix with C's pattern. It
 * does no symbolic work and allocates nothing, and with device arrays it does not wait for the GPU.
 *
 * c's values overlap no array of an operand, except that C = beta * D runs in place when c is d.
 * That needs no earlier stage, and leaves the order of D's entries as it is. */
RAP_API rap_status rap_csrgemm_numeric(rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                                       rap_matrix *c);

/* Stages 3 and 4 in one call. */
RAP_API rap_status rap_csrgemm_symbolic_numeric(rap_csrgemm_info *info,
                                                const rap_csrgemm_terms *terms, void *workspace,
                                                const rap_csr *csr, rap_matrix **c);

#ifdef __cplusplus
}
#endif
#endif
