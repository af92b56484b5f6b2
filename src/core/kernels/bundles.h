/* The vector kernels for bundles. */
#ifndef RAP_CORE_KERNELS_BUNDLES_H
#define RAP_CORE_KERNELS_BUNDLES_H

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

RAP_FN void bundle_up_row(int width, rap_member_vectors from, rap_value *bundle, int64_t i)
{
    for (int member = 0; member < RAP_WIDE_BUNDLE; member++) {
        const rap_value *x = (const rap_value *)from.values[member];
        if (member < width)
            bundle[i * width + member] =
                x ? conjugate_if(from.is_conjugated, x[i * from.stride]) : from_real(0);
    }
}

static void bundle_up(rap_queue *queue, int64_t rows, int width, rap_member_vectors from,
                      void *bundle)
{
    RAP_FOR_EACH(queue, i, rows, bundle_up_row(width, from, (rap_value *)bundle, i));
}

RAP_FN void unbundle_row(int width, const rap_value *bundle, rap_member_vectors to, int64_t i)
{
    for (int member = 0; member < RAP_WIDE_BUNDLE; member++)
        if (to.values[member])
            ((rap_value *)to.values[member])[i * to.stride] =
                conjugate_if(to.is_conjugated, bundle[i * width + member]);
}

static void unbundle(rap_queue *queue, int64_t rows, int width, const void *bundle,
                     rap_member_vectors to)
{
    RAP_FOR_EACH(queue, i, rows, unbundle_row(width, (const rap_value *)bundle, to, i));
}

#endif
