/* The planning of panels on OpenMP; see shapes.h. */
#ifndef RAP_SELL_KERNELS_CPU_SHAPES_H
#define RAP_SELL_KERNELS_CPU_SHAPES_H

#include "sell/kernels/shapes.h"

static void start_panels(rap_queue *queue, rap_sell_plan plan)
{
    RAP_FOR_EACH_LARGE(queue, panel, panel_count(plan.a.rows),
                       start_panel(plan, panel, outline_rows(typed(plan.a), panel, 0, 1)));
}

/* A counting sort. */
RAP_FN void sort_rows(rap_sell_plan plan, int64_t panel)
{
    if (plan.arrays.panels[panel].kind == RAP_PANEL_DIAGONALS)
        return;
    const csr a = typed(plan.a);
    const int64_t first = panel * RAP_PANEL_ROWS;
    const int most = (int)min64(plan.arrays.panels[panel].diagonals, LONGEST_SORTED_ROW);
    uint16_t next[LONGEST_SORTED_ROW + 1];
    int32_t widths[SLICES_IN_PANEL] = {0};
    for (int length = 0; length <= most; length++)
        next[length] = 0;
    for (int row = 0; row < RAP_PANEL_ROWS; row++)
        next[min64(most, entries_of(a, first + row).count)]++;
    for (int length = most, place = 0; length >= 0; length--) {
        place += next[length];
        next[length] = (uint16_t)(place - next[length]);
    }
    for (int row = 0; row < RAP_PANEL_ROWS; row++) {
        const rap_offset length = entries_of(a, first + row).count;
        const int place = next[min64(most, length)]++;
        place_row(plan.arrays, panel, place, row, length);
        widths[place / STRIDED_LANES] = (int32_t)max64(widths[place / STRIDED_LANES], length);
    }
    end_slices(plan.arrays, panel, widths);
}

static void sort_panels(rap_queue *queue, rap_sell_plan plan)
{
    RAP_FOR_EACH_LARGE(queue, panel, panel_count(plan.a.rows), sort_rows(plan, panel));
}

#endif
