/* Counts the work of a product in which every row of B fits one step, as a prolongator's does. That
 * needs no loop over a row of A. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SINGLE_STEPS_H
#define RAP_SPGEMM_KERNELS_CPU_SINGLE_STEPS_H

#include "spgemm/kernels/operands.h"

/* Rows that are looked at together, and after which a thread gives up. */
enum { CHECKED_ROWS = 4096 };

static inline bool has_longer_row(csr b, span rows, rap_offset most)
{
    rap_offset found = 0;
    for (; rows.begin < rows.end && !found; rows.begin += CHECKED_ROWS)
        for (int64_t i = rows.begin; i < min64(rows.begin + CHECKED_ROWS, rows.end); i++)
            found |= row_length(b, i) > most;
    return found;
}

static inline bool takes_single_steps(rap_queue *queue, csr a, csr b, int step_width)
{
    if (a.nnz <= b.rows)
        return false;
    const int parts = threads_for(queue, b.rows / 16);
    bool has_longer = false;
#pragma omp parallel for num_threads(parts) reduction(|| : has_longer)
    for (int part = 0; part < parts; part++)
        has_longer = has_longer || has_longer_row(b, split_evenly(b.rows, part, parts), step_width);
    return !has_longer;
}

/* Returns the number of products. */
static inline int64_t count_single_steps(rap_queue *queue, csr a, csr b, int64_t *steps)
{
    int64_t products = 0;
#pragma omp parallel num_threads(threads_for(queue, a.nnz / 8)) reduction(+ : products) firstprivate(a, b)
    {
#pragma omp for schedule(static) nowait
        for (int64_t i = 0; i < a.rows; i++)
            steps[i] = row_length(a, i);
        const span entries = split_evenly(a.nnz, omp_get_thread_num(), omp_get_num_threads());
#pragma GCC unroll 8
        for (int64_t k = entries.begin; k < entries.end; k++)
            products += row_length(b, a.columns[k]);
    }
    return products;
}

#endif
