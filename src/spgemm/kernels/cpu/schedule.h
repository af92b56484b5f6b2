/* The CPU's schedule: for each product, in order, the place of its entry of C within the tile.
 *
 * Rows of B are short and of unpredictable length, so a loop over one mispredicts about as often as
 * it runs. Both stages therefore first expand many rows of B into a buffer, a fixed width at a time
 * and ignoring what spills past each row's end, and then run one flat loop over the buffer. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SCHEDULE_H
#define RAP_SPGEMM_KERNELS_CPU_SCHEDULE_H

#include <string.h>

typedef uint16_t slot;

enum {
    MAX_SCHEDULED_ROW = UINT16_MAX,
    TILE_ENTRIES = 2048, /* a tile's values stay in the L1 cache */
    CHUNK_ROWS = 1024,
    STEPS_FOR_EMPTY_ROW = 0,
    EXPANDED = 512,       /* the buffer is emptied once it holds this many */
    MAX_EXPANDED_ROW = 64 /* longer rows of B are used where they lie */
};

/* Whether a row of B can be expanded in steps of `width` without reading past B's arrays. */
RAP_FN bool can_expand(csr b, int64_t begin, int64_t length, int width)
{
    return length <= MAX_EXPANDED_ROW && begin + length + width <= b.nnz;
}

static inline int team_for_steps(const rap_queue *queue, const rap_product_layout *layout,
                                 int64_t rows)
{
    return team_size(queue, layout->steps / 8 + rows);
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
