/* The solver's vector kernels; exports its table. */
#include "backend/kernel.h"
#include "krylov/kernels.h"

#include "krylov/kernels/residual.h"
#include "krylov/kernels/scales.h"

RAP_FN double advance_entry(rap_value step, const rap_value *p, const rap_value *q,
                            rap_row_weights weights, rap_value *x, rap_value *r, int64_t i)
{
    const rap_value residual = r[i] - step * q[i];
    x[i] += step * p[i];
    r[i] = residual;
    return squared_magnitude(weighted(weights, widen(residual), i));
}

static double advance(rap_queue *queue, int64_t n, rap_scalar step, const void *p, const void *q,
                      rap_row_weights weights, void *x, void *r)
{
    double sum;
    RAP_SUM(queue, double, sum, i, n,
            advance_entry(load_scalar(step), (const rap_value *)p, (const rap_value *)q, weights,
                          (rap_value *)x, (rap_value *)r, i));
    return sum;
}

RAP_FN rap_value weigh_entry(rap_weighing how, double weight, rap_value x)
{
    if (weight == 0)
        return from_real(0);
    if (how == RAP_WHERE_WEIGHTED)
        return x;
    return narrow(how == RAP_TIMES_WEIGHTS ? weight * widen(x) : widen(x) / weight);
}

static void weigh(rap_queue *queue, int64_t n, rap_weighing how, rap_row_weights weights,
                  const void *x, void *to)
{
    RAP_FOR_EACH(queue, i, n,
                 ((rap_value *)to)[i] =
                     weigh_entry(how, row_weight(weights, i), ((const rap_value *)x)[i]));
}

static void fill_ones(rap_queue *queue, int64_t n, void *x)
{
    RAP_FOR_EACH(queue, i, n, ((rap_value *)x)[i] = from_real(1));
}

static void copy_strided(rap_queue *queue, int64_t n, const void *from, int64_t stride, void *to)
{
    RAP_FOR_EACH(queue, i, n, ((rap_value *)to)[i] = ((const rap_value *)from)[i * stride]);
}

RAP_KERNEL_TABLE(rap_krylov_value_kernels) = {
    .advance = advance,
    .weigh = weigh,
    .fill_ones = fill_ones,
    .copy_strided = copy_strided,
    .find_scales = find_scales,
    .find_lost_row = find_lost_row,
    .find_large_row = find_large_row,
    .keep_fixed_rows = keep_fixed_rows,
    .bound_rounding = bound_rounding,
    .find_largest = find_largest,
    .bound_rounding_roughly = bound_rounding_roughly,
    .precise_residual = precise_residual,
};
