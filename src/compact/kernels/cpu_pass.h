/* A pass over a compact copy on OpenMP: each thread takes a run of blocks. */
#ifndef RAP_COMPACT_KERNELS_CPU_PASS_H
#define RAP_COMPACT_KERNELS_CPU_PASS_H

#include "backend/cpu/instructions.h"
#include "compact/kernels/cpu_sums.h"

/* The partial sums of a block's dot product, which are the same for every instruction set. */
enum { DOT_LANES = 8 };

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

RAP_FN void pass_blocks(const rap_link *link, const absent_vectors *absent, span blocks,
                        lookahead *ahead)
{
    _Alignas(64) rap_value sums[RAP_BLOCK_ROWS];
    const csr a = typed(link->a);
    const rap_slices slices = link->slices;
    const rap_pass pass = link->pass;
    for (int64_t number = blocks.begin; number < blocks.end; number++) {
        const span rows = {number * RAP_BLOCK_ROWS, min64(a.rows, (number + 1) * RAP_BLOCK_ROWS)};
        sum_block_rows(a, slices, pass, number, ahead, sums);
        finish_rows(pass, absent, rows, sums);
        if (pass.partner)
            ((rap_wide *)link->block_sums)[number] = dot_of_rows(pass.partner, pass.result, rows);
    }
}

RAP_FOR_AVX512 static void pass_avx512(const rap_link *link, const absent_vectors *absent,
                                       span blocks, lookahead *ahead)
{
    pass_blocks(link, absent, blocks, ahead);
}

RAP_FOR_AVX2 static void pass_avx2(const rap_link *link, const absent_vectors *absent, span blocks,
                                   lookahead *ahead)
{
    pass_blocks(link, absent, blocks, ahead);
}

static void pass_plainly(const rap_link *link, const absent_vectors *absent, span blocks,
                         lookahead *ahead)
{
    pass_blocks(link, absent, blocks, ahead);
}

/* What one thread needs for its passes. */
typedef struct passer {
    _Alignas(64) absent_vectors absent;
    void (*run)(const rap_link *link, const absent_vectors *absent, span blocks, lookahead *ahead);
} passer;

static void start_passer(passer *self)
{
    const instruction_set widest = widest_instructions();
    self->run = widest == WITH_AVX512 ? pass_avx512
                : widest == WITH_AVX2 ? pass_avx2
                                      : pass_plainly;
    for (int row = 0; row < RAP_BLOCK_ROWS; row++) {
        self->absent.zeros[row] = 0;
        self->absent.ones[row] = 1;
    }
}

static void compact_pass(rap_queue *queue, const rap_link *link)
{
#pragma omp parallel num_threads(threads_for_entries(queue, link->a))
    {
        passer self;
        start_passer(&self);
        self.run(link, &self.absent, blocks_of_this_thread(link->a), &(lookahead){0});
    }
}

#endif
