/* A window is what one word of the masks covers: up to 64 entries of a row of C, whose sums fit in
 * registers. */
#ifndef RAP_SPGEMM_KERNELS_CPU_MASK_WINDOW_H
#define RAP_SPGEMM_KERNELS_CPU_MASK_WINDOW_H

#include "spgemm/kernels/cpu/expansion.h"
#include "spgemm/kernels/cpu/masks.h"
#include "spgemm/kernels/operands.h"

/* The most values of B that a window reads for one entry of A, used or not. */
enum { READ_VALUES = WORD_BITS };

typedef struct mask_window {
    csr a, b;
    int64_t first_entry, entries; /* of the row of A */
    const uint8_t *masks;         /* of the row */
    int64_t mask_bytes;
    int64_t first_byte; /* of each mask, in this window */
    int width;
    const rap_value *b_tail; /* a copy of B's values from `tail_begin` on, with a margin */
    int64_t tail_begin;
} mask_window;

/* Writes eight sums for each of the window's `bytes`, which is a compile-time constant. */
typedef void window_adder(const mask_window *window, int bytes, rap_value *sums);

RAP_FN mask_word word_at(const uint8_t *mask)
{
    mask_word word;
    memcpy(&word, mask, sizeof word);
    return word;
}

RAP_FN mask_word bits_below(mask_word word, int bit)
{
    return word & (((mask_word)1 << bit) - 1);
}

/* The first value in the entry's row of B that falls in the window. READ_VALUES values can be read
 * from there. */
RAP_FN const rap_value *values_for(const mask_window *window, int64_t entry, const uint8_t *mask)
{
    const csr a = window->a;
    const csr b = window->b;
    prefetch_values(a, b, entry, window->width);
    int64_t first = b.offsets[a.columns[entry]];
    for (int64_t at = 0; at < window->first_byte; at += WORD_BYTES)
        first += __builtin_popcountll(word_at(mask + at));
    if (__builtin_expect(first >= window->tail_begin, false))
        return window->b_tail + (first - window->tail_begin);
    return b.values + first;
}

#endif
