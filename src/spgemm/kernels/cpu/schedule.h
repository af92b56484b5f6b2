/* The CPU's general schedule: a list of steps, which the numeric stage follows without a branch.
 *
 * A step multiplies an entry of A with `width` consecutive entries of B. It holds where those
 * start, whether it is the first step of its entry of A, and for each product a slot in the tile's
 * sums. Products from beyond the row of B go to spare slots, which take turns so that the additions
 * to them do not wait for each other. */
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
    WIDE_STEP_BITS = 2,
    WIDE_STEP = 1 << WIDE_STEP_BITS
};

/* The logarithm of a step's width. Where most rows of B have one entry, wide steps are mostly
 * waste. */
static inline int step_bits(const rap_operands *in)
{
    return in->b.nnz >= WIDE_STEP && in->b.nnz - in->b.rows > in->b.rows / 2 ? WIDE_STEP_BITS : 0;
}

RAP_FN int64_t step_bytes(int width)
{
    return (int64_t)(sizeof(source) + (size_t)width * sizeof(slot));
}

RAP_FN char *write_step(char *step, int64_t b_entry, bool opens_entry, const void *slots, int width)
{
    const source from = (source)b_entry << 1 | opens_entry;
    memcpy(step, &from, sizeof from);
    memcpy(step + sizeof from, slots, (size_t)width * sizeof(slot));
    return step + step_bytes(width);
}

RAP_FN source source_of(const char *step)
{
    source from;
    memcpy(&from, step, sizeof from);
    return from;
}

RAP_FN size_t slot_of(const char *step, int lane)
{
    slot at;
    memcpy(&at, step + sizeof(source) + (size_t)lane * sizeof at, sizeof at);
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
