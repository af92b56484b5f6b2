/* The sizes of the rows, which the scaled norm divides by. */
#ifndef RAP_KRYLOV_KERNELS_SCALES_H
#define RAP_KRYLOV_KERNELS_SCALES_H

#include "backend/kernel.h"
#include "krylov/kernels.h"

/* A diagonal below this fraction of its row's sum of sizes counts as that fraction. Dividing by
 * less would magnify the row's rounding error past any tolerance. */
#define LEAST_DIAGONAL_FRACTION 1e-3

/* A row fixes its unknown if its other entries add up to less than this fraction of its
 * diagonal. */
#define FIXED_ROW_FRACTION 1e-2

RAP_FN rap_wide diagonal_entry(csr a, rap_row_facts known, int64_t i)
{
    if (known.diagonal)
        return diagonal_of(a, (const rap_offset *)known.diagonal, i);
    rap_value sum = from_real(0);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        if (a.columns[k] == known.first_column + i)
            sum += a.values[k];
    return widen(sum);
}

RAP_FN rap_value scale_of_row(csr a, rap_row_facts known, double sum, uint64_t *cells, int64_t i)
{
    if (sum == 0) {
        atomic_raise(&cells[RAP_ZERO_ROW], (uint64_t)(a.rows - i));
        return from_real(0);
    }
    const double size = magnitude(diagonal_entry(a, known, i));
    const double least =
        (known.least_diagonal > 0 ? known.least_diagonal : LEAST_DIAGONAL_FRACTION) * sum;
    const double inverse = 1 / (size > least ? size : least);
    const double scale = inverse < RAP_REAL_MAX ? inverse : RAP_REAL_MAX;
    raise_to_size(&cells[RAP_LARGEST_ROW], sum);
    raise_to_size(&cells[RAP_LARGEST_SCALED_ROW], sum * scale);
    return from_real(scale);
}

static void sum_rows_to_scales(rap_queue *queue, rap_local_csr a, rap_row_facts known, void *scales,
                               uint64_t *cells)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, a, NULL, i, sum,
                         ((rap_value *)scales)[i] =
                             scale_of_row(typed(a), known, real_of(sum), cells, i));
}

static void find_scales(rap_queue *queue, rap_local_csr a, rap_row_facts known, void *scales,
                        uint64_t *cells)
{
    if (!known.sizes) {
        sum_rows_to_scales(queue, a, known, scales, cells);
        return;
    }
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_value *)scales)[i] = scale_of_row(
                     typed(a), known, real_of(((const rap_value *)known.sizes)[i]), cells, i));
}

static double weigh_entries(rap_queue *queue, rap_local_csr a, const void *sizes, double largest)
{
    double sum;
    RAP_SUM(queue, double, sum, i, a.rows,
            (double)row_length(typed(a), i) *
                squared_magnitude(widen(((const rap_value *)sizes)[i]) / largest));
    return sum;
}

RAP_FN void report_row_if(bool found, int64_t n, uint64_t *cell, int64_t i)
{
    if (found)
        atomic_raise(cell, (uint64_t)(n - i));
}

static void find_lost_row(rap_queue *queue, int64_t n, const void *scales, const void *b,
                          uint64_t *cell)
{
    const rap_value *scale = (const rap_value *)scales;
    RAP_FOR_EACH(
        queue, i, n,
        report_row_if(is_zero(scale[i]) && !is_zero(((const rap_value *)b)[i]), n, cell, i));
}

static void find_large_row(rap_queue *queue, int64_t n, const void *scales, const void *image,
                           const void *x, double typical, double tolerance, uint64_t *cell)
{
    const rap_value *scale = (const rap_value *)scales;
    const rap_value *images = (const rap_value *)image;
    const rap_value *xs = (const rap_value *)x;
    RAP_FOR_EACH(queue, i, n,
                 report_row_if(magnitude(widen(images[i])) * real_of(scale[i]) >
                                   tolerance * (magnitude(widen(xs[i])) + typical),
                               n, cell, i));
}

RAP_FN rap_value leak_of(rap_value scale, rap_value x, rap_value image, double typical,
                         double rounding)
{
    const rap_wide relative_x = widen(conjugate(x)) / typical;
    const rap_wide relative_image = real_of(scale) * widen(image) / typical;
    return magnitude(relative_image) > rounding * (magnitude(relative_x) + 1) / 2
               ? narrow(relative_x * relative_image)
               : from_real(0);
}

static void find_leaks(rap_queue *queue, int64_t n, const void *scales, const void *x,
                       double typical, double rounding, void *image)
{
    rap_value *images = (rap_value *)image;
    RAP_FOR_EACH(queue, i, n,
                 images[i] = leak_of(((const rap_value *)scales)[i], ((const rap_value *)x)[i],
                                     images[i], typical, rounding));
}

static rap_scalar add_up(rap_queue *queue, int64_t n, const void *x, bool of_sizes)
{
    const rap_value *xs = (const rap_value *)x;
    rap_wide sum;
    RAP_SUM(queue, rap_wide, sum, i, n,
            of_sizes ? make_wide(magnitude(widen(xs[i])), 0) : widen(xs[i]));
    const rap_scalar result = {real_part(sum), imaginary_part(sum), NULL};
    return result;
}

RAP_FN void keep_if_fixed(rap_value sum, const void *scales, const void *b, void *to, int64_t i)
{
    const bool is_fixed =
        real_of(sum) * real_of(((const rap_value *)scales)[i]) < 1 + FIXED_ROW_FRACTION;
    ((rap_value *)to)[i] = is_fixed ? ((const rap_value *)b)[i] : from_real(0);
}

static void sum_rows_to_keep_fixed(rap_queue *queue, rap_local_csr a, const void *scales,
                                   const void *b, void *to)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, a, NULL, i, sum, keep_if_fixed(sum, scales, b, to, i));
}

static void keep_fixed_rows(rap_queue *queue, rap_local_csr a, const void *row_sizes,
                            const void *scales, const void *b, void *to)
{
    if (!row_sizes) {
        sum_rows_to_keep_fixed(queue, a, scales, b, to);
        return;
    }
    RAP_FOR_EACH(queue, i, a.rows,
                 keep_if_fixed(((const rap_value *)row_sizes)[i], scales, b, to, i));
}

#endif
