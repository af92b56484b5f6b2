#include "core/host_loops.h"

#include "backend/cpu/loops.h"

void rap_host_loop(const rap_context *ctx, int64_t n, rap_range_fn *work, const void *job)
{
#pragma omp parallel num_threads(threads_for(&ctx->queue, n))
    {
        const span range = split_evenly(n, omp_get_thread_num(), omp_get_num_threads());
        work(job, range.begin, range.end);
    }
}

rap_status rap_host_scan(rap_arena *arena, void *counts, int64_t n, size_t width, int64_t *total)
{
    rap_queue *queue = &arena->ctx->queue;
    void *scratch = rap_allocate_host(arena, 1, rap_cpu_runtime.scan_bytes(queue, n));
    RAP_TRY(arena->status);
    *total = rap_cpu_runtime.scan(queue, counts, n, width, scratch).total;
    rap_release(arena, scratch);
    return RAP_SUCCESS;
}
