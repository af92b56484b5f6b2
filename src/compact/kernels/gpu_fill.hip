/* Gives a compact copy its values on the GPU: a thread fills one row. */
#ifndef RAP_COMPACT_KERNELS_GPU_FILL_HIP
#define RAP_COMPACT_KERNELS_GPU_FILL_HIP

#include "compact/kernels/fill.h"

/* A row that has all of its block's diagonals need not read its columns. */
RAP_FN uint64_t skew_hash_of_place(csr a, rap_slices slices, int64_t number, int place)
{
    const rap_block block = slices.blocks[number];
    const int64_t i = row_at(slices, number, block, place);
    const row_entries row = entries_of(a, i);
    const bool is_full = block.kind == RAP_BLOCK_DIAGONALS && row.count == block.diagonals;
    const int32_t *diagonals = wide_words(slices, &block);
    uint64_t hash = 0;
#pragma unroll 4
    for (int k = 0; k < int(row.count); k++)
        hash += skew_hash(a.values[row.begin + k], i,
                          is_full ? i + diagonals[k] : a.columns[row.begin + k]);
    return hash;
}

RAP_FN void add_hash(uint64_t *cell, uint64_t of_lane)
{
    const uint64_t hash = group_sum(of_lane);
    if (lane_in_group() == 0)
        atomic_add(cell, hash);
}

RAP_FN void fill_and_mark(csr a, rap_slices slices, rap_row_totals totals, int64_t number,
                          int place)
{
    if (totals.hashes) {
        add_hash(&totals.hashes[RAP_VALUES_HASH], hash_of_block(a, number, place, RAP_BLOCK_ROWS));
        add_hash(&totals.hashes[RAP_SKEW_HASH], skew_hash_of_place(a, slices, number, place));
    }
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
