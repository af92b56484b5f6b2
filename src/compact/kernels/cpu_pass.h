/* A compact copy on OpenMP: each thread takes a run of blocks. */
#ifndef RAP_COMPACT_KERNELS_CPU_PASS_H
#define RAP_COMPACT_KERNELS_CPU_PASS_H

#include "compact/kernels/cpu_sums.h"
#include "compact/kernels/fill.h"

/* The partial sums of a block's dot product, which are the same for every instruction set. */
enum { DOT_LANES = 8 };

static int threads_for_entries(const rap_queue *queue, rap_view a)
{
    return threads_for(queue, unskipped_entries(a) / 8);
}

static span blocks_of_this_thread(rap_view a)
{
    const span rows = rows_of_this_thread(a);
    return (span){block_count(rows.begin), block_count(rows.end)};
}

static void fill_block(csr a, rap_slices slices, int64_t number)
{
    const rap_block block = slices.blocks[number];
    uint32_t any_tail = 0;
    for (int place = 0; place < RAP_BLOCK_ROWS; place++)
        any_tail |= fill_place(a, slices, number, block, place);
    slices.blocks[number].has_tails = any_tail != 0;
}

static void fill_values(rap_queue *queue, rap_view a, rap_slices slices)
{
#pragma omp parallel num_threads(threads_for_entries(queue, a))
    {
        const span blocks = blocks_of_this_thread(a);
        for (int64_t number = blocks.begin; number < blocks.end; number++)
            fill_block(typed(a), slices, number);
    }
}

/* Stand-ins for the vectors that a pass lacks, so that one loop without branches serves all. */
typedef struct absent_vectors {
    rap_value zeros[RAP_BLOCK_ROWS], ones[RAP_BLOCK_ROWS];
} absent_vectors;

RAP_FN const rap_value *block_of(const void *vector, int64_t first, const rap_value *absent)
{
    return vector ? (const rap_value *)vector + first : absent;
}

RAP_FN void finish_rows(rap_pass pass, const absent_vectors *absent, span rows,
                        const rap_value *sums)
{
    const rap_value *b = block_of(pass.b, rows.begin, absent->zeros);
    const rap_value *scales = block_of(pass.scales, rows.begin, absent->ones);
    const rap_value *y = block_of(pass.y, rows.begin, absent->zeros);
    const rap_value *old =
        block_of(pass.recall != 0 ? pass.result : NULL, rows.begin, absent->zeros);
    rap_value *result = (rap_value *)pass.result + rows.begin;
    RAP_SIMD
    for (int64_t i = 0; i < rows.end - rows.begin; i++) {
        const row_operands row = {b[i], scales[i],
                                  (rap_real)pass.keep * y[i] + (rap_real)pass.recall * old[i]};
        result[i] = row_result(pass, row, sums[i]);
    }
}

RAP_FN rap_wide dot_of_rows(const rap_value *x, const rap_value *y, span rows)
{
    rap_wide running[DOT_LANES] = {0};
    rap_wide sum = 0;
    int64_t i = rows.begin;
    for (; i + DOT_LANES <= rows.end; i += DOT_LANES) {
        RAP_SIMD
        for (int lane = 0; lane < DOT_LANES; lane++)
            running[lane] += widen(conjugate(x[i + lane])) * widen(y[i + lane]);
    }
    for (; i < rows.end; i++)
        sum += widen(conjugate(x[i])) * widen(y[i]);
    for (int lane = 0; lane < DOT_LANES; lane++)
        sum += running[lane];
    return sum;
}

typedef struct pass_job {
    csr a;
    rap_slices slices;
    rap_pass pass;
    rap_wide *block_sums;
} pass_job;

RAP_FN void pass_blocks(pass_job job, span blocks)
{
    _Alignas(64) absent_vectors absent;
    _Alignas(64) rap_value sums[RAP_BLOCK_ROWS];
    for (int row = 0; row < RAP_BLOCK_ROWS; row++) {
        absent.zeros[row] = 0;
        absent.ones[row] = 1;
    }
    for (int64_t number = blocks.begin; number < blocks.end; number++) {
        const span rows = {number * RAP_BLOCK_ROWS,
                           min64(job.a.rows, (number + 1) * RAP_BLOCK_ROWS)};
        sum_block_rows(job.a, job.slices, job.pass, number, sums);
        finish_rows(job.pass, &absent, rows, sums);
        if (job.pass.partner)
            job.block_sums[number] = dot_of_rows(job.pass.partner, job.pass.result, rows);
    }
}

RAP_WITH_AVX512 static void pass_blocks_avx512(const pass_job *job, span blocks)
{
    pass_blocks(*job, blocks);
}

RAP_WITH_AVX2 static void pass_blocks_avx2(const pass_job *job, span blocks)
{
    pass_blocks(*job, blocks);
}

static void pass_blocks_plainly(const pass_job *job, span blocks)
{
    pass_blocks(*job, blocks);
}

static void compact_pass(rap_queue *queue, rap_view a, rap_slices slices, rap_pass pass,
                         void *block_sums)
{
    static void (*const versions[])(const pass_job *,
                                    span) = {[RAP_VECTORS_PLAIN] = pass_blocks_plainly,
                                             [RAP_VECTORS_AVX2] = pass_blocks_avx2,
                                             [RAP_VECTORS_AVX512] = pass_blocks_avx512};
    const pass_job job = {typed(a), slices, pass, block_sums};
#pragma omp parallel num_threads(threads_for_entries(queue, a))
    versions[queue->vectors](&job, blocks_of_this_thread(a));
}

#endif
