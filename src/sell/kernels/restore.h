/* Reads the pattern of a square matrix back from its SELL copy. */
#ifndef RAP_SELL_KERNELS_RESTORE_H
#define RAP_SELL_KERNELS_RESTORE_H

#include "sell/kernels/layout.h"

/* For an exact copy. Of a complex value, the real part tells. */
RAP_FN bool is_gap(rap_sell_arrays arrays, const rap_panel *panel, int slot)
{
    const uint32_t minus_zero = 1U << 31;
    const int64_t at = (panel->first_slot + slot) * (arrays.is_complex ? 2 : 1);
    if (arrays.low_words && arrays.low_words[at] != 0)
        return false;
    if (!arrays.has_short_words)
        return arrays.high_words[at] == minus_zero;
    const uint16_t *short_words =
        arrays.column_words + panel->first_column_word + panel->first_short_word;
    return short_words[slot] == minus_zero >> SHORT_WORD_BITS &&
           arrays.middle_words[at] == SHORT_ROUNDING;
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
    const row_slots slots = diagonal_slots(panel->diagonals, (int)(place % RAP_PANEL_ROWS));
    rap_offset length = 0;
    for (int k = 0; k < slots.count; k++) {
        if (is_gap(arrays, panel, slots.first + k * slots.pitch))
            continue;
        if (to)
            to[length] = (rap_index)(place + wide_words(arrays, panel)[k]);
        length++;
    }
    return length;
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
