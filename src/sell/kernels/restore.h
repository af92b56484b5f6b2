/* Reads the pattern of a square matrix back from its SELL copy. */
#ifndef RAP_SELL_KERNELS_RESTORE_H
#define RAP_SELL_KERNELS_RESTORE_H

#include "sell/kernels/layout.h"

/* Where a row lacks one of its panel's diagonals, the copy has a zero like any other. */
RAP_FN bool has_gaps(csr a, rap_panel panel, int64_t number)
{
    const int64_t first = number * RAP_PANEL_ROWS;
    return panel.kind == RAP_PANEL_DIAGONALS &&
           a.offsets[min64(a.rows, first + RAP_PANEL_ROWS)] - a.offsets[first] <
               min64(a.rows - first, RAP_PANEL_ROWS) * panel.diagonals;
}

static int64_t count_panels_with_gaps(rap_queue *queue, rap_local_csr a, rap_sell_arrays arrays)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, number, panel_count(a.rows),
            (int64_t)has_gaps(typed(a), arrays.panels[number], number));
    return count;
}

RAP_FN int32_t stride_in(rap_sell_arrays arrays, const rap_panel *panel, int slot)
{
    if (panel->kind == RAP_PANEL_WIDE)
        return wide_words(arrays, panel)[slot];
    return arrays
        .column_words[panel->first_column_word + (arrays.has_short_words ? 2 * slot : slot)];
}

/* These return the length of the row at a place, and write its columns unless `to` is NULL. */
RAP_FN rap_offset read_diagonals(rap_sell_arrays arrays, int64_t place, rap_index *to)
{
    const rap_panel *panel = &arrays.panels[place / RAP_PANEL_ROWS];
    for (int k = 0; to && k < panel->diagonals; k++)
        to[k] = (rap_index)(place + wide_words(arrays, panel)[k]);
    return panel->diagonals;
}

/* No row has a column twice, so only its first stride and its padding can be 0. */
RAP_FN rap_offset read_strides(rap_sell_arrays arrays, int64_t place, rap_index *to)
{
    const rap_panel *panel = &arrays.panels[place / RAP_PANEL_ROWS];
    const row_slots slots =
        strided_slots(arrays, place / RAP_PANEL_ROWS, (int)(place % RAP_PANEL_ROWS));
    const int most = arrays.order[place].length > 0 ? slots.count : 0;
    int64_t column = panel->base;
    int k = 0;
    for (; k < most; k++) {
        const int32_t stride = stride_in(arrays, panel, slots.first + k * slots.pitch);
        if (k > 0 && stride == 0)
            break;
        column += stride;
        if (to)
            to[k] = (rap_index)column;
    }
    return k;
}

RAP_FN void restore_place(rap_sell_arrays arrays, int64_t first_own, csr a, int64_t place)
{
    const rap_panel panel = arrays.panels[place / RAP_PANEL_ROWS];
    const int64_t i =
        row_at(a, arrays, place / RAP_PANEL_ROWS, panel, (int)(place % RAP_PANEL_ROWS));
    if (i >= a.rows)
        return;
    rap_index *to = a.columns ? a.columns + a.offsets[i] : NULL;
    const rap_offset length = panel.kind == RAP_PANEL_DIAGONALS ? read_diagonals(arrays, place, to)
                                                                : read_strides(arrays, place, to);
    if (!to)
        a.offsets[i] = length;
    for (rap_offset k = 0; to && k < length; k++)
        if (to[k] >= first_own)
            to[k] = (rap_index)(first_own + source_row(a, arrays, to[k] - first_own));
}

static void restore_rows(rap_queue *queue, rap_sell_arrays arrays, int64_t first_own,
                         rap_local_csr a)
{
    RAP_FOR_EACH(queue, place, panel_count(a.rows) * RAP_PANEL_ROWS,
                 restore_place(arrays, first_own, typed(a), place));
}

#endif
