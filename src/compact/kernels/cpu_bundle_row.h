/* One row of a bundle in the CPU's vector registers. Compilers do not keep a plain array there. */
#ifndef RAP_COMPACT_KERNELS_CPU_BUNDLE_ROW_H
#define RAP_COMPACT_KERNELS_CPU_BUNDLE_ROW_H

#include "compact/kernels/cpu_quads.h"

#if RAP_COMPLEX
enum { IN_PIECE = 1 };
typedef rap_value piece;
#else
enum { IN_PIECE = RAP_NARROW_BUNDLE };
typedef rap_value piece __attribute__((vector_size(IN_PIECE * sizeof(rap_value)),
                                       aligned(sizeof(rap_value)), may_alias));
#endif

typedef struct bundle_row {
    piece pieces[RAP_WIDE_BUNDLE / IN_PIECE];
} bundle_row;

RAP_FN void clear_row(int width, bundle_row *row)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        row->pieces[n] = (piece){0};
}

RAP_FN void scale_row(int width, rap_value factor, bundle_row *row)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        row->pieces[n] *= factor;
}

RAP_FN const rap_value *row_of(int width, const void *bundle, int64_t i)
{
    return (const rap_value *)bundle + i * width;
}

RAP_FN void add_to_row(int width, rap_value factor, const void *x, bundle_row *row)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        row->pieces[n] += factor * ((const piece *)x)[n];
}

/* The same with a copy's value as the factor. A head can go from memory to all lanes at once. */
RAP_FN void add_slot_to_row(int width, const uint32_t *heads, const uint32_t *tails, int slot,
                            const void *x, bundle_row *row)
{
#if HAS_QUADS
    typedef uint32_t halves __attribute__((vector_size(sizeof(quad))));
    if (!tails) {
        const quad factor = (quad)((quad_bits)((halves){0} + heads[slot]) << TAIL_BITS);
        for (int n = 0; n < width / IN_PIECE; n++)
            row->pieces[n] += factor * ((const piece *)x)[n];
        return;
    }
#endif
    add_to_row(width, stored_value(heads, tails, slot), x, row);
}

RAP_FN void write_row(int width, const bundle_row *row, void *bundle, int64_t i)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        ((piece *)((rap_value *)bundle + i * width))[n] = row->pieces[n];
}

#endif
