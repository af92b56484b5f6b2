/* Gives a SELL copy its values on the GPU: a thread fills one row. */
#ifndef RAP_SELL_KERNELS_GPU_FILL_HIP
#define RAP_SELL_KERNELS_GPU_FILL_HIP

#include "sell/kernels/fill.h"

/* A row that has all of its block's diagonals need not read its columns. */
RAP_FN uint64_t skew_hash_of_place(csr a, rap_sell_arrays arrays, int64_t number, int place)
{
    const rap_panel block = arrays.panels[number];
    const int64_t i = row_at(arrays, number, block, place);
    const row_entries row = entries_of(a, i);
    const bool is_full = block.kind == RAP_PANEL_DIAGONALS && row.count == block.diagonals;
    const int32_t *diagonals = wide_words(arrays, &block);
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

RAP_FN void fill_and_mark(csr a, rap_sell_arrays arrays, rap_row_totals totals, int64_t number,
                          int place)
{
    if (totals.hashes) {
        add_hash(&totals.hashes[RAP_VALUES_HASH], hash_of_block(a, number, place, RAP_PANEL_ROWS));
        add_hash(&totals.hashes[RAP_SKEW_HASH], skew_hash_of_place(a, arrays, number, place));
    }
    const bool has_low_words = fill_place(a, arrays, totals, number, arrays.panels[number], place);
    if (arrays.low_words && group_any(has_low_words) && lane_in_group() == 0)
        atomic_set(&arrays.panels[number].has_low_words, 1);
}

static void fill_values(rap_queue *queue, rap_local_csr a, rap_sell_arrays arrays,
                        rap_row_totals totals)
{
    const int64_t blocks = block_count(a.rows);
    if (arrays.low_words)
        RAP_FOR_EACH(queue, number, blocks, arrays.panels[number].has_low_words = 0);
    RAP_FOR_EACH(
        queue, item, blocks * RAP_PANEL_ROWS,
        fill_and_mark(typed(a), arrays, totals, item / RAP_PANEL_ROWS, int(item % RAP_PANEL_ROWS)));
}

#endif
