/* The numeric stage of a product of blocks, on OpenMP. */
#ifndef RAP_SPGEMM_KERNELS_CPU_BLOCKS_H
#define RAP_SPGEMM_KERNELS_CPU_BLOCKS_H

#include "spgemm/kernels/block_job.h"

#include <string.h>

/* A block's columns are summed in runs of four, two and one, each in a vector register. */
#if RAP_COMPLEX
enum { WIDEST_RUN = 1 };
typedef rap_value run_of_4;
typedef rap_value run_of_2;
#else
enum { WIDEST_RUN = 4 };
typedef rap_real run_of_4
    __attribute__((vector_size(4 * sizeof(rap_real)), aligned(sizeof(rap_real)), may_alias));
typedef rap_real run_of_2
    __attribute__((vector_size(2 * sizeof(rap_real)), aligned(sizeof(rap_real)), may_alias));
#endif

/* c += a * b, for one row of a block of A. */
RAP_FN void add_row_product(rap_block_sizes sizes, const rap_value *restrict a, node_values b,
                            rap_value *restrict c)
{
    int32_t col = 0;
    for (; WIDEST_RUN >= 4 && col + 4 <= sizes.cols; col += 4) {
        run_of_4 sum = *(run_of_4 *)(c + col);
        for (int32_t k = 0; k < sizes.inner; k++)
            sum += a[k] * *(const run_of_4 *)(b.first + k * b.pitch + col);
        *(run_of_4 *)(c + col) = sum;
    }
    for (; WIDEST_RUN >= 2 && col + 2 <= sizes.cols; col += 2) {
        run_of_2 sum = *(run_of_2 *)(c + col);
        for (int32_t k = 0; k < sizes.inner; k++)
            sum += a[k] * *(const run_of_2 *)(b.first + k * b.pitch + col);
        *(run_of_2 *)(c + col) = sum;
    }
    for (; col < sizes.cols; col++) {
        rap_value sum = c[col];
        for (int32_t k = 0; k < sizes.inner; k++)
            sum += a[k] * b.first[k * b.pitch + col];
        c[col] = sum;
    }
}

RAP_FN void multiply_node(block_job job, rap_block_sizes sizes, rap_value alpha, int64_t i)
{
    node_values a = values_of_node(job.a, sizes.rows, sizes.inner, i);
    const node_values c = values_of_node(job.c, sizes.rows, sizes.cols, i);
    const uint16_t *slots = job.slots ? job.slots + job.first_slots[i] : NULL;
    memset(c.first, 0, (size_t)(sizes.rows * c.pitch) * sizeof *c.first);
    for (rap_offset k = job.a.offsets[i]; k < job.a.offsets[i + 1]; k++, a.first += sizes.inner) {
        const rap_index j = job.a.columns[k];
        const rap_offset end = job.b.offsets[j + 1];
        node_values b = values_of_node(job.b, sizes.inner, sizes.cols, j);
        for (rap_offset entry = job.b.offsets[j]; entry < end; entry++, b.first += sizes.cols) {
            rap_value *to = c.first + sizes.cols * (slots ? *slots++ : search_slot(job, i, entry));
            for (int32_t row = 0; row < sizes.rows; row++)
                add_row_product(sizes, a.first + row * a.pitch, b, to + row * c.pitch);
        }
    }
    for (int64_t k = 0; alpha != 1 && k < sizes.rows * c.pitch; k++)
        c.first[k] *= alpha;
}

/* Multiplies only if the sizes are the tuned ones, and returns whether they are. Constant sizes let
 * the compiler unroll the loops. */
RAP_FN bool multiply_if_tuned(block_job job, rap_block_sizes sizes, rap_block_sizes tuned,
                              rap_value alpha, span rows)
{
    if (sizes.rows != tuned.rows || sizes.inner != tuned.inner || sizes.cols != tuned.cols)
        return false;
    for (int64_t i = rows.begin; i < rows.end; i++)
        multiply_node(job, tuned, alpha, i);
    return true;
}

/* The tuned sizes are those of elasticity in two and three dimensions. */
RAP_VECTORISED static void multiply_nodes(block_job job, rap_block_sizes sizes, rap_value alpha,
                                          span rows)
{
    if (!RAP_COMPLEX && (multiply_if_tuned(job, sizes, (rap_block_sizes){2, 2, 3}, alpha, rows) ||
                         multiply_if_tuned(job, sizes, (rap_block_sizes){3, 2, 3}, alpha, rows) ||
                         multiply_if_tuned(job, sizes, (rap_block_sizes){3, 3, 3}, alpha, rows) ||
                         multiply_if_tuned(job, sizes, (rap_block_sizes){3, 3, 6}, alpha, rows) ||
                         multiply_if_tuned(job, sizes, (rap_block_sizes){6, 3, 6}, alpha, rows) ||
                         multiply_if_tuned(job, sizes, (rap_block_sizes){6, 6, 6}, alpha, rows)))
        return;
    (void)multiply_if_tuned(job, sizes, sizes, alpha, rows);
}

static void multiply_blocks(rap_queue *queue, const rap_block_plan *plan, rap_scalar alpha)
{
#pragma omp parallel num_threads(threads_for(queue, plan->products))
    multiply_nodes(block_job_of(plan), plan->sizes, load_scalar(alpha),
                   rows_of_this_thread(plan->patterns.a));
}

#endif
