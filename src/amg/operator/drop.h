/* A drop plan removes the small entries of a matrix. Which those are is decided once, from the
 * values at that time, so that new values pass through without symbolic work. */
#ifndef RAP_AMG_OPERATOR_DROP_H
#define RAP_AMG_OPERATOR_DROP_H

#include "amg/operator/kernels.h"
#include "parallel/dist_matrix.h"

/* Collective: makes `kept`, with values, from a matrix whose arrays must outlive the plan. It
 * has the same rows and columns, and is not finalized. */
rap_status rap_plan_drop(rap_arena *arena, const rap_dist_matrix *full, rap_drop_rule rule,
                         rap_drop_plan *drop, rap_dist_matrix *kept);

/* Gives the kept matrix the full one's current values. */
void rap_drop_entries(rap_context *ctx, const rap_drop_plan *drop);

#endif
