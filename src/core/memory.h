/* Allocation through the context's hooks, and copies between memory spaces. */
#ifndef RAP_CORE_MEMORY_H
#define RAP_CORE_MEMORY_H

#include "core/context.h"

/* On failure these set the message and return NULL. rap_new gives zeroed host memory. */
void *rap_allocate_buffer(rap_context *ctx, size_t bytes, rap_memory memory);
void rap_release_buffer(rap_context *ctx, void *buffer, size_t bytes, rap_memory memory);
void *rap_new(rap_context *ctx, size_t bytes);
void rap_delete(rap_context *ctx, void *object, size_t bytes);

/* Owns buffers that are released together, so that a function which fails half-way needs no cleanup
 * of its own. Start one as `rap_arena arena = {.ctx = ctx}`. After a failure `status` stays set and
 * further allocations give NULL: allocate several arrays, then RAP_TRY(arena.status) once. */
typedef struct rap_arena {
    rap_context *ctx;
    struct rap_arena_buffer *buffers;
    int64_t bytes;
    rap_status status;
} rap_arena;

/* Room for `count` (0 is allowed) elements, not cleared: in the back end's memory, or the host's.
 */
void *rap_allocate(rap_arena *arena, int64_t count, size_t size);
void *rap_allocate_host(rap_arena *arena, int64_t count, size_t size);
void *rap_allocate_zeros(rap_arena *arena, int64_t count, size_t size);

/* As rap_allocate, but other callers of this may get the same buffer. So it
 * is for contents that matter only briefly, such as an exchange's messages. It lasts until all have
 * released it, and counts in the bytes of the first one's arena. */
void *rap_allocate_common(rap_arena *arena, int64_t count, size_t size);

/* Releases one buffer early; accepts NULL. */
void rap_release(rap_arena *arena, void *buffer);

/* Releases all buffers. The arena can be used again. */
void rap_release_all(rap_arena *arena);

/* Whether the address lies in one of the arena's buffers. */
bool rap_arena_holds(const rap_arena *arena, const void *address);

/* Hands one buffer, or all of them, to another arena. */
void rap_move_buffer(rap_arena *from, void *buffer, rap_arena *to);
void rap_move_all(rap_arena *from, rap_arena *to);

void rap_copy(rap_context *ctx, void *to, rap_memory to_memory, const void *from,
              rap_memory from_memory, size_t bytes);

/* Within the back end's memory, into it from the host, and out of it to the host. */
void rap_copy_within(rap_context *ctx, void *to, const void *from, size_t bytes);
void rap_upload(rap_context *ctx, void *to, const void *from, size_t bytes);
void rap_download(rap_context *ctx, void *to, const void *from, size_t bytes);

void rap_fill(rap_context *ctx, void *to, int byte, size_t bytes);

/* The context's cells, zeroed for a kernel to report in; and the first `count` of them afterwards.
 */
uint64_t *rap_clear_cells(rap_context *ctx);
void rap_read_cells(rap_context *ctx, uint64_t *cells, size_t count);

/* Turns n counts of `width` bytes into n + 1 offsets in place, and gives their 64-bit sum. */
rap_status rap_scan(rap_context *ctx, void *counts, int64_t n, size_t width, int64_t *total);
rap_status rap_scan_and_tally(rap_context *ctx, void *counts, int64_t n, size_t width,
                              rap_tally *tally);

#endif
