/* The factors of AIR's restriction, and its one-point P.
 *
 * The ideal restriction is R = [-Acf inverse(Aff), I]. With D the diagonal of Aff, the polynomial
 * M = (2 I - inverse(D) Aff) inverse(D) stands for that inverse, and has the pattern of Aff. So R
 * is the product of `left` = [-Acf, I] and `right`, which is M in the fine rows and I in the
 * coarse. */
#include "amg/air/kernels.h"
#include "amg/coarsen/kernels/numbering.h"
#include "backend/kernel.h"

#if !RAP_COMPLEX
/* The source of an entry of I. */
enum { FROM_IDENTITY = -1 };

/* The row of `left` for a coarse point, given by its local index. */
RAP_FN int64_t left_row(rap_reduction_job job, int64_t i)
{
    const rap_offset *numbers = (const rap_offset *)job.numbers;
    return numbers[i] - numbers[job.a.skipped_before];
}

RAP_FN bool is_in_factor(rap_reduction_job job, int64_t i, rap_offset k)
{
    const csr a = typed(job.a);
    const rap_index j = a.columns[k];
    const double fraction = magnitude(widen(a.values[k] * ((const rap_value *)job.inverse)[j]));
    return (j == i) | (!is_coarse(job.numbers, j) & (fraction > job.least));
}

RAP_FN void count_factor_row(rap_reduction_job job, int64_t row)
{
    const csr a = typed(job.a);
    const int64_t i = job.a.skipped_before + row;
    const bool is_coarse_row = is_coarse(job.numbers, i);
    rap_offset count = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        count += is_in_factor(job, i, k);
    typed(job.right).offsets[row] = is_coarse_row ? 1 : count;
    if (is_coarse_row)
        typed(job.left).offsets[left_row(job, i)] = count;
}

static void count_reduction(rap_queue *queue, rap_reduction_job job)
{
    RAP_FOR_EACH(queue, row, job.right.rows, count_factor_row(job, row));
}

RAP_FN void list_factor_entries(rap_reduction_job job, int64_t i, csr factor, rap_offset *sources,
                                int64_t row)
{
    const csr a = typed(job.a);
    const bool is_coarse_row = is_coarse(job.numbers, i);
    rap_offset k = a.offsets[i];
    for (rap_offset next = factor.offsets[row]; next < factor.offsets[row + 1]; k++) {
        factor.columns[next] = a.columns[k];
        sources[next] = is_coarse_row && a.columns[k] == i ? (rap_offset)FROM_IDENTITY : k;
        next += is_in_factor(job, i, k);
    }
}

RAP_FN void list_factor_row(rap_reduction_job job, int64_t row)
{
    const csr right = typed(job.right);
    const int64_t i = job.a.skipped_before + row;
    if (!is_coarse(job.numbers, i)) {
        list_factor_entries(job, i, right, (rap_offset *)job.right_sources, row);
        return;
    }
    list_factor_entries(job, i, typed(job.left), (rap_offset *)job.left_sources, left_row(job, i));
    right.columns[right.offsets[row]] = (rap_index)i;
    right.values[right.offsets[row]] = 1;
}

static void list_reduction(rap_queue *queue, rap_reduction_job job)
{
    RAP_FOR_EACH(queue, row, job.right.rows, list_factor_row(job, row));
}

RAP_FN void fill_polynomial_row(rap_reduction_job job, int64_t row)
{
    const csr right = typed(job.right);
    const rap_value *inverse = (const rap_value *)job.inverse;
    const int64_t i = job.a.skipped_before + row;
    if (is_coarse(job.numbers, i))
        return;
    for (rap_offset k = right.offsets[row]; k < right.offsets[row + 1]; k++) {
        const rap_index j = right.columns[k];
        const rap_value entry = typed(job.a).values[((const rap_offset *)job.right_sources)[k]];
        right.values[k] = ((rap_value)(2 * (j == i)) - inverse[i] * entry) * inverse[j];
    }
}

static void fill_reduction(rap_queue *queue, rap_reduction_job job)
{
    const rap_offset *sources = (const rap_offset *)job.left_sources;
    const rap_value *a = typed(job.a).values;
    rap_value *left = typed(job.left).values;
    RAP_FOR_EACH(queue, k, job.left.nnz,
                 left[k] = sources[k] == FROM_IDENTITY ? 1 : -a[sources[k]]);
    RAP_FOR_EACH(queue, row, job.right.rows, fill_polynomial_row(job, row));
}

/* A coarse point follows itself, and a fine one the coarse point that most opposes its diagonal. */
RAP_FN rap_index followed_point(csr a, const rap_offset *positions, const rap_offset *numbers,
                                int64_t i)
{
    if (is_coarse(numbers, i))
        return (rap_index)numbers[i];
    const rap_value sign = diagonal_of(a, positions, i) < 0 ? 1 : -1;
    rap_value strongest = 0;
    rap_index followed = -1;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_index j = a.columns[k];
        const bool is_stronger = is_coarse(numbers, j) & (sign * a.values[k] > strongest);
        strongest = is_stronger ? sign * a.values[k] : strongest;
        followed = is_stronger ? (rap_index)numbers[j] : followed;
    }
    return followed;
}

static void label_by_strongest(rap_queue *queue, rap_local_csr a, const void *positions,
                               const void *numbers, void *labels)
{
    RAP_FOR_EACH(queue, row, unskipped_rows(a),
                 ((rap_index *)labels)[row] =
                     followed_point(typed(a), (const rap_offset *)positions,
                                    (const rap_offset *)numbers, a.skipped_before + row));
}
#endif

RAP_KERNEL_TABLE(rap_air_value_kernels) = {
    .count_reduction = RAP_REAL_ONLY(count_reduction),
    .list_reduction = RAP_REAL_ONLY(list_reduction),
    .fill_reduction = RAP_REAL_ONLY(fill_reduction),
    .label_by_strongest = RAP_REAL_ONLY(label_by_strongest),
};
