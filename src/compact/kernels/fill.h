/* Gives a compact copy its values. */
#ifndef RAP_COMPACT_KERNELS_FILL_H
#define RAP_COMPACT_KERNELS_FILL_H

#include "compact/kernels/layout.h"
#include "compact/kernels/words.h"

/* A GPU thread loads so many values before it stores the first. */
enum { VALUES_AT_ONCE = RAP_ROW_LANES > 1 ? 8 : 1 };

/* These two return nonzero if a value has a tail. */
RAP_FN uint32_t fill_in_order(const rap_value *values, rap_offset count, row_slots slots,
                              uint32_t *heads, uint32_t *tails)
{
    uint32_t any_tail = 0;
    for (int k = 0; k < slots.count; k += VALUES_AT_ONCE) {
        rap_value loaded[VALUES_AT_ONCE];
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            loaded[n] = k + n < count ? values[k + n] : from_real(0);
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            if (k + n < slots.count)
                any_tail |=
                    store_value(loaded[n], heads, tails, slots.first + (k + n) * slots.pitch);
    }
    return any_tail;
}

RAP_FN uint32_t fill_with_gaps(csr a, int64_t i, const int32_t *diagonals, row_slots slots,
                               uint32_t *heads, uint32_t *tails)
{
    const row_entries row = entries_of(a, i);
    uint32_t any_tail = 0;
    rap_offset next = row.begin;
    for (int k = 0; k < slots.count; k++) {
        const bool is_there = next < row.begin + row.count && a.columns[next] - i == diagonals[k];
        any_tail |= store_value(is_there ? a.values[next++] : from_real(0), heads, tails,
                                slots.first + k * slots.pitch);
    }
    return any_tail;
}

RAP_FN uint32_t fill_place(csr a, rap_slices slices, int64_t number, rap_block block, int place)
{
    const int64_t first = number * RAP_BLOCK_ROWS;
    const bool has_diagonals = block.kind == RAP_BLOCK_DIAGONALS;
    const int64_t i = first + (has_diagonals ? place : slices.order[first + place].row);
    const row_slots slots = has_diagonals ? diagonal_slots(block.diagonals, place)
                                          : strided_slots(slices, number, place);
    const row_entries row = entries_of(a, i);
    uint32_t *heads = slices.heads + block.first_slot * WORDS;
    uint32_t *tails = words_from(slices.tails, block.first_slot);
    if (has_diagonals && row.count < slots.count)
        return fill_with_gaps(a, i, wide_words(slices, &block), slots, heads, tails);
    return fill_in_order(a.values + row.begin, row.count, slots, heads, tails);
}

#endif
