/* Rows of B are short and of unpredictable length, so a loop over one mispredicts about as often as
 * it runs. Many rows are therefore first expanded into a buffer, a fixed width at a time and
 * ignoring what spills past each row's end, for one flat loop to run over. */
#ifndef RAP_SPGEMM_KERNELS_CPU_EXPANSION_H
#define RAP_SPGEMM_KERNELS_CPU_EXPANSION_H

#include "spgemm/kernels/operands.h"

#include <string.h>

enum {
    EXPANDED = 512,        /* the buffer is emptied once it holds this many */
    MAX_EXPANDED_ROW = 64, /* longer rows of B are used where they lie */
    MAX_WIDTH = 16,
    BUFFER = EXPANDED + MAX_EXPANDED_ROW + MAX_WIDTH,
    ENTRIES_AHEAD = 12 /* of A, whose rows of B are on their way from memory */
};

/* Whether a row of B can be expanded in steps of `width` without reading past B's arrays. */
RAP_FN bool can_expand(csr b, int64_t begin, int64_t length, int width)
{
    return length <= MAX_EXPANDED_ROW && begin + length + width <= b.nnz;
}

/* The compiler makes a call of the loop, so the first copy stands apart. */
RAP_FN void expand_columns(const rap_index *row, int64_t length, int width, rap_index *columns)
{
    memcpy(columns, row, (size_t)width * sizeof *columns);
    for (int64_t k = width; k < length; k += width)
        memcpy(columns + k, row + k, (size_t)width * sizeof *columns);
}

/* Rows of a prolongator have four entries at most, and the processor fetches those in time. */
enum { NARROW_WIDTH = 4 };

static inline bool has_narrow_rows(csr a, const rap_product_layout *layout)
{
    return layout->products <= NARROW_WIDTH * a.nnz;
}

/* Asks for the row of B that an entry of A some way after this one needs. */
RAP_FN void prefetch_columns(csr a, csr b, int64_t entry)
{
    __builtin_prefetch(b.columns + b.offsets[a.columns[min64(entry + ENTRIES_AHEAD, a.nnz - 1)]]);
}

#endif
