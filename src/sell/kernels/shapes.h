/* What the back ends share of a block's planning. Each defines these:
 *
 *   start_blocks   starts each block from its outline
 *   sort_blocks    for each block with strides: orders its rows, longest first and else as they
 *                  come, and writes where its slices end */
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

/* Of every stride-th row of a block, from the given one on. */
RAP_FN outline outline_rows(csr a, int64_t block, int first, int stride)
{
    outline found = {0, INT32_MAX};
    for (int row = first; row < RAP_PANEL_ROWS; row += stride) {
        const row_entries entries = entries_of(a, block * RAP_PANEL_ROWS + row);
        const int64_t column = entries.count > 0 ? a.columns[entries.begin] : INT32_MAX;
        found.greatest_key = (int32_t)max64(found.greatest_key, key_of_row(entries.count, row));
        found.least_first_column = (int32_t)min64(found.least_first_column, column);
    }
    return found;
}

/* Its longest row proposes the diagonals. The base is a column that the block uses, if it has any,
 * so that padding reads nothing that the block would not. */
RAP_FN void start_block(rap_sell_plan plan, int64_t block, outline of_block)
{
    const int most = of_block.greatest_key / RAP_PANEL_ROWS;
    const int longest_row = RAP_PANEL_ROWS - 1 - of_block.greatest_key % RAP_PANEL_ROWS;
    const rap_panel started = {0, 0, most > 0 ? of_block.least_first_column : 0, (uint16_t)most,
                               0, 0};
    const rap_panel_survey survey = {0, (uint8_t)longest_row, 0};
    plan.arrays.panels[block] = started;
    plan.surveys[block] = survey;
}

RAP_FN void place_row(rap_sell_arrays arrays, int64_t block, int place, int row, int64_t length)
{
    const rap_placed_row placed = {(uint8_t)row, (uint8_t)min64(length, UINT8_MAX)};
    arrays.order[block * RAP_PANEL_ROWS + place] = placed;
}

RAP_FN void end_slices(rap_sell_arrays arrays, int64_t block, const int32_t *widths)
{
    for (int slice = 0, end = 0; slice < SLICES_IN_BLOCK; slice++) {
        end += widths[slice];
        arrays.ends[block * SLICES_IN_BLOCK + slice] = (uint16_t)end;
    }
}

#endif
