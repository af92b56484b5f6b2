/* The scales of rows and columns; see scale/scaling.h. They are positive numbers in the value type.
 * While they are sought, a row that fixes its unknown has 0. */
#ifndef RAP_AMG_KERNELS_SCALING_H
#define RAP_AMG_KERNELS_SCALING_H

#include "amg/kernels/row_sums.h"

/* A row fixes its unknown if its other entries add up to less than this share of its diagonal. */
#define FREE_ROW_SHARE 1e-2

#define RELAXATION_WEIGHT 0.7

#define LEAST_LINK_IN_EPS 64

/* No scale falls below this share of its first guess. Where a wind blows from a boundary, relaxing
 * would take it to zero. */
#define LOWEST_SHARE_OF_GUESS 0.25

RAP_FN rap_value size_if_free(csr a, const rap_offset *positions, int64_t i)
{
    double links = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        links += k == positions[i] ? 0 : magnitude(widen(a.values[k]));
    const double size = magnitude(diagonal_of(a, positions, i));
    return from_real(links > FREE_ROW_SHARE * size ? size : 0);
}

static void find_free_diagonals(rap_queue *queue, rap_local_csr a, const void *positions,
                                void *sizes)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_value *)sizes)[i] =
                     size_if_free(typed(a), (const rap_offset *)positions, i));
}

static double count_free_rows_below(rap_queue *queue, rap_local_csr a, const void *positions,
                                    const void *x, double size)
{
    double count;
    RAP_SUM(queue, double, count, i, a.rows,
            (double)(magnitude(widen(((const rap_value *)x)[i])) < size &&
                     !is_zero(size_if_free(typed(a), (const rap_offset *)positions, i))));
    return count;
}

RAP_FN double guess_from(rap_scale_guess guess, double size)
{
    if (size == 0 || guess == RAP_GUESS_ONES)
        return size > 0;
    return fmin(RAP_REAL_MAX, guess == RAP_GUESS_INVERSE_ROOT ? 1 / sqrt(size) : 1 / size);
}

static void guess_scales(rap_queue *queue, rap_scale_job job, void *scales)
{
    RAP_FOR_EACH(queue, i, job.a.rows,
                 ((rap_value *)scales)[i] =
                     from_real(guess_from(job.guess, real_of(((const rap_value *)job.sizes)[i]))));
}

/* The sum of a scaled row, or column, over its diagonal. */
RAP_FN double scaled_share(rap_scale_job job, const rap_value *scales, const rap_value *sums,
                           int64_t i)
{
    const double scale = real_of(scales[i]);
    return scale > 0
               ? real_part(share_of_sum(typed(job.a), (const rap_offset *)job.positions, sums, i)) /
                     scale
               : 0;
}

RAP_FN double squared_excess(double share)
{
    return share < 0 ? share * share : 0;
}

static double sum_excesses(rap_queue *queue, rap_scale_job job, const void *scales,
                           const void *sums)
{
    double sum;
    RAP_SUM(
        queue, double, sum, i, job.a.rows,
        squared_excess(scaled_share(job, (const rap_value *)scales, (const rap_value *)sums, i)));
    return sum;
}

RAP_FN rap_value relaxed_scale(rap_scale_job job, const rap_value *scales, const rap_value *sums,
                               int64_t i)
{
    const double factor = 1 - RELAXATION_WEIGHT * scaled_share(job, scales, sums, i);
    const double guess = guess_from(job.guess, real_of(((const rap_value *)job.sizes)[i]));
    return from_real(fmax(real_of(scales[i]) * fmax(factor, 1 - RELAXATION_WEIGHT),
                          LOWEST_SHARE_OF_GUESS * guess));
}

static void relax_scales(rap_queue *queue, rap_scale_job job, const void *sums, void *scales)
{
    RAP_FOR_EACH(queue, i, job.a.rows,
                 ((rap_value *)scales)[i] =
                     relaxed_scale(job, (const rap_value *)scales, (const rap_value *)sums, i));
}

RAP_FN rap_value scale_of_fixed_row(rap_scale_job job, double least_size, int64_t i)
{
    const double size = magnitude(diagonal_of(typed(job.a), (const rap_offset *)job.positions, i));
    return from_real(size > 0 ? guess_from(job.guess, fmax(size, least_size)) : 1);
}

static void scale_fixed_rows(rap_queue *queue, rap_scale_job job, double least_size, void *scales)
{
    rap_value *scale = (rap_value *)scales;
    RAP_FOR_EACH(queue, i, job.a.rows,
                 scale[i] = is_zero(scale[i]) ? scale_of_fixed_row(job, least_size, i) : scale[i]);
}

/* An entry that assembly has left as rounding error has no ratio to its mirror image. */
RAP_FN void find_rises_in_row(rap_local_csr local, rap_local_csr mirror, const rap_value *sizes,
                              double *rises, int64_t i)
{
    const csr a = typed(local);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_index j = a.columns[k];
        const double there = magnitude(widen(a.values[k]));
        const double back = j == i ? 0 : magnitude(widen(mirror_entry(local, mirror, i, j)));
        const double noise =
            LEAST_LINK_IN_EPS * RAP_EPSILON * sqrt(real_of(sizes[i])) * sqrt(real_of(sizes[j]));
        rises[k] = noise > 0 && sqrt(there) * sqrt(back) > noise ? log2(back / there) : (double)NAN;
    }
}

static void find_rises(rap_queue *queue, rap_local_csr a, rap_local_csr mirror, const void *sizes,
                       double *rises)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 find_rises_in_row(a, mirror, (const rap_value *)sizes, rises, i));
}

/* The two scales meet first, so that a symmetric scaling keeps symmetry to the last bit. */
RAP_FN void scale_row(csr a, const rap_value *rows, const rap_value *columns, int64_t i, int lane)
{
    const double own = rows ? real_of(rows[i]) : 1;
    for (int64_t k = (int64_t)a.offsets[i] + lane; k < a.offsets[i + 1]; k += SHORT_ROW_LANES)
        a.values[k] =
            narrow((own * (columns ? real_of(columns[a.columns[k]]) : 1)) * widen(a.values[k]));
}

static void scale_matrix(rap_queue *queue, rap_local_csr a, const void *rows, const void *columns)
{
    RAP_FOR_EACH_IN_ROW(
        queue, a.rows, i, lane,
        scale_row(typed(a), (const rap_value *)rows, (const rap_value *)columns, i, lane));
}

#endif
