/* The fused SpMV with a SELL copy on OpenMP: each thread takes a range of panels. */
#ifndef RAP_SELL_KERNELS_CPU_SPMV_H
#define RAP_SELL_KERNELS_CPU_SPMV_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/cpu_sums.h"

/* The partial sums of a panel's dot product, which are the same for every instruction set. */
enum { DOT_LANES = 8 };

/* Stand-ins for the vectors that an SpMV lacks, so that one loop without branches serves all. */
typedef struct absent_vectors {
    rap_value zeros[RAP_PANEL_ROWS], ones[RAP_PANEL_ROWS];
} absent_vectors;

RAP_FN const rap_value *panel_of(const void *vector, int64_t first, const rap_value *absent)
{
    return vector ? (const rap_value *)vector + first : absent;
}

RAP_FN void add_lumps(rap_fused_spmv spmv, span rows, rap_value *restrict sums)
{
    RAP_SIMD
    for (int64_t i = rows.begin; i < rows.end; i++)
        sums[i - rows.begin] += lump_at(spmv, i) * ((const rap_value *)spmv.own_x)[i];
}

RAP_FN void finish_rows(rap_fused_spmv spmv, const absent_vectors *absent, span rows,
                        const rap_value *sums)
{
    const rap_value *b = panel_of(spmv.b, rows.begin, absent->zeros);
    const rap_value *scales = panel_of(spmv.scales, rows.begin, absent->ones);
    const rap_value *y = panel_of(spmv.y, rows.begin, absent->zeros);
    const rap_value *old =
        panel_of(spmv.gamma != 0 ? spmv.result : NULL, rows.begin, absent->zeros);
    rap_value *result = (rap_value *)spmv.result + rows.begin;
    RAP_SIMD
    for (int64_t i = 0; i < rows.end - rows.begin; i++) {
        const row_operands row = {b[i], scales[i],
                                  (rap_real)spmv.beta * y[i] + (rap_real)spmv.gamma * old[i]};
        result[i] = row_result(spmv, row, sums[i]);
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

RAP_FN void spmv_panels(const rap_spmv_stage *stage, const absent_vectors *absent, span panels,
                        lookahead *ahead)
{
    _Alignas(64) rap_value sums[RAP_PANEL_ROWS];
    const csr a = typed(stage->a);
    const rap_sell_arrays arrays = stage->arrays;
    const rap_fused_spmv spmv = stage->spmv;
    for (int64_t number = panels.begin; number < panels.end; number++) {
        const span rows = {number * RAP_PANEL_ROWS, min64(a.rows, (number + 1) * RAP_PANEL_ROWS)};
        sum_panel_rows(a, arrays, spmv, number, ahead, sums);
        if (takes_short_words(spmv))
            add_lumps(spmv, rows, sums);
        finish_rows(spmv, absent, rows, sums);
        if (spmv.partner)
            ((rap_wide *)stage->panel_sums)[number] = dot_of_rows(spmv.partner, spmv.result, rows);
    }
}

RAP_FOR_AVX512 static void spmv_avx512(const rap_spmv_stage *stage, const absent_vectors *absent,
                                       span panels, lookahead *ahead)
{
    spmv_panels(stage, absent, panels, ahead);
}

RAP_FOR_AVX2 static void spmv_avx2(const rap_spmv_stage *stage, const absent_vectors *absent,
                                   span panels, lookahead *ahead)
{
    spmv_panels(stage, absent, panels, ahead);
}

static void spmv_plain(const rap_spmv_stage *stage, const absent_vectors *absent, span panels,
                       lookahead *ahead)
{
    spmv_panels(stage, absent, panels, ahead);
}

/* What one thread needs for its SpMVs. */
typedef struct spmv_thread {
    _Alignas(64) absent_vectors absent;
    void (*run)(const rap_spmv_stage *stage, const absent_vectors *absent, span panels,
                lookahead *ahead);
} spmv_thread;

static void start_spmv_thread(spmv_thread *self)
{
    const instruction_set widest = widest_instructions();
    self->run = widest == WITH_AVX512 ? spmv_avx512 : widest == WITH_AVX2 ? spmv_avx2 : spmv_plain;
    for (int row = 0; row < RAP_PANEL_ROWS; row++) {
        self->absent.zeros[row] = 0;
        self->absent.ones[row] = 1;
    }
}

static void sell_spmv(rap_queue *queue, const rap_spmv_stage *stage)
{
#pragma omp parallel num_threads(threads_for_entries(queue, stage->a))
    {
        spmv_thread self;
        start_spmv_thread(&self);
        self.run(stage, &self.absent, panels_of_this_thread(stage->a), &(lookahead){0});
    }
}

#endif
