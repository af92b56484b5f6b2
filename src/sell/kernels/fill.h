/* Gives a SELL copy its values. */
#ifndef RAP_SELL_KERNELS_FILL_H
#define RAP_SELL_KERNELS_FILL_H

#include "backend/value_hash.h"
#include "sell/kernels/layout.h"
#include "sell/kernels/words.h"

/* A GPU thread loads so many values before it stores the first. */
enum { VALUES_AT_ONCE = RAP_ROW_LANES > 1 ? 8 : 1 };

/* What is summed while a row is filled. Padding changes none of it. */
typedef struct row_tally {
    rap_value sum;
    double size;
    uint32_t low_words; /* all of them, ORed */
} row_tally;

RAP_FN void add_to_tally(rap_row_totals wanted, rap_value value, row_tally *tally)
{
    tally->sum += value;
    if (!RAP_COMPLEX || wanted.sizes)
        tally->size += magnitude(widen(value));
}

RAP_FN void write_totals(rap_row_totals totals, row_tally tally, int64_t i)
{
    if (totals.sums)
        ((rap_value *)totals.sums)[i] = tally.sum;
    if (totals.sizes)
        ((rap_value *)totals.sizes)[i] = from_real(tally.size);
}

/* Where a row goes. */
typedef struct row_target {
    row_slots slots;
    uint32_t *high_words, *low_words;
    rap_row_totals totals;
} row_target;

RAP_FN void fill_slot(row_target to, int k, rap_value value, row_tally *tally)
{
    tally->low_words |=
        store_value(value, to.high_words, to.low_words, to.slots.first + k * to.slots.pitch);
    add_to_tally(to.totals, value, tally);
}

RAP_FN void fill_in_order(csr a, row_entries row, row_target to, row_tally *tally)
{
    const rap_value *values = a.values + row.begin;
    for (int k = 0; k < to.slots.count; k += VALUES_AT_ONCE) {
        rap_value loaded[VALUES_AT_ONCE];
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            loaded[n] = k + n < row.count ? values[k + n] : from_real(0);
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            if (k + n < to.slots.count)
                fill_slot(to, k + n, loaded[n], tally);
    }
}

RAP_FN void fill_with_gaps(csr a, int64_t i, const int32_t *diagonals, row_target to,
                           row_tally *tally)
{
    const row_entries row = entries_of(a, i);
    rap_offset next = row.begin;
    for (int k = 0; k < to.slots.count; k++) {
        const bool is_there = next < row.begin + row.count && a.columns[next] - i == diagonals[k];
        fill_slot(to, k, is_there ? a.values[next++] : from_real(0), tally);
    }
}

RAP_FN row_target target_at(rap_sell_arrays arrays, rap_row_totals totals, int64_t number,
                            rap_panel panel, int place)
{
    const row_target to = {panel.kind == RAP_PANEL_DIAGONALS
                               ? diagonal_slots(panel.diagonals, place)
                               : strided_slots(arrays, number, place),
                           arrays.high_words + panel.first_slot * WORDS,
                           words_from(arrays.low_words, panel.first_slot), totals};
    return to;
}

/* Returns whether any value has a nonzero low word. */
RAP_FN bool fill_place(csr a, rap_sell_arrays arrays, rap_row_totals totals, int64_t number,
                       rap_panel panel, int place)
{
    const int64_t i = row_at(a, arrays, number, panel, place);
    const row_target to = target_at(arrays, totals, number, panel, place);
    const row_entries row = entries_of(a, i);
    row_tally tally = {from_real(0), 0, 0};
    if (panel.kind == RAP_PANEL_DIAGONALS && row.count < to.slots.count)
        fill_with_gaps(a, i, wide_words(arrays, &panel), to, &tally);
    else
        fill_in_order(a, row, to, &tally);
    if (i < a.rows)
        write_totals(totals, tally, i);
    return tally.low_words != 0;
}

/* The hash of every stride-th value of a panel, from `first` on. */
RAP_FN uint64_t hash_of_panel(csr a, int64_t number, int first, int stride)
{
    const int64_t begin = a.offsets[number * RAP_PANEL_ROWS];
    const int64_t end = a.offsets[min64(a.rows, (number + 1) * RAP_PANEL_ROWS)];
    uint64_t hash = 0;
    for (int64_t k = begin + first; k < end; k += stride)
        hash += hash_at(a.values, k);
    return hash;
}

RAP_FN void total_row(csr a, rap_row_totals totals, int64_t i)
{
    row_tally tally = {from_real(0), 0, 0};
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        add_to_tally(totals, a.values[k], &tally);
    write_totals(totals, tally, i);
}

static void total_rows(rap_queue *queue, rap_local_csr a, rap_row_totals totals)
{
    RAP_FOR_EACH(queue, i, a.rows, total_row(typed(a), totals, i));
}

#endif
