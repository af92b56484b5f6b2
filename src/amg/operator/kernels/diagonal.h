/* A level's diagonal, and the check of its values that comes with it. */
#ifndef RAP_AMG_OPERATOR_KERNELS_DIAGONAL_H
#define RAP_AMG_OPERATOR_KERNELS_DIAGONAL_H

#include "amg/operator/kernels.h"
#include "backend/kernel.h"

RAP_FN bool is_finite(double size)
{
    return size <= RAP_REAL_MAX;
}

RAP_FN bool is_coupled(csr a, int64_t i)
{
    rap_offset k = a.offsets[i];
    while (k < a.offsets[i + 1] && (a.columns[k] == i || is_zero(a.values[k])))
        k++;
    return k < a.offsets[i + 1];
}

RAP_FN rap_value inverse_if(rap_local_csr a, rap_diagonal diagonal, bool is_free, int64_t own)
{
    const int64_t i = a.skipped_before + own;
    return is_coupled(typed(a), i) == is_free ? ((const rap_value *)diagonal.inverse)[i]
                                              : from_real(0);
}

static void invert_free_rows(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, void *to)
{
    RAP_FOR_EACH(queue, own, unskipped_rows(a),
                 ((rap_value *)to)[own] = inverse_if(a, diagonal, true, own));
}

RAP_FN void times_row(rap_value factor, int64_t width, const rap_value *r, rap_value *z, int64_t i)
{
    for (int64_t k = i * width; k < (i + 1) * width; k++)
        z[k] = factor * r[k];
}

static void solve_fixed_rows(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, int width,
                             const void *r, void *z)
{
    RAP_FOR_EACH(queue, own, unskipped_rows(a),
                 times_row(inverse_if(a, diagonal, false, own), width, (const rap_value *)r,
                           (rap_value *)z, own));
}

/* The diagonal of a Dirichlet row is arbitrary, so it must not weigh on the rows that refer to it.
 * A bad diagonal gets 0 too, so that the fault shows in its own row alone. */
RAP_FN rap_value balance_of(csr a, const rap_offset *positions, int64_t i)
{
    const double size = magnitude(diagonal_of(a, positions, i));
    return from_real(size > 0 && is_finite(size) && is_coupled(a, i) ? 1 / sqrt(size) : 0);
}

static void find_balance(rap_queue *queue, rap_local_csr a, const void *positions, void *balance)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_value *)balance)[i] =
                     balance_of(typed(a), (const rap_offset *)positions, i));
}

/* The squares of overlapping hat functions cover about two thirds of what the functions do. */
static void restrict_sizes(rap_queue *queue, rap_local_csr r, const void *finer_sizes, void *sizes)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_WEIGHTED_SQUARE, r, (const rap_value *)finer_sizes, i, sum,
                         ((rap_value *)sizes)[i] = (rap_real)1.5 * sum);
}

static void restrict_sizes_one_sided(rap_queue *queue, rap_local_csr r, const void *finer_sizes,
                                     void *sizes)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_WEIGHTED_SIZE, r, (const rap_value *)finer_sizes, i, sum,
                         ((rap_value *)sizes)[i] = sum);
}

/* Less cancellation than this matters to nothing, and reporting it would cost atomics. */
#define LEAST_REPORTED_CANCELLATION 1024

/* Reports how much of its full size a coarse row has lost. Returns whether that is all of it. */
RAP_FN bool has_cancelled(rap_diagonal_job job, double l1, int64_t i)
{
    const double full_size = real_part(widen(((const rap_value *)job.diagonal.full_sizes)[i]));
    if (job.level == 0 || !(full_size > 0 && is_finite(full_size)))
        return false;
    if (l1 <= job.null_tolerance * full_size) {
        atomic_raise(job.has_null_rows, 1);
        return true;
    }
    if (l1 <= full_size / LEAST_REPORTED_CANCELLATION)
        raise_to_size(job.cancellation, full_size / l1);
    if (l1 <= full_size / RAP_ILL_CONDITIONED)
        atomic_raise(job.nearly_singular_level, (uint64_t)job.level);
    return false;
}

