/* A block's planning on OpenMP; see shapes.h. */
#ifndef RAP_COMPACT_KERNELS_CPU_SHAPES_H
#define RAP_COMPACT_KERNELS_CPU_SHAPES_H

#include "compact/kernels/shapes.h"

static void start_blocks(rap_queue *queue, rap_compact_plan plan)
{
    RAP_FOR_EACH_LARGE(queue, block, block_count(plan.a.rows),
                       start_block(plan, block, outline_rows(typed(plan.a), block, 0, 1)));
}

/* A counting sort. */
RAP_FN void sort_rows(rap_compact_plan plan, int64_t block)
{
    if (plan.slices.blocks[block].kind == RAP_BLOCK_DIAGONALS)
        return;
    const csr a = typed(plan.a);
    const int64_t first = block * RAP_BLOCK_ROWS;
    const int most = (int)min64(plan.slices.blocks[block].diagonals, LONGEST_SORTED_ROW);
    uint16_t next[LONGEST_SORTED_ROW + 1];
    int32_t widths[SLICES_IN_BLOCK] = {0};
    for (int length = 0; length <= most; length++)
        next[length] = 0;
    for (int row = 0; row < RAP_BLOCK_ROWS; row++)
        next[min64(most, entries_of(a, first + row).count)]++;
    for (int length = most, place = 0; length >= 0; length--) {
        place += next[length];
        next[length] = (uint16_t)(place - next[length]);
    }
    for (int row = 0; row < RAP_BLOCK_ROWS; row++) {
        const rap_offset length = entries_of(a, first + row).count;
        const int place = next[min64(most, length)]++;
        place_row(plan.slices, block, place, row, length);
        widths[place / STRIDED_LANES] = (int32_t)max64(widths[place / STRIDED_LANES], length);
    }
    end_slices(plan.slices, block, widths);
}

static void sort_blocks(rap_queue *queue, rap_compact_plan plan)
{
    RAP_FOR_EACH_LARGE(queue, block, block_count(plan.a.rows), sort_rows(plan, block));
}

#endif
