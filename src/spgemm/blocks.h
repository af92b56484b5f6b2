/* The stages of a product of matrices with nodes. It is planned on their node patterns, so the
 * symbolic work and the schedule grow with the products of blocks, not of entries. Each entry of C
 * adds its terms in the same order as in stages.h. */
#ifndef RAP_SPGEMM_BLOCKS_H
#define RAP_SPGEMM_BLOCKS_H

#include "spgemm/stages.h"

bool rap_suits_blocks(const rap_operands *in);

static inline bool rap_is_in_blocks(const rap_spgemm_plan *plan)
{
    return plan->blocks.sizes.inner > 0;
}

rap_status rap_count_blocks(rap_spgemm_plan *plan, const rap_operands *in, rap_allowance *allowance,
                            rap_local_csr *c);
rap_status rap_find_blocks(rap_spgemm_plan *plan, int64_t budget, rap_local_csr *c);
void rap_sum_blocks(const rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                    rap_scalar beta, rap_local_csr c);

#endif
