/* Several passes in one sweep on OpenMP. Each follows the one before at the matrix's reach, and so
 * finds the matrix and the vectors still in the cache.
 *
 * Near the ends of its run of blocks a thread needs its neighbours' results. It leaves those blocks
 * out, more of them in each pass, and all threads take them afterwards, pass by pass. */
#ifndef RAP_SELL_KERNELS_CPU_PIPELINE_H
#define RAP_SELL_KERNELS_CPU_PIPELINE_H

#include "sell/kernels/cpu_multivectors.h"
#include "sell/kernels/cpu_spmv.h"

/* Blocks that a pass takes at a time: enough for the processor to see its streams. */
enum { BLOCKS_IN_TURN = 8 };

typedef struct sweep {
    span own;
    int64_t blocks; /* of all threads */
    int64_t lag;    /* in blocks, from one pass to the next */
} sweep;

static span clamped(span inner, span outer)
{
    const int64_t begin = min64(max64(inner.begin, outer.begin), outer.end);
    return (span){begin, max64(begin, min64(inner.end, outer.end))};
}

/* The blocks that a pass can take without the other threads. */
static span independent_blocks(sweep s, int spmv)
{
    const int64_t margin = spmv * s.lag;
    const span inner = {s.own.begin + (s.own.begin > 0 ? margin : 0),
                        s.own.end - (s.own.end < s.blocks ? margin : 0)};
    return clamped(inner, s.own);
}

static void run_stage(const spmv_thread *self, const rap_spmv_stage *stage, span blocks,
                      lookahead *ahead)
{
    if (stage->spmv.width)
        spmv_multivectors(stage, blocks);
    else
        self->run(stage, &self->absent, blocks, ahead);
}

static void sweep_together(const spmv_thread *self, const rap_spmv_stages *stages, sweep s)
{
    lookahead ahead[RAP_MOST_STAGES] = {0};
    const int64_t last = s.own.end + (stages->count - 1) * s.lag;
    for (int64_t front = s.own.begin; front < last; front += BLOCKS_IN_TURN) {
        for (int spmv = 0; spmv < stages->count; spmv++) {
            const span turn = {front - spmv * s.lag, front - spmv * s.lag + BLOCKS_IN_TURN};
            run_stage(self, &stages->items[spmv], clamped(turn, independent_blocks(s, spmv)),
                      &ahead[spmv]);
        }
    }
}

static void take_margins(const spmv_thread *self, const rap_spmv_stages *stages, sweep s)
{
    for (int spmv = 1; spmv < stages->count; spmv++) {
        const span done = independent_blocks(s, spmv);
#pragma omp barrier
        run_stage(self, &stages->items[spmv], (span){s.own.begin, done.begin}, &(lookahead){0});
        run_stage(self, &stages->items[spmv], (span){done.end, s.own.end}, &(lookahead){0});
    }
}

static void run_stages(rap_queue *queue, const rap_spmv_stages *stages)
{
    const rap_local_csr a = stages->items[stages->count - 1].a;
#pragma omp parallel num_threads(threads_for_entries(queue, a))
    {
        const sweep s = {blocks_of_this_thread(a), block_count(a.rows), block_count(stages->reach)};
        spmv_thread self;
        start_spmv_thread(&self);
        sweep_together(&self, stages, s);
        take_margins(&self, stages, s);
    }
}

#endif
