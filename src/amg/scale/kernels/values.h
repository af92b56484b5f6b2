/* The scales of rows and columns; see scale/scaling.h. They are positive numbers in the value type.
 * While they are sought, a row that fixes its unknown has 0. */
#include "amg/operator/kernels/off_diagonal.h"
#include "amg/operator/kernels/row_sum_fraction.h"
#include "amg/scale/kernels.h"

/* A row fixes its unknown if its other entries add up to less than this fraction of its diagonal.
 */
#define FREE_ROW_FRACTION 1e-2

/* It does not, if they exceed this one in a measure that no scales change. */
#define LINKED_FRACTION 0.1

#define RELAXATION_WEIGHT 0.7

#define LEAST_LINK_IN_EPS 64

/* No scale falls below this fraction of its first guess. Where a wind blows from a boundary,
 * relaxing would take it to zero. */
#define LOWEST_FRACTION_OF_GUESS 0.25

/* The sum of the sizes beside the diagonal, as far as is needed to exceed `enough`. The first few
 * entries mostly do. */
RAP_FN double links_up_to(csr a, const rap_offset *positions, double enough, int64_t i)
{
    const int64_t diagonal = positions[i] >= 0 ? a.columns[positions[i]] : -1;
    double links = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1] && !(links > enough); k++)
        links += size_beside_diagonal(a, k, diagonal);
    return links;
}

RAP_FN bool is_free_row(csr a, const rap_offset *positions, int64_t i)
{
    const double least = FREE_ROW_FRACTION * magnitude(diagonal_of(a, positions, i));
    return least > 0 && links_up_to(a, positions, least, i) > least;
}

/* Returns 1 for a row that is fixed, but has links. */
RAP_FN int64_t find_size(rap_scale_job job, int64_t i)
{
    const rap_offset *positions = (const rap_offset *)job.positions;
    const double size = magnitude(diagonal_of(typed(job.a), positions, i));
    const double links = links_up_to(typed(job.a), positions, FREE_ROW_FRACTION * size, i);
    const bool is_free = links > FREE_ROW_FRACTION * size;
    ((rap_value *)job.sizes)[i] = from_real(is_free ? size : 0);
    return !is_free && links > 0;
}

static int64_t find_free_diagonals(rap_queue *queue, rap_scale_job job)
{
    int64_t rows;
    RAP_SUM(queue, int64_t, rows, i, job.a.rows, find_size(job, i));
    return rows;
}

/* No scales of rows or columns change a_ij a_ji / (a_ii a_jj). */
RAP_FN void free_if_linked(rap_local_csr square, rap_local_csr mirror, const rap_value *roots,
                           rap_scale_job job, int64_t own)
{
    const csr a = typed(square);
    const int64_t i = square.skipped_before + own;
    rap_value *size = (rap_value *)job.sizes + own;
    double links = 0;
    for (rap_offset k = a.offsets[i]; is_zero(*size) && k < a.offsets[i + 1]; k++) {
        const rap_index j = a.columns[k];
        const double back = j == i ? 0 : magnitude(widen(mirror_entry(square, mirror, i, j)));
        links += sqrt(magnitude(widen(a.values[k]))) * sqrt(back) * real_of(roots[j]);
    }
    if (links * real_of(roots[i]) > LINKED_FRACTION)
        *size =
            from_real(magnitude(diagonal_of(typed(job.a), (const rap_offset *)job.positions, own)));
}

static void free_linked_rows(rap_queue *queue, rap_local_csr square, rap_local_csr mirror,
                             const void *roots, rap_scale_job job)
{
    RAP_FOR_EACH(queue, own, job.a.rows,
                 free_if_linked(square, mirror, (const rap_value *)roots, job, own));
}

static double count_free_rows_below(rap_queue *queue, rap_local_csr a, const void *positions,
                                    const void *x, double size)
{
    double count;
    RAP_SUM(queue, double, count, i, a.rows,
            (double)(magnitude(widen(((const rap_value *)x)[i])) < size &&
                     is_free_row(typed(a), (const rap_offset *)positions, i)));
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

static int64_t count_excesses(rap_queue *queue, rap_scale_job job, const void *scales,
                              const void *sums, double least)
{
    int64_t rows;
    RAP_SUM(queue, int64_t, rows, i, job.a.rows,
            (int64_t)(scaled_fraction(job, (const rap_value *)scales, (const rap_value *)sums, i) <
                      -least));
    return rows;
}

RAP_FN int64_t take_row_of_solution(rap_scale_job job, const rap_value *x, int bits,
                                    rap_value *scales, int64_t i)
{
    const double diagonal =
        real_part(diagonal_of(typed(job.a), (const rap_offset *)job.positions, i));
    const double value = diagonal < 0 ? -real_of(x[i]) : real_of(x[i]);
    int exponent = 0;
    const double fraction = frexp(fmax(1.0, fabs(value)), &exponent);
    scales[i] = from_real(ldexp(floor(ldexp(fraction, bits + 1)), exponent - bits - 1));
    return !(value >= 0) && !is_zero(((const rap_value *)job.sizes)[i]);
}

static int64_t take_solution(rap_queue *queue, rap_scale_job job, const void *x, int bits,
                             void *scales)
{
    int64_t rows;
    RAP_SUM(queue, int64_t, rows, i, job.a.rows,
            take_row_of_solution(job, (const rap_value *)x, bits, (rap_value *)scales, i));
    return rows;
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
    .free_linked_rows = free_linked_rows,
    .count_free_rows_below = count_free_rows_below,
    .guess_scales = guess_scales,
    .sum_excesses = sum_excesses,
    .count_excesses = count_excesses,
    .take_solution = take_solution,
    .relax_scales = relax_scales,
    .scale_fixed_rows = scale_fixed_rows,
    .find_rises = find_rises,
};
