/* The SpGEMM plan, and the stages of a product that goes entry by entry. spgemm.h says what each
 * stage does. */
#ifndef RAP_SPGEMM_STAGES_H
#define RAP_SPGEMM_STAGES_H

#include "core/local_csr.h"
#include "spgemm/kernels.h"

#include <math.h>

typedef struct rap_spgemm_plan {
    rap_arena arena;
    rap_spgemm_layout layout;
    rap_block_plan blocks; /* zeros, unless it goes block by block */
    int64_t schedule_bytes;
} rap_spgemm_plan;

/* The memory that is left for further plans. Each plan subtracts what it takes. */
typedef struct rap_allowance {
    int64_t schedule_bytes; /* a plan over this goes without a schedule */
    /* In entries of the results. A product a_ik b_kj counts as a third of an entry, which is about
     * what it takes in a schedule. It may be infinite. */
    double entries;
    /* A plan has needed more entries, and has stopped before it took their memory. It returned
     * RAP_ERROR_OVERFLOW without a message. */
    bool is_exceeded;
} rap_allowance;

/* An allowance that limits the schedules alone. */
static inline rap_allowance rap_allow_schedules(int64_t bytes)
{
    return (rap_allowance){.schedule_bytes = bytes, .entries = INFINITY};
}

/* Both fail if the entries of all ranks, each counting as `weight`, exceed the allowance. rap_spend
 * also subtracts them from it. Both are collective, unless the allowance is infinite. */
rap_status rap_check_allowance(rap_context *ctx, rap_allowance *allowance, int64_t entries,
                               double weight);
rap_status rap_spend(rap_context *ctx, rap_allowance *allowance, int64_t entries, double weight);

size_t rap_spgemm_workspace_bytes(rap_context *ctx, const rap_operands *in, rap_local_csr c);

rap_status rap_count_entries(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                             rap_allowance *allowance, rap_local_csr *c);
rap_status rap_find_columns(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                            int64_t budget, rap_local_csr *c);
void rap_sum_products(const rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                      rap_scalar beta, rap_local_csr c);
rap_status rap_finish_unplanned(rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                                rap_scalar beta, rap_arena *arena, rap_local_csr *c);

/* Allocates C's values unless it has them. Calling this late lets them reuse the memory that the
 * symbolic stage has released. */
rap_status rap_provide_values(rap_arena *arena, rap_local_csr *c);

static inline const rap_spgemm_pattern_kernels *rap_spgemm_pattern(const rap_context *ctx,
                                                                   rap_local_csr c)
{
    return RAP_PATTERN_KERNELS(rap_spgemm_pattern_tables, ctx, c);
}

static inline const rap_spgemm_value_kernels *rap_spgemm_values(const rap_context *ctx,
                                                                rap_local_csr c)
{
    return RAP_VALUE_KERNELS(rap_spgemm_value_tables, ctx, c);
}

#endif
