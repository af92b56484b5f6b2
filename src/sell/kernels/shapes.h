/* What the back ends share of the planning of panels. Each defines these:
 *
 *   start_panels   calls start_panel for each panel, with the outline of all its rows
 *   sort_panels    for each panel with strides: sorts its rows stably, longest first, and writes
 *                  where its slices end */
#ifndef RAP_SELL_KERNELS_SHAPES_H
#define RAP_SELL_KERNELS_SHAPES_H

#include "sell/kernels/layout.h"

/* Rows are sorted by their length up to this, which keeps the counts of the sort small. */
enum { LONGEST_SORTED_ROW = 255 };

/* The greater of two keys is that of the longer row, or else the earlier. */
RAP_FN int32_t key_of_row(int64_t length, int row)
{
    return (int32_t)(length * RAP_PANEL_ROWS + (RAP_PANEL_ROWS - 1 - row));
}

typedef struct outline {
    int32_t greatest_key, least_first_column;
} outline;

/* The outline of every stride-th row of a panel, from `first` on. */
RAP_FN outline outline_rows(csr a, int64_t panel, int first, int stride)
{
    outline found = {0, INT32_MAX};
    for (int row = first; row < RAP_PANEL_ROWS; row += stride) {
        const row_entries entries = entries_of(a, panel * RAP_PANEL_ROWS + row);
        const int64_t column = entries.count > 0 ? a.columns[entries.begin] : INT32_MAX;
        found.greatest_key = (int32_t)max64(found.greatest_key, key_of_row(entries.count, row));
        found.least_first_column = (int32_t)min64(found.least_first_column, column);
    }
    return found;
}

/* The diagonals of a panel's longest row are the candidates for all its rows. The base is a column
 * that the panel uses, if it has any, so that padding reads nothing that the panel would not. */
RAP_FN void start_panel(rap_sell_plan plan, int64_t panel, outline of_panel)
{
    const int most = of_panel.greatest_key / RAP_PANEL_ROWS;
    const int longest_row = RAP_PANEL_ROWS - 1 - of_panel.greatest_key % RAP_PANEL_ROWS;
    const rap_panel started = {
        0, 0, 0, 0, most > 0 ? of_panel.least_first_column : 0, (uint16_t)most, 0, 0};
    const rap_panel_survey survey = {0, (uint8_t)longest_row, 0};
    plan.arrays.panels[panel] = started;
    plan.surveys[panel] = survey;
}

RAP_FN void place_row(rap_sell_arrays arrays, int64_t panel, int place, int row, int64_t length)
{
    const rap_placed_row placed = {(uint8_t)row, (uint8_t)min64(length, UINT8_MAX)};
    arrays.order[panel * RAP_PANEL_ROWS + place] = placed;
}

RAP_FN void end_slices(rap_sell_arrays arrays, int64_t panel, const int32_t *widths)
{
    for (int slice = 0, end = 0; slice < SLICES_IN_PANEL; slice++) {
        end += widths[slice];
        arrays.ends[panel * SLICES_IN_PANEL + slice] = (uint16_t)end;
    }
}

#endif
