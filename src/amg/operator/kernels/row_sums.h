/* Row sums that do not cancel; see coarse/row_sums.h. Each row is summed in order and in double
 * precision, so that the bits do not depend on the ranks. */
#ifndef RAP_AMG_OPERATOR_KERNELS_ROW_SUMS_H
#define RAP_AMG_OPERATOR_KERNELS_ROW_SUMS_H

#include "amg/operator/kernels.h"
#include "amg/operator/kernels/row_sum_fraction.h"

/* P's rows add up wrongly by about eps times the cancellation in A's, but never by more than this.
 */
#define LARGEST_NOISE_IN_P 0.1

RAP_FN rap_wide ordered_product(csr a, const rap_value *x, int64_t i)
{
    rap_wide sum = make_wide(0, 0);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        sum = sum + (x ? widen(a.values[k]) * widen(x[a.columns[k]]) : widen(a.values[k]));
    return sum;
}

static void multiply_in_order(rap_queue *queue, rap_local_csr a, const void *x, bool adds, void *to)
{
    rap_value *result = (rap_value *)to;
    RAP_FOR_EACH(queue, i, a.rows,
                 result[i] = narrow(ordered_product(typed(a), (const rap_value *)x, i) +
                                    (adds ? widen(result[i]) : make_wide(0, 0))));
}

RAP_FN void report_opposing_sum(rap_wide fraction, double most, uint64_t *cell)
{
    if (real_part(fraction) < 0 && real_part(fraction) > -most)
        raise_to_size(cell, -real_part(fraction));
}

static void find_opposing_sum(rap_queue *queue, rap_local_csr a, const void *positions,
                              const void *sums, double most, uint64_t *cell)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 report_opposing_sum(fraction_of_sum(typed(a), (const rap_offset *)positions,
                                                     (const rap_value *)sums, i),
                                     most, cell));
}

static void clear_small_sums(rap_queue *queue, rap_local_csr a, const void *positions,
                             double fraction, void *sums)
{
    rap_value *sum = (rap_value *)sums;
    RAP_FOR_EACH(queue, i, a.rows,
                 sum[i] = magnitude(fraction_of_sum(typed(a), (const rap_offset *)positions, sum,
                                                    i)) <= fraction
                              ? from_real(0)
                              : sum[i]);
}

static void fill_mode(rap_queue *queue, int64_t n, const void *mode, void *to)
{
    RAP_FOR_EACH(queue, i, n,
                 ((rap_value *)to)[i] = mode ? ((const rap_value *)mode)[i] : from_real(1));
}

RAP_FN rap_value defect_of(rap_value interpolated, rap_value mode, rap_value full_size,
                           rap_value l1_inverse)
{
    const double cancellation = real_of(full_size) * magnitude(widen(l1_inverse));
    const double noise =
        fmax(sqrt(RAP_EPSILON), fmin(LARGEST_NOISE_IN_P, 16 * RAP_EPSILON * cancellation));
    const rap_value defect = interpolated - mode;
    return magnitude(widen(defect)) <= noise * magnitude(widen(mode)) ? from_real(0) : defect;
}

static void subtract_mode(rap_queue *queue, int64_t n, const void *mode, const void *full_sizes,
                          const void *l1_inverse, void *x)
{
    RAP_FOR_EACH(queue, i, n,
                 ((rap_value *)x)[i] = defect_of(
                     ((rap_value *)x)[i], mode ? ((const rap_value *)mode)[i] : from_real(1),
                     ((const rap_value *)full_sizes)[i], ((const rap_value *)l1_inverse)[i]));
}

RAP_FN void restore_row(csr a, rap_offset position, const rap_value *mode, rap_value sum, int64_t i)
{
    const rap_wide own = widen(mode[a.columns[position]]);
    if (magnitude(own) == 0)
        return;
    a.values[position] = from_real(0);
    a.values[position] = narrow((widen(sum) - ordered_product(a, mode, i)) *
                                inverse_with_phase(own, magnitude(own)));
}

static void restore_diagonal(rap_queue *queue, rap_local_csr a, const void *positions,
                             const void *l1_inverse, const void *mode, const void *sums)
{
    const rap_offset *position = (const rap_offset *)positions;
    RAP_FOR_EACH(queue, i, a.rows, {
        if (position[i] >= 0 && is_zero(((const rap_value *)l1_inverse)[i]))
            restore_row(typed(a), position[i], (const rap_value *)mode,
                        ((const rap_value *)sums)[i], i);
    });
}

#endif
