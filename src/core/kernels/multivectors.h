/* The vector kernels for multivectors. */
#ifndef RAP_CORE_KERNELS_MULTIVECTORS_H
#define RAP_CORE_KERNELS_MULTIVECTORS_H

#include "backend/places.h"
#include "core/kernels.h"
#include "core/kernels/blend.h"

RAP_FN void combine_if(bool is_chosen, const rap_value *x, rap_value beta, const rap_value *y,
                       rap_value *to)
{
    if (is_chosen)
        *to = *x + beta * *y;
}

static void combine_by_place(rap_queue *queue, int64_t n, unsigned places, const void *x,
                             rap_by_place beta, const void *y, void *to)
{
    const placed_values betas = values_by_place(beta);
    RAP_FOR_EACH_PLACED(queue, k, place, n,
                        combine_if(places >> place & 1, (const rap_value *)x + k,
                                   value_at(&betas, place), (const rap_value *)y + k,
                                   (rap_value *)to + k));
}

static void scale_by_place(rap_queue *queue, int64_t n, rap_by_place alpha, void *x)
{
    const placed_values alphas = values_by_place(alpha);
    rap_value *xs = (rap_value *)x;
    RAP_FOR_EACH_PLACED(queue, k, place, n, xs[k] = value_at(&alphas, place) * xs[k]);
}

static rap_by_place dot_by_place(rap_queue *queue, int64_t n, const void *x, const void *y)
{
    const rap_value *xs = (const rap_value *)x;
    const rap_value *ys = (const rap_value *)y;
    rap_by_place sums;
    RAP_SUM_BY_PLACE(queue, sums, k, place, n, widen(conjugate(xs[k])) * widen(ys[k]));
    return sums;
}

RAP_FN void interleave_row(int width, rap_column_arrays from, rap_value *multivector, int64_t i)
{
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++) {
        const rap_value *x = (const rap_value *)from.values[col];
        if (col < width)
            multivector[i * width + col] =
                x ? conjugate_if(from.is_conjugated, x[i * from.stride]) : from_real(0);
    }
}

static void interleave(rap_queue *queue, int64_t rows, int width, rap_column_arrays from,
                       void *multivector)
{
    RAP_FOR_EACH(queue, i, rows, interleave_row(width, from, (rap_value *)multivector, i));
}

RAP_FN void deinterleave_row(int width, const rap_value *multivector, rap_column_arrays to,
                             int64_t i)
{
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++)
        if (to.values[col])
            ((rap_value *)to.values[col])[i * to.stride] =
                conjugate_if(to.is_conjugated, multivector[i * width + col]);
}

static void deinterleave(rap_queue *queue, int64_t rows, int width, const void *multivector,
                         rap_column_arrays to)
{
    RAP_FOR_EACH(queue, i, rows, deinterleave_row(width, (const rap_value *)multivector, to, i));
}

#endif
