/* Vector kernels and SpMV; exports the core's value table. */
#include "backend/kernel.h"
#include "core/kernels.h"

RAP_FN rap_value conjugate_if(bool wanted, rap_value v)
{
    return RAP_COMPLEX && wanted ? conjugate(v) : v;
}

/* alpha * product + beta * y[i], without reading y where beta is 0. */
RAP_FN rap_value blend(rap_value alpha, rap_value product, rap_value beta, const rap_value *y,
                       int64_t i)
{
    return is_zero(beta) ? alpha * product : alpha * product + beta * y[i];
}

#ifdef __cplusplus
#include "core/kernels/spmm_gpu.hip"
#else
#include "core/kernels/spmm_cpu.h"
#endif

static void gather(rap_queue *queue, int64_t n, const void *from, const void *sources,
                   bool conjugated, void *to)
{
    const rap_value *values = (const rap_value *)from;
    const rap_offset *source = (const rap_offset *)sources;
    RAP_FOR_EACH(queue, k, n, ((rap_value *)to)[k] = conjugate_if(conjugated, values[source[k]]));
}

static void combine(rap_queue *queue, int64_t n, rap_scalar alpha, const void *x, rap_scalar beta,
                    const void *y, void *to)
{
    const rap_value *xs = (const rap_value *)x;
    const rap_value *ys = (const rap_value *)y;
    rap_value *result = (rap_value *)to;
    if (y)
        RAP_FOR_EACH(queue, i, n,
                     result[i] = load_scalar(alpha) * xs[i] + load_scalar(beta) * ys[i]);
    else
        RAP_FOR_EACH(queue, i, n, result[i] = load_scalar(alpha) * xs[i]);
}

static rap_scalar dot(rap_queue *queue, int64_t n, const void *x, const void *y)
{
    const rap_value *xs = (const rap_value *)x;
    const rap_value *ys = (const rap_value *)y;
    rap_wide sum;
    RAP_SUM(queue, rap_wide, sum, i, n, widen(conjugate(xs[i])) * widen(ys[i]));
    const rap_scalar result = {real_part(sum), imaginary_part(sum), NULL};
    return result;
}

static double sum_of_squares(rap_queue *queue, int64_t n, const void *x, double scale)
{
    const rap_value *xs = (const rap_value *)x;
    double sum;
    RAP_SUM(queue, double, sum, i, n, squared_magnitude(scale * widen(xs[i])));
    return sum;
}

static void spmv(rap_queue *queue, rap_view a, rap_scalar alpha, const void *x, rap_scalar beta,
                 const void *y, void *to)
{
    const rap_value *ys = (const rap_value *)y;
    rap_value *result = (rap_value *)to;
    RAP_FOR_EACH_ROW_SUM(queue, TERM_PRODUCT, a, (const rap_value *)x, i, ax,
                         result[i] = blend(load_scalar(alpha), ax, load_scalar(beta), ys, i));
}

RAP_KERNEL_TABLE(rap_core_value_kernels) = {
    .gather = gather,
    .combine = combine,
    .dot = dot,
    .sum_of_squares = sum_of_squares,
    .spmv = spmv,
    .spmm = spmm,
};
