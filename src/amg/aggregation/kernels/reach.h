/* Limits the aggregates that a node's rows of P reach to its own, and those that it is most
 * strongly tied to. smoothing.h keeps the modes on what is left. */
#ifndef RAP_AMG_AGGREGATION_KERNELS_REACH_H
#define RAP_AMG_AGGREGATION_KERNELS_REACH_H

#include "amg/aggregation/kernels.h"
#include "backend/kernel.h"

#include <float.h>

RAP_FN void find_ties(rap_reach_job job, int64_t i)
{
    const csr graph = typed(job.graph);
    const csr t = typed(job.t);
    const csr full = typed(job.full);
    const int64_t node = job.graph.skipped_before + i;
    for (rap_offset k = full.offsets[i]; k < full.offsets[i + 1]; k++)
        job.ties[k] = 0;
    for (rap_offset k = graph.offsets[node]; k < graph.offsets[node + 1]; k++) {
        const int64_t j = graph.columns[k];
        const int64_t place =
            row_length(t, j) > 0 ? find_entry(full, true, i, t.columns[t.offsets[j]]) : -1;
        if (place >= 0)
            job.ties[place] += j == node ? DBL_MAX : (double)real_of(graph.values[k]);
    }
}

RAP_FN bool is_reached(rap_reach_job job, int64_t i, int64_t place)
{
    const csr full = typed(job.full);
    int stronger = 0;
    for (rap_offset k = full.offsets[i]; k < full.offsets[i + 1]; k++)
        stronger += job.ties[k] > job.ties[place] || (job.ties[k] == job.ties[place] && k < place);
    return stronger < job.most;
}

RAP_FN rap_offset count_row_reach(rap_reach_job job, int64_t i)
{
    const csr full = typed(job.full);
    rap_offset count = 0;
    find_ties(job, i);
    for (rap_offset k = full.offsets[i]; k < full.offsets[i + 1]; k++)
        count += is_reached(job, i, k);
    return count;
}

static void count_reach(rap_queue *queue, rap_reach_job job, rap_local_csr kept)
{
    RAP_FOR_EACH(queue, i, kept.rows, typed(kept).offsets[i] = count_row_reach(job, i));
}

RAP_FN void fill_row_reach(rap_reach_job job, csr kept, int64_t i)
{
    const csr full = typed(job.full);
    rap_offset next = kept.offsets[i];
    for (rap_offset k = full.offsets[i]; k < full.offsets[i + 1]; k++)
        if (is_reached(job, i, k))
            kept.columns[next++] = full.columns[k];
}

static void fill_reach(rap_queue *queue, rap_reach_job job, rap_local_csr kept)
{
    RAP_FOR_EACH(queue, i, kept.rows, fill_row_reach(job, typed(kept), i));
}

#endif
