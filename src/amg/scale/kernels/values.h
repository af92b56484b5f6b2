/* The scales of rows and columns; see scale/scaling.h. They are positive numbers in the value type.
 * While they are sought, a row that fixes its unknown has 0. */
#include "amg/operator/kernels/off_diagonal.h"
#include "amg/operator/kernels/row_sum_fraction.h"
#include "amg/scale/kernels.h"

/* A row fixes its unknown if its other entries add up to less than this fraction of its diagonal.
 */
#define FREE_ROW_FRACTION 1e-2

#define RELAXATION_WEIGHT 0.7

#define LEAST_LINK_IN_EPS 64

/* No scale falls below this fraction of its first guess. Where a wind blows from a boundary,
 * relaxing would take it to zero. */
#define LOWEST_FRACTION_OF_GUESS 0.25

/* The first few entries mostly answer. */
RAP_FN rap_value size_if_free(csr a, const rap_offset *positions, int64_t i)
{
    const double size = magnitude(diagonal_of(a, positions, i));
    const int64_t diagonal = positions[i] >= 0 ? a.columns[positions[i]] : -1;
    double links = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        links += size_beside_diagonal(a, k, diagonal);
        if (links > FREE_ROW_FRACTION * size)
            return from_real(size);
    }
    return from_real(0);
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
RAP_FN double scaled_fraction(rap_scale_job job, const rap_value *scales, const rap_value *sums,
                              int64_t i)
{
    const double scale = real_of(scales[i]);
    return scale > 0 ? real_part(fraction_of_sum(typed(job.a), (const rap_offset *)job.positions,
                                                 sums, i)) /
                           scale
                     : 0;
}

RAP_FN double squared_excess(double fraction)
{
    return fraction < 0 ? fraction * fraction : 0;
}

static double sum_excesses(rap_queue *queue, rap_scale_job job, const void *scales,
                           const void *sums)
{
    double sum;
    RAP_SUM(queue, double, sum, i, job.a.rows,
            squared_excess(
                scaled_fraction(job, (const rap_value *)scales, (const rap_value *)sums, i)));
    return sum;
}

RAP_FN rap_value relaxed_scale(rap_scale_job job, const rap_value *scales, const rap_value *sums,
                               int64_t i)
{
    const double factor = 1 - RELAXATION_WEIGHT * scaled_fraction(job, scales, sums, i);
    const double guess = guess_from(job.guess, real_of(((const rap_value *)job.sizes)[i]));
    return from_real(fmax(real_of(scales[i]) * fmax(factor, 1 - RELAXATION_WEIGHT),
                          LOWEST_FRACTION_OF_GUESS * guess));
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

RAP_KERNEL_TABLE(rap_scale_value_kernels) = {
    .find_free_diagonals = find_free_diagonals,
    .count_free_rows_below = count_free_rows_below,
    .guess_scales = guess_scales,
    .sum_excesses = sum_excesses,
    .relax_scales = relax_scales,
    .scale_fixed_rows = scale_fixed_rows,
    .find_rises = find_rises,
};
