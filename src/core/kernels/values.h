/* Vector kernels and SpMV; exports the core's value table. */
#include "backend/kernel.h"
#include "backend/value_hash.h"
#include "core/kernels.h"
#include "core/kernels/blend.h"
#include "core/kernels/blocks.h"
#include "core/kernels/multivectors.h"
#include "core/kernels/sddmm.h"
#include "core/kernels/transpose_blocks.h"
#include "core/kernels/triplets.h"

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

static double sum_of_squares(rap_queue *queue, int64_t n, const void *x, rap_row_weights weights,
                             double scale)
{
    const rap_value *xs = (const rap_value *)x;
    double sum;
    RAP_SUM(queue, double, sum, i, n,
            squared_magnitude(scale * weighted(weights, widen(xs[i]), i)));
    return sum;
}

/* Each item takes a run of x, since items that all raise one cell would wait for each other. */
enum { LARGEST_SIZE_RUNS = 4096 };

/* Sizes compare as their bit patterns do, and a CPU compares those faster. */
RAP_FN void raise_to_largest(const rap_value *x, int64_t n, int64_t item, uint64_t *cell)
{
    const int64_t run = n / LARGEST_SIZE_RUNS + 1;
    const int64_t begin = item / RAP_ROW_LANES * run;
    const subgroup sg = {item % RAP_ROW_LANES, RAP_ROW_LANES};
    uint64_t most_bits = 0;
    for (int64_t i = begin + sg.lane; i < min64(n, begin + run); i += sg.size) {
        const double size = magnitude(widen(x[i]));
        uint64_t bits;
        __builtin_memcpy(&bits, &size, sizeof bits);
        most_bits = bits > most_bits ? bits : most_bits;
    }
    double largest;
    __builtin_memcpy(&largest, &most_bits, sizeof largest);
    largest = subgroup_max(sg, largest <= DBL_MAX ? largest : (double)INFINITY);
    if (sg.lane == 0)
        raise_to_size(cell, largest);
}

static void find_largest(rap_queue *queue, int64_t n, const void *x, uint64_t *cell)
{
    RAP_FOR_EACH(queue, item, min64(n, LARGEST_SIZE_RUNS) * RAP_ROW_LANES,
                 raise_to_largest((const rap_value *)x, n, item, cell));
}

RAP_FN rap_value noise(uint64_t seed, const rap_value *scales, const rap_value *mask, int64_t i)
{
    if (mask && is_zero(mask[i]))
        return from_real(0);
    const double unit = (double)(scramble(seed + (uint64_t)i) >> 40) / (1 << 23) - 1;
    return from_real(scales ? unit * sqrt(magnitude(widen(scales[i]))) : unit);
}

static void fill_noise(rap_queue *queue, int64_t n, int64_t first, uint64_t seed,
                       const void *scales, const void *mask, void *x)
{
    RAP_FOR_EACH(queue, i, n,
                 ((rap_value *)x)[i] =
                     noise((seed << 56) + (uint64_t)first, (const rap_value *)scales,
                           (const rap_value *)mask, i));
}

static uint64_t hash_values(rap_queue *queue, int64_t n, const void *x)
{
    uint64_t hash;
    RAP_SUM(queue, uint64_t, hash, i, n, hash_of(((const rap_value *)x)[i], i));
    return hash;
}

static void spmv(rap_queue *queue, rap_local_csr a, rap_scalar alpha, const void *x,
                 rap_scalar beta, const void *y, void *to)
{
    const rap_value *ys = (const rap_value *)y;
    rap_value *result = (rap_value *)to;
    RAP_FOR_EACH_ROW_SUM(queue, TERM_PRODUCT, a, (const rap_value *)x, i, ax,
                         result[i] = blend(load_scalar(alpha), ax, load_scalar(beta), ys, i));
}

RAP_KERNEL_TABLE(rap_core_value_kernels) = {
    .locate_blocks = locate_blocks,
    .gather_blocks = gather_blocks,
    .gather = gather,
    .scatter = scatter,
    .exchange_blocks = exchange_blocks,
    .combine = combine,
    .dot = dot,
    .sum_of_squares = sum_of_squares,
    .find_largest = find_largest,
    .combine_by_place = combine_by_place,
    .dot_by_place = dot_by_place,
    .interleave = interleave,
    .deinterleave = deinterleave,
    .scale_by_place = scale_by_place,
    .sum_triplets = sum_triplets,
    .fill_noise = fill_noise,
    .hash_values = hash_values,
    .spmv = spmv,
    .spmm = spmm,
    .sddmm = sddmm,
};
