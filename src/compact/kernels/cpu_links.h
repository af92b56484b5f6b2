/* Several passes in one sweep on OpenMP. Each follows the one before at the matrix's reach, and so
 * finds the matrix and the vectors still in the cache.
 *
 * Near the ends of its run of blocks a thread needs its neighbours' results. It leaves those blocks
 * out, more of them in each pass, and all threads take them afterwards, pass by pass. */
#ifndef RAP_COMPACT_KERNELS_CPU_LINKS_H
#define RAP_COMPACT_KERNELS_CPU_LINKS_H

#include "compact/kernels/cpu_bundles.h"
#include "compact/kernels/cpu_pass.h"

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
static span independent_blocks(sweep s, int pass)
{
    const int64_t margin = pass * s.lag;
    const span inner = {s.own.begin + (s.own.begin > 0 ? margin : 0),
                        s.own.end - (s.own.end < s.blocks ? margin : 0)};
    return clamped(inner, s.own);
}

static void run_link(const passer *self, const rap_link *link, span blocks, lookahead *ahead)
{
    if (link->pass.width)
        pass_bundles(link, blocks);
    else
        self->run(link, &self->absent, blocks, ahead);
}

static void sweep_together(const passer *self, const rap_links *links, sweep s)
{
    lookahead ahead[RAP_MOST_LINKS] = {0};
    const int64_t last = s.own.end + (links->count - 1) * s.lag;
    for (int64_t front = s.own.begin; front < last; front += BLOCKS_IN_TURN) {
        for (int pass = 0; pass < links->count; pass++) {
            const span turn = {front - pass * s.lag, front - pass * s.lag + BLOCKS_IN_TURN};
            run_link(self, &links->items[pass], clamped(turn, independent_blocks(s, pass)),
                     &ahead[pass]);
        }
    }
}

static void take_margins(const passer *self, const rap_links *links, sweep s)
{
    for (int pass = 1; pass < links->count; pass++) {
        const span done = independent_blocks(s, pass);
#pragma omp barrier
        run_link(self, &links->items[pass], (span){s.own.begin, done.begin}, &(lookahead){0});
        run_link(self, &links->items[pass], (span){done.end, s.own.end}, &(lookahead){0});
    }
}

static void run_links(rap_queue *queue, const rap_links *links)
{
    const rap_view a = links->items[links->count - 1].a;
#pragma omp parallel num_threads(threads_for_entries(queue, a))
    {
        const sweep s = {blocks_of_this_thread(a), block_count(a.rows), block_count(links->reach)};
        passer self;
        start_passer(&self);
        sweep_together(&self, links, s);
        take_margins(&self, links, s);
    }
}

#endif
