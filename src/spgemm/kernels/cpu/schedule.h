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
    STEPS_FOR_EMPTY_ROW = 0,
    PARTS_PER_THREAD = 16, /* enough pieces of work to even out threads that run unevenly */
    EXPANDED = 512,        /* the buffer is emptied once it holds this many */
    MAX_EXPANDED_ROW = 64, /* longer rows of B are used where they lie */
    MAX_WIDTH = 16,
    BUFFER = EXPANDED + MAX_EXPANDED_ROW + MAX_WIDTH
};

/* Whether a row of B can be expanded in steps of `width` without reading past B's arrays. */
RAP_FN bool can_expand(csr b, int64_t begin, int64_t length, int width)
{
    return length <= MAX_EXPANDED_ROW && begin + length + width <= b.nnz;
}

RAP_FN void expand_columns(const rap_index *row, int64_t length, int width, rap_index *columns)
{
    int64_t k = 0;
    do {
        memcpy(columns + k, row + k, (size_t)width * sizeof *columns);
        k += width;
    } while (k < length);
}

static inline int team_for_steps(const rap_queue *queue, const rap_product_layout *layout,
                                 int64_t rows)
{
    return team_size(queue, layout->steps / 8 + rows);
}

/* The first row that has at least `work` before it, counting one for each row and step. */
static inline int64_t row_at_steps(const int64_t *steps_before, int64_t rows, int64_t work)
{
    int64_t begin = 0;
    while (begin < rows) {
        const int64_t middle = begin + (rows - begin) / 2;
        if (steps_before[middle] + middle < work)
            begin = middle + 1;
        else
            rows = middle;
    }
    return begin;
}

static inline span rows_of_part(const rap_product_layout *layout, int64_t rows, int part, int parts)
{
    const span work = split_evenly(layout->steps + rows, part, parts);
    return (span){row_at_steps(layout->steps_before, rows, work.begin),
                  row_at_steps(layout->steps_before, rows, work.end)};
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
