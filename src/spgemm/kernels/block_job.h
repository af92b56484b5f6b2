/* A rap_block_plan with its types. */
#ifndef RAP_SPGEMM_KERNELS_BLOCK_JOB_H
#define RAP_SPGEMM_KERNELS_BLOCK_JOB_H

#include "backend/kernel.h"
#include "spgemm/kernels.h"

typedef struct block_job {
    csr a, b, c;
    uint16_t *slots;
    int64_t *first_slots;
} block_job;

static inline block_job block_job_of(const rap_block_plan *plan)
{
    const block_job job = {typed(plan->patterns.a), typed(plan->patterns.b), typed(plan->c),
                           plan->slots, plan->first_slots};
    return job;
}

/* The position in row i of C of the block that this entry of B is added to. */
RAP_FN int64_t search_slot(block_job job, int64_t i, int64_t entry)
{
    const rap_offset begin = job.c.offsets[i];
    return lower_bound(job.c.columns, begin, job.c.offsets[i + 1], job.b.columns[entry]) - begin;
}

#ifdef RAP_REAL_BITS
/* The values of one node: a row-major array, with `pitch` values in a row. */
typedef struct node_values {
    rap_value *first;
    int64_t pitch;
} node_values;

RAP_FN node_values values_of_node(csr a, int32_t rows, int32_t cols, int64_t i)
{
    const node_values values = {a.values + (int64_t)a.offsets[i] * rows * cols,
                                (int64_t)row_length(a, i) * cols};
    return values;
}
#endif

#endif
