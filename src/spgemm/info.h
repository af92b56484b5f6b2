/* The public handle rap_csrgemm_info. It wraps an SpGEMM plan (spgemm.h) with what the public calls
 * need besides: the stage that has been reached, the identity of each operand's pattern, by which a
 * wrong matrix is refused, and the transposes of operands that have an op.
 *
 * csrgemm.c checks the caller's arguments, and then runs the stages below. */
#ifndef RAP_SPGEMM_INFO_H
#define RAP_SPGEMM_INFO_H

#include "spgemm/spgemm.h"
#include "spgemm/terms.h"

typedef enum rap_info_stage { RAP_INFO_EMPTY, RAP_INFO_COUNTED, RAP_INFO_PLANNED } rap_info_stage;

typedef struct rap_planned_operand {
    bool present;
    rap_op op;
    rap_pattern_id id;
    rap_transpose transpose;
} rap_planned_operand;

struct rap_csrgemm_info {
    rap_context *ctx;
    int64_t budget;
    rap_info_stage stage;
    rap_planned_operand a, b, d;
    rap_arena transposes;
    rap_spgemm_plan plan;
    /* Owns C's offsets from the nnz stage until the symbolic stage gives them to the new matrix. */
    rap_arena result;
    rap_local_csr c;
    rap_pattern_id c_id;
};

void rap_info_reset(rap_csrgemm_info *info);

/* Fails unless the plan is at the needed stage, and was made for these terms and patterns. */
rap_status rap_info_check(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                          rap_info_stage needed);

rap_status rap_info_count(rap_csrgemm_info *info, const rap_checked_terms *terms, void *workspace);

/* `csr` is NULL if C is to own its arrays. */
rap_status rap_info_symbolic(rap_csrgemm_info *info, const rap_checked_terms *terms,
                             void *workspace, const rap_csr *csr, rap_matrix **c);

rap_status rap_info_numeric(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                            rap_matrix *c);

/* Runs all stages for a product that is used once. Afterwards `info` can only be reset. */
rap_status rap_info_multiply_once(rap_csrgemm_info *info, const rap_checked_terms *terms,
                                  rap_matrix **c);

#endif
