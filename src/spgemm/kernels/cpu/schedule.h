/* The CPU's general schedule: a list of tasks, which the numeric stage follows without a branch.
 *
 * A task multiplies an entry of A with `width` consecutive entries of B. It holds where those
 * start, whether it is the first task of its entry of A, and for each product a slot in the tile's
 * sums. Products from past the end of the row of B go to spare slots. Those are used in rotation,
 * so that the additions to them do not wait for each other. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SCHEDULE_H
#define RAP_SPGEMM_KERNELS_CPU_SCHEDULE_H

#include "spgemm/kernels/operands.h"

#include <string.h>

typedef uint16_t slot;

#if RAP_OFFSET_BITS == 32
typedef uint32_t source;
#else
typedef uint64_t source;
#endif

enum {
    TILE_ENTRIES = 2048, /* a tile's sums stay in the L1 cache, unless it is one long row */
    SPARE_SLOTS = 64,
    MAX_SCHEDULED_ROW = UINT16_MAX + 1 - SPARE_SLOTS,
    WIDE_TASK_BITS = 2,
    WIDE_TASK = 1 << WIDE_TASK_BITS
};

/* The logarithm of a task's width. Where most rows of B have one entry, wide tasks are mostly
 * waste. */
static inline int task_bits(const rap_operands *in)
{
    return in->b.nnz >= WIDE_TASK && in->b.nnz - in->b.rows > in->b.rows / 2 ? WIDE_TASK_BITS : 0;
}

RAP_FN int64_t task_bytes(int width)
{
    return (int64_t)(sizeof(source) + (size_t)width * sizeof(slot));
}

RAP_FN char *write_task(char *task, int64_t b_entry, bool opens_entry, const void *slots, int width)
{
    const source from = (source)b_entry << 1 | opens_entry;
    memcpy(task, &from, sizeof from);
    memcpy(task + sizeof from, slots, (size_t)width * sizeof(slot));
    return task + task_bytes(width);
}

RAP_FN source source_of(const char *task)
{
    source from;
    memcpy(&from, task, sizeof from);
    return from;
}

RAP_FN size_t slot_of(const char *task, int lane)
{
    slot at;
    memcpy(&at, task + sizeof(source) + (size_t)lane * sizeof at, sizeof at);
    return at;
}

static inline bool is_long_row(const rap_tile *tile)
{
    return tile[1].c_entry - tile->c_entry > MAX_SCHEDULED_ROW;
}

/* One thread's array with an offset for each column of C. */
static inline size_t column_array_bytes(int64_t cols)
{
    return rap_padded((size_t)cols * sizeof(rap_offset));
}

#endif
