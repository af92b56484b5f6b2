/* The public product's plan: what it remembers of the operands, and its stages on checked terms. */
#ifndef RAP_SPGEMM_INFO_H
#define RAP_SPGEMM_INFO_H

#include "spgemm/spgemm.h"
#include "spgemm/terms.h"

typedef enum rap_stage { RAP_STAGE_EMPTY, RAP_STAGE_COUNTED, RAP_STAGE_PLANNED } rap_stage;

typedef struct rap_planned_operand {
    bool present;
    rap_op op;
    rap_pattern_id id;
    rap_transpose transpose;
} rap_planned_operand;

struct rap_csrgemm_info {
    rap_context *ctx;
    int64_t budget;
    rap_stage stage;
    rap_planned_operand a, b, d;
    rap_arena transposes;
    rap_spgemm_plan product;
    /* C's offsets, from the nnz stage until the symbolic one hands them on. */
    rap_arena result;
    rap_local_csr c;
    rap_pattern_id c_id;
};

void rap_plan_reset(rap_csrgemm_info *info);

/* The plan is at this stage, and is for these terms and patterns. */
rap_status rap_plan_check(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                          rap_stage needed);

rap_status rap_plan_count(rap_csrgemm_info *info, const rap_checked_terms *terms, void *workspace);

/* `csr` is NULL if C is to own its arrays. */
rap_status rap_plan_symbolic(rap_csrgemm_info *info, const rap_checked_terms *terms,
                             void *workspace, const rap_csr *csr, rap_matrix **c);

rap_status rap_plan_numeric(const rap_csrgemm_info *info, const rap_checked_terms *terms,
                            rap_matrix *c);

/* All stages, leaving a plan that is good only for resetting. */
rap_status rap_plan_multiply_once(rap_csrgemm_info *info, const rap_checked_terms *terms,
                                  rap_matrix **c);

#endif
