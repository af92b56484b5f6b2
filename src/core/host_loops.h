/* Loops over host memory on the context's CPU threads, whatever its back end. */
#ifndef RAP_CORE_HOST_LOOPS_H
#define RAP_CORE_HOST_LOOPS_H

#include "core/memory.h"

/* Does items [begin, end). It takes a range so that the work on one item can be inlined. */
typedef void rap_range_fn(const void *job, int64_t begin, int64_t end);

/* Calls `work` on ranges that cover [0, n) once, from several threads at a time. */
void rap_host_loop(const rap_context *ctx, int64_t n, rap_range_fn *work, const void *job);

/* Turns n counts of `width` 4 or 8 into n + 1 offsets, in place. If their total does not fit the
 * width, the offsets are meaningless. Its scratch comes from the arena, and goes back. */
rap_status rap_host_scan(rap_arena *arena, void *counts, int64_t n, size_t width, int64_t *total);

#endif
