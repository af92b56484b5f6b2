/* Rows of B are short and of unpredictable length, so the end of a loop over one is nearly always
 * mispredicted. Many rows are therefore first copied into a buffer, and one flat loop runs over
 * that. The copies have a fixed width; what one copies past its row's end, the next overwrites. */
#ifndef RAP_SPGEMM_KERNELS_CPU_EXPANSION_H
#define RAP_SPGEMM_KERNELS_CPU_EXPANSION_H

#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/operands.h"

#include <string.h>

/* The widths that have kernels. Rows of a classical prolongator have four entries at most. */
enum { SINGLE_WIDTH = 1, NARROW_WIDTH = 4, MIDDLE_WIDTH = 8, WIDE_WIDTH = 16 };

enum {
    EXPANDED = 512,        /* the buffer is emptied once it holds this many */
    MAX_EXPANDED_ROW = 64, /* longer rows of B are used where they lie */
    GROUP = 16,            /* products that a flat loop takes at a time */
    BUFFER = EXPANDED + MAX_EXPANDED_ROW + WIDE_WIDTH,
    ENTRIES_AHEAD = 48, /* of A, for prefetching rows of B; tuned on a Zen 5 */
    WIDTH_SAMPLES = 64
};

/* Stops the compiler from turning a loop into vector gathers or a library call, which are
 * slower. */
RAP_FN void keep_scalar(void)
{
    __asm__ volatile("");
}

/* The least width that holds nearly all the rows of B that a sample of A's entries asks for. */
static inline int usual_width(csr a, csr b)
{
    const int64_t samples = min64(WIDTH_SAMPLES, a.nnz);
    int64_t not_single = 0;
    int64_t over_narrow = 0;
    int64_t over_middle = 0;
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t length = row_length(b, a.columns[sample_of(a.nnz, sample, samples)]);
        not_single += length != 1;
        over_narrow += length > NARROW_WIDTH;
        over_middle += length > MIDDLE_WIDTH;
    }
    const int64_t few = samples / 16;
    if (not_single <= few)
        return SINGLE_WIDTH;
    return over_middle > few ? WIDE_WIDTH : over_narrow > few ? MIDDLE_WIDTH : NARROW_WIDTH;
}

/* The start of the row of B that is needed ENTRIES_AHEAD entries of A later. */
RAP_FN int64_t row_ahead(csr a, csr b, int64_t entry)
{
    return b.offsets[a.columns[min64(entry + ENTRIES_AHEAD, a.nnz - 1)]];
}

/* For narrow rows the processor's own prefetching is enough. */
RAP_FN void prefetch_columns(csr a, csr b, int64_t entry, int width)
{
    if (width > NARROW_WIDTH) {
        __builtin_prefetch(b.columns + row_ahead(a, b, entry));
        __builtin_prefetch(b.columns + row_ahead(a, b, entry) + width - 1);
    }
}

#ifdef RAP_REAL_BITS
RAP_FN void prefetch_values(csr a, csr b, int64_t entry, int width)
{
    for (int k = 0; width > NARROW_WIDTH && k <= width; k += MIDDLE_WIDTH)
        __builtin_prefetch(b.values + row_ahead(a, b, entry) + k);
}
#endif

/* Whether a row of B can be copied in pieces of `width` without reading past B's arrays. */
RAP_FN bool can_expand(csr b, int64_t begin, int64_t length, int width)
{
    return length <= MAX_EXPANDED_ROW && begin + length + width <= b.nnz;
}

typedef rap_index eight_columns
    __attribute__((vector_size(8 * sizeof(rap_index)), aligned(sizeof(rap_index)), may_alias));

RAP_FN void copy_columns(const rap_index *from, int width, rap_index *to)
{
    if (width < MIDDLE_WIDTH)
        memcpy(to, from, (size_t)width * sizeof *to);
    for (int k = 0; k < width / MIDDLE_WIDTH; k++)
        ((eight_columns *)to)[k] = ((const eight_columns *)from)[k];
}

#endif
