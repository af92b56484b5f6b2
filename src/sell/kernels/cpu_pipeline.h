/* A pipeline of fused SpMVs on OpenMP, in one pass over memory. Each stage trails the one before by
 * the matrix's reach, and so finds the matrix and the vectors still in the cache.
 *
 * Near the ends of its range of panels, a thread needs its neighbours' results. It leaves those
 * margins out, and they widen with each stage. Afterwards all threads take their margins, with a
 * barrier before each stage. */
#ifndef RAP_SELL_KERNELS_CPU_PIPELINE_H
#define RAP_SELL_KERNELS_CPU_PIPELINE_H

#include "sell/kernels/cpu_multivectors.h"
#include "sell/kernels/cpu_spmv.h"

/* Panels that a stage takes at a time: enough for the processor to detect its streams. */
enum { PANELS_AT_ONCE = 8 };

typedef struct thread_range {
    span own;
    int64_t panels; /* of all threads */
    int64_t lag;    /* in panels, from one stage to the next */
} thread_range;

static span clamped(span inner, span outer)
{
    const int64_t begin = min64(max64(inner.begin, outer.begin), outer.end);
    return (span){begin, max64(begin, min64(inner.end, outer.end))};
}

/* The panels that a stage can take without the other threads' results. */
static span independent_panels(thread_range range, int stage)
{
    const int64_t margin = stage * range.lag;
    const span inner = {range.own.begin + (range.own.begin > 0 ? margin : 0),
                        range.own.end - (range.own.end < range.panels ? margin : 0)};
    return clamped(inner, range.own);
}

static void run_stage(const spmv_thread *self, const rap_spmv_stage *stage, span panels,
                      lookahead *ahead)
{
    if (stage->spmv.width)
        spmv_multivectors(stage, panels);
    else
        self->run(stage, &self->absent, panels, ahead);
}

static void run_pipelined(const spmv_thread *self, const rap_spmv_stages *stages,
                          thread_range range)
{
    lookahead ahead[RAP_MOST_STAGES] = {0};
    const int64_t last = range.own.end + (stages->count - 1) * range.lag;
    for (int64_t front = range.own.begin; front < last; front += PANELS_AT_ONCE) {
        for (int stage = 0; stage < stages->count; stage++) {
            const span turn = {front - stage * range.lag,
                               front - stage * range.lag + PANELS_AT_ONCE};
            run_stage(self, &stages->items[stage], clamped(turn, independent_panels(range, stage)),
                      &ahead[stage]);
        }
    }
}

static void take_margins(const spmv_thread *self, const rap_spmv_stages *stages, thread_range range)
{
    for (int stage = 1; stage < stages->count; stage++) {
        const span done = independent_panels(range, stage);
#pragma omp barrier
        run_stage(self, &stages->items[stage], (span){range.own.begin, done.begin},
                  &(lookahead){0});
        run_stage(self, &stages->items[stage], (span){done.end, range.own.end}, &(lookahead){0});
    }
}

static void run_stages(rap_queue *queue, const rap_spmv_stages *stages)
{
    const rap_local_csr a = stages->items[stages->count - 1].a;
#pragma omp parallel num_threads(threads_for_entries(queue, a))
    {
        const thread_range range = {panels_of_this_thread(a), panel_count(a.rows),
                                    panel_count(stages->reach)};
        spmv_thread self;
        start_spmv_thread(&self);
        run_pipelined(&self, stages, range);
        take_margins(&self, stages, range);
    }
}

#endif