RAP_FN void invert_row(rap_diagonal_job job, double row_sum, int64_t i)
{
    const rap_wide diagonal =
        diagonal_of(typed(job.a), (const rap_offset *)job.diagonal.positions, i);
    const double size = magnitude(diagonal);
    const double sum = job.diagonal.balance ? row_sum * sqrt(size) : row_sum;
    const double l1 = sum > size ? sum : size;
    const uint64_t fault = (uint64_t)(job.a.rows - i) * RAP_FAULT_KINDS;
    rap_value inverse = from_real(0);
    if (job.level == 0)
        ((rap_value *)job.diagonal.full_sizes)[i] = from_real(l1);
    if (!is_finite(row_sum) || !is_finite(size)) {
        atomic_raise(job.fault, fault + RAP_FAULT_NOT_FINITE);
    } else if (!has_cancelled(job, l1, i)) {
        if (size > 0)
            inverse = narrow(inverse_with_phase(diagonal, l1));
        else if (job.null_tolerance > 0 && is_coupled(typed(job.a), i))
            atomic_raise(job.fault, fault + RAP_FAULT_NO_DIAGONAL);
        else if (job.level == 0)
            atomic_raise(job.has_zero_rows, 1);
    }
    ((rap_value *)job.diagonal.inverse)[i] = inverse;
}

static void invert_balanced(rap_queue *queue, rap_diagonal_job job)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_WEIGHTED_SIZE, job.a, (const rap_value *)job.diagonal.balance,
                         i, sum, invert_row(job, real_part(widen(sum)), i));
}

static void invert_from_sizes(rap_queue *queue, rap_diagonal_job job)
{
    const rap_value *sizes = (const rap_value *)job.row_sizes;
    RAP_FOR_EACH(queue, i, unskipped_rows(job.a),
                 invert_row(job, real_of(sizes[i]), job.a.skipped_before + i));
}

static void invert_plainly(rap_queue *queue, rap_diagonal_job job)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, job.a, NULL, i, sum,
                         invert_row(job, real_part(widen(sum)), i));
}

static void invert_diagonal(rap_queue *queue, rap_diagonal_job job)
{
    if (job.diagonal.balance)
        invert_balanced(queue, job);
    else if (job.row_sizes)
        invert_from_sizes(queue, job);
    else
        invert_plainly(queue, job);
}

RAP_FN rap_value plain_inverse(rap_wide diagonal, rap_value l1_inverse)
{
    return is_zero(l1_inverse) ? l1_inverse
                               : narrow(inverse_with_phase(diagonal, magnitude(diagonal)));
}

static void invert_plain_diagonal(rap_queue *queue, rap_local_csr a, const void *positions,
                                  const void *l1_inverse, void *inverse)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_value *)inverse)[i] =
                     plain_inverse(diagonal_of(typed(a), (const rap_offset *)positions, i),
                                   ((const rap_value *)l1_inverse)[i]));
}

RAP_FN void check_row_columns(csr a, const rap_value *inverse, uint64_t *fault, int64_t i)
{
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        if (is_zero(inverse[a.columns[k]]) && !is_zero(a.values[k]))
            atomic_raise(fault, (uint64_t)(a.rows - a.columns[k]) * RAP_FAULT_KINDS +
                                    RAP_FAULT_NO_DIAGONAL);
}

static void check_zero_columns(rap_queue *queue, rap_local_csr a, const void *inverse,
                               uint64_t *fault)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 check_row_columns(typed(a), (const rap_value *)inverse, fault, i));
}

RAP_FN double l1_ratios_of_row(csr a, const rap_offset *positions, rap_value inverse, int64_t i)
{
    return is_zero(inverse) ? 0
                            : (double)row_length(a, i) /
                                  magnitude(widen(inverse) * diagonal_of(a, positions, i));
}

static double sum_l1_ratios(rap_queue *queue, rap_local_csr a, const void *positions,
                            const void *inverse)
{
    double sum;
    RAP_SUM(queue, double, sum, i, a.rows,
            l1_ratios_of_row(typed(a), (const rap_offset *)positions,
                             ((const rap_value *)inverse)[i], i));
    return sum;
}

static int64_t count_l1_ratios_above(rap_queue *queue, rap_local_csr a, const void *positions,
                                     const void *inverse, double bound)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, a.rows,
            l1_ratios_of_row(typed(a), (const rap_offset *)positions,
                             ((const rap_value *)inverse)[i],
                             i) > bound * (double)row_length(typed(a), i));
    return count;
}

#endif
