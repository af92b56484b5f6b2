/* One row of a multivector in the CPU's vector registers. Compilers do not keep a plain array
 * there. */
#ifndef RAP_SELL_KERNELS_CPU_MULTIVECTOR_ROW_H
#define RAP_SELL_KERNELS_CPU_MULTIVECTOR_ROW_H

#include "sell/kernels/cpu_quads.h"

#if RAP_COMPLEX
enum { IN_PIECE = 1 };
typedef rap_value piece;
#else
enum { IN_PIECE = RAP_NARROW_MULTIVECTOR };
typedef rap_value piece __attribute__((vector_size(IN_PIECE * sizeof(rap_value)),
                                       aligned(sizeof(rap_value)), may_alias));
#endif

typedef struct multivector_row {
    piece pieces[RAP_WIDE_MULTIVECTOR / IN_PIECE];
} multivector_row;

RAP_FN void clear_row(int width, multivector_row *row)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        row->pieces[n] = (piece){0};
}

RAP_FN void scale_row(int width, rap_value factor, multivector_row *row)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        row->pieces[n] *= factor;
}

RAP_FN const rap_value *row_of(int width, const void *multivector, int64_t i)
{
    return (const rap_value *)multivector + i * width;
}

RAP_FN void add_to_row(int width, rap_value factor, const void *x, multivector_row *row)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        row->pieces[n] += factor * ((const piece *)x)[n];
}

RAP_FN void write_row(int width, const multivector_row *row, void *multivector, int64_t i)
{
    for (int n = 0; n < width / IN_PIECE; n++)
        ((piece *)((rap_value *)multivector + i * width))[n] = row->pieces[n];
}

#endif
