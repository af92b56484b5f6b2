/* Where a row's slots lie. */
#ifndef RAP_SELL_KERNELS_LAYOUT_H
#define RAP_SELL_KERNELS_LAYOUT_H

#include "backend/kernel.h"
#include "sell/kernels.h"

/* The rows of a slice. On the CPU, a slice with strides keeps each row's column in a register. */
enum {
    DIAGONAL_LANES = 32,
    STRIDED_LANES = RAP_ROW_LANES > 1 ? RAP_ROW_LANES : 8,
    SLICES_IN_PANEL = RAP_PANEL_ROWS / STRIDED_LANES
};

enum { SHORT_WORD_BITS = 16 };

/* Nearly a half. With just a half, round numbers such as 33/32 would lie on the border between two
 * short words, and an entry could go the other way than its mirror image. */
enum { SHORT_ROUNDING = 0x7f35 };

RAP_HOST_FN int64_t panel_count(int64_t rows)
{
    return (rows + RAP_PANEL_ROWS - 1) / RAP_PANEL_ROWS;
}

/* A row has `count` slots, `pitch` apart, from `first` on within its panel. */
typedef struct row_slots {
    int first, count, pitch;
} row_slots;

RAP_FN row_slots diagonal_slots(int diagonals, int place)
{
    const int lane = place % DIAGONAL_LANES;
    const row_slots slots = {(place - lane) * diagonals + lane, diagonals, DIAGONAL_LANES};
    return slots;
}

RAP_FN row_slots strided_slots(rap_sell_arrays arrays, int64_t panel, int place)
{
    const uint16_t *end = arrays.ends + panel * SLICES_IN_PANEL + place / STRIDED_LANES;
    const int begin = place < STRIDED_LANES ? 0 : end[-1];
    const row_slots slots = {begin * STRIDED_LANES + place % STRIDED_LANES, *end - begin,
                             STRIDED_LANES};
    return slots;
}

/* A panel's diagonals, each as column minus row, or its 32-bit strides. They start at an even
 * word. */
RAP_FN int32_t *wide_words(rap_sell_arrays arrays, const rap_panel *panel)
{
    return (int32_t *)(void *)(arrays.column_words + panel->first_column_word);
}

RAP_FN int64_t source_row(csr a, rap_sell_arrays arrays, int64_t i)
{
    return arrays.source_rows && i < a.rows ? ((const rap_index *)arrays.source_rows)[i] : i;
}

/* The row of the matrix whose values are at a place of panel `number`. It may be past the last. */
RAP_FN int64_t row_at(csr a, rap_sell_arrays arrays, int64_t number, rap_panel panel, int place)
{
    const int64_t first = number * RAP_PANEL_ROWS;
    const int row = panel.kind == RAP_PANEL_DIAGONALS ? place : arrays.order[first + place].row;
    return source_row(a, arrays, first + row);
}

/* A row's entries; none for a place past the last row. */
typedef struct row_entries {
    rap_offset begin, count;
} row_entries;

RAP_FN row_entries entries_of(csr a, int64_t i)
{
    const row_entries entries = {i < a.rows ? a.offsets[i] : 0, i < a.rows ? row_length(a, i) : 0};
    return entries;
}

#endif
