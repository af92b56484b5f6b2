/* Gives a SELL copy its values on the GPU: a thread fills one row. */
#ifndef RAP_SELL_KERNELS_GPU_FILL_HIP
#define RAP_SELL_KERNELS_GPU_FILL_HIP

#include "sell/kernels/fill.h"

RAP_FN void add_hash(uint64_t *cell, uint64_t of_lane)
{
    const uint64_t hash = group_sum(of_lane);
    if (lane_in_group() == 0)
        atomic_add(cell, hash);
}

RAP_FN void fill_and_mark(csr a, rap_sell_arrays arrays, rap_row_totals totals, int64_t number,
                          int place)
{
    const row_tally tally = fill_place(a, arrays, totals, number, arrays.panels[number], place);
    if (totals.hash)
        add_hash(totals.hash, tally.hash);
    if (arrays.low_words && group_any(tally.low_words != 0) && lane_in_group() == 0)
        atomic_set(&arrays.panels[number].has_low_words, 1);
}

static void fill_values(rap_queue *queue, rap_local_csr a, rap_sell_arrays arrays,
                        rap_row_totals totals)
{
    const int64_t panels = panel_count(a.rows);
    if (arrays.low_words)
        RAP_FOR_EACH(queue, number, panels, arrays.panels[number].has_low_words = 0);
    RAP_FOR_EACH(
        queue, item, panels * RAP_PANEL_ROWS,
        fill_and_mark(typed(a), arrays, totals, item / RAP_PANEL_ROWS, int(item % RAP_PANEL_ROWS)));
    queue->must_finish = true; /* an SpMV reads its copy before it awaits the earlier kernel */
}

#endif
