/* Gives a compact copy its values on the GPU: a thread fills one row. */
#ifndef RAP_COMPACT_KERNELS_GPU_FILL_HIP
#define RAP_COMPACT_KERNELS_GPU_FILL_HIP

#include "compact/kernels/fill.h"

RAP_FN void add_hash(csr a, uint64_t *cell, int64_t number, int place)
{
    const uint64_t hash = group_sum(hash_of_block(a, number, place, RAP_BLOCK_ROWS));
    if (lane_in_group() == 0)
        atomic_add(cell, hash);
}

RAP_FN void fill_and_mark(csr a, rap_slices slices, rap_row_totals totals, int64_t number,
                          int place)
{
    if (totals.hash)
        add_hash(a, totals.hash, number, place);
    const bool has_tails = fill_place(a, slices, totals, number, slices.blocks[number], place);
    if (slices.tails && group_any(has_tails) && lane_in_group() == 0)
        atomic_set(&slices.blocks[number].has_tails, 1);
}

static void fill_values(rap_queue *queue, rap_view a, rap_slices slices, rap_row_totals totals)
{
    const int64_t blocks = block_count(a.rows);
    if (slices.tails)
        RAP_FOR_EACH(queue, number, blocks, slices.blocks[number].has_tails = 0);
    RAP_FOR_EACH(
        queue, item, blocks * RAP_BLOCK_ROWS,
        fill_and_mark(typed(a), slices, totals, item / RAP_BLOCK_ROWS, int(item % RAP_BLOCK_ROWS)));
}

#endif
