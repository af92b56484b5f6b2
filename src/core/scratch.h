/* Memory that holds nothing between calls. */
#ifndef RAP_CORE_SCRATCH_H
#define RAP_CORE_SCRATCH_H

#include "core/vec.h"

/* Room for a few vectors, each `pitch` bytes after the last. A function that is given one may
 * overwrite all of them. */
typedef struct rap_scratch {
    char *buffer;
    size_t pitch;
} rap_scratch;

/* The least pitch for vectors of this shape. The byte beyond the end gives even an empty vector an
 * address of its own. */
static inline size_t rap_pitch_of(rap_vec shape)
{
    const int64_t rows = shape.room_before + shape.length + shape.room_after;
    return rap_padded((size_t)rows * rap_row_bytes(shape) + 1);
}

static inline rap_vec rap_scratch_vec(rap_scratch scratch, int number, rap_vec shape)
{
    shape.values = scratch.buffer + (size_t)number * scratch.pitch +
                   (size_t)shape.room_before * rap_row_bytes(shape);
    return shape;
}

/* What is left while the first `count` vectors are in use. */
static inline rap_scratch rap_scratch_after(rap_scratch scratch, int count)
{
    scratch.buffer += (size_t)count * scratch.pitch;
    return scratch;
}

/* One buffer for users that never run at the same time, such as an update and a solve. Start it
 * with zeros, but for the arena's context. */
typedef struct rap_shared_buffer {
    rap_arena arena;
    char *start;
    size_t bytes;
} rap_shared_buffer;

/* The buffer may move, and loses its contents. After a failure it is empty. */
rap_status rap_reserve_shared(rap_shared_buffer *shared, size_t bytes);

#endif
