/* Gives a SELL copy its values. */
#ifndef RAP_SELL_KERNELS_FILL_H
#define RAP_SELL_KERNELS_FILL_H

#include "backend/value_hash.h"
#include "sell/kernels/slots.h"

/* A GPU thread loads so many values before it stores the first. */
enum { VALUES_AT_ONCE = RAP_ROW_LANES > 1 ? 8 : 1 };

/* What is summed while a row is filled. Padding changes none of it. */
typedef struct row_tally {
    rap_value sum, lump;
    double size;
    uint32_t low_words; /* all of them, ORed */
    uint64_t hash;      /* on the GPU; the CPU hashes a whole panel at once */
} row_tally;

RAP_FN row_tally empty_tally(void)
{
    const row_tally tally = {from_real(0), from_real(0), 0, 0, 0};
    return tally;
}

RAP_FN void add_to_hash(rap_row_totals wanted, rap_value value, int64_t k, row_tally *tally)
{
    if (RAP_ROW_LANES > 1 && wanted.hash)
        tally->hash += hash_of(value, k);
}

RAP_FN void add_to_tally(rap_row_totals wanted, rap_value value, row_tally *tally)
{
    tally->sum += value;
    if (TYPE_HAS_SHORT_WORDS)
        tally->lump += value - shortened(value);
    if (!RAP_COMPLEX || wanted.sizes)
        tally->size += magnitude(widen(value));
}

RAP_FN void write_totals(rap_row_totals totals, row_tally tally, int64_t i)
{
    if (totals.sums)
        ((rap_value *)totals.sums)[i] = tally.sum;
    if (totals.sizes)
        ((rap_value *)totals.sizes)[i] = from_real(tally.size);
    if (TYPE_HAS_SHORT_WORDS && totals.lumps)
        totals.lumps[i] = high_word_of(real_bits_of(tally.lump));
}

/* Where a row goes. */
typedef struct row_target {
    row_slots slots;
    slot_words words; /* from the panel's first slot on */
    rap_panel_kind kind;
    rap_row_totals totals;
} row_target;

/* A minus zero in the copy marks a gap. */
RAP_FN rap_value as_entry(rap_value value)
{
    return value + from_real(0);
}

RAP_FN void fill_slot(row_target to, int k, rap_value value, row_tally *tally)
{
    tally->low_words |= put_value(value, to.words, to.kind, to.slots.first + k * to.slots.pitch);
    add_to_tally(to.totals, value, tally);
}

RAP_FN void fill_in_order(csr a, row_entries row, row_target to, row_tally *tally)
{
    const rap_value *values = a.values + row.begin;
    for (int k = 0; k < to.slots.count; k += VALUES_AT_ONCE) {
        rap_value loaded[VALUES_AT_ONCE];
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            loaded[n] = k + n < row.count ? values[k + n] : from_real(0);
        for (int n = 0; n < VALUES_AT_ONCE; n++) {
            if (k + n < to.slots.count)
                fill_slot(to, k + n, as_entry(loaded[n]), tally);
            if (k + n < row.count)
                add_to_hash(to.totals, loaded[n], row.begin + k + n, tally);
        }
    }
}

RAP_FN void fill_with_gaps(csr a, int64_t i, const int32_t *diagonals, row_target to,
                           row_tally *tally)
{
    const row_entries row = entries_of(a, i);
    rap_offset next = row.begin;
    for (int k = 0; k < to.slots.count; k++) {
        const bool is_there = next < row.begin + row.count && a.columns[next] - i == diagonals[k];
        const rap_value value = is_there ? a.values[next] : from_real(0);
        fill_slot(to, k, is_there ? as_entry(value) : from_real(-0.0), tally);
        if (is_there)
            add_to_hash(to.totals, value, next++, tally);
    }
}

RAP_FN row_target target_at(rap_sell_arrays arrays, rap_row_totals totals, int64_t number,
                            rap_panel panel, int place)
{
    const row_target to = {panel.kind == RAP_PANEL_DIAGONALS
                               ? diagonal_slots(panel.diagonals, place)
                               : strided_slots(arrays, number, place),
                           words_at(arrays, panel, 0), (rap_panel_kind)panel.kind, totals};
    return to;
}

RAP_FN row_tally fill_place(csr a, rap_sell_arrays arrays, rap_row_totals totals, int64_t number,
                            rap_panel panel, int place)
{
    const int64_t i = row_at(a, arrays, number, panel, place);
    const row_target to = target_at(arrays, totals, number, panel, place);
    const row_entries row = entries_of(a, i);
    row_tally tally = empty_tally();
    if (panel.kind == RAP_PANEL_DIAGONALS && row.count < to.slots.count)
        fill_with_gaps(a, i, wide_words(arrays, &panel), to, &tally);
    else
        fill_in_order(a, row, to, &tally);
    if (i < a.rows)
        write_totals(totals, tally, i);
    return tally;
}

RAP_FN void total_row(csr a, rap_row_totals totals, int64_t i)
{
    row_tally tally = empty_tally();
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        add_to_tally(totals, a.values[k], &tally);
    write_totals(totals, tally, i);
}

static void total_rows(rap_queue *queue, rap_local_csr a, rap_row_totals totals)
{
    RAP_FOR_EACH(queue, i, a.rows, total_row(typed(a), totals, i));
}

#endif
