/* The pattern of FSAI's factor: a lower triangle with a full diagonal, and with a limit on its
 * rows' length. The rows of a node differ only within the node, so that they share their work. */
#ifndef RAP_AMG_SMOOTH_KERNELS_LOWER_PATTERN_H
#define RAP_AMG_SMOOTH_KERNELS_LOWER_PATTERN_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* A longer row without nodes loses the entries below this fraction of its largest, which add little
 * to the inverse. On diffusion3d that leaves a quarter of the coarse levels' entries. */
enum { LONGEST_WHOLE_ROW = 12 };
#define LEAST_KEPT_FRACTION 0.1

typedef struct filtered_row {
    csr a;
    bool is_sorted;
    const rap_value *l1_inverse;
    int64_t i;
    double cutoff;
} filtered_row;

RAP_FN double weight_of_entry(filtered_row row, int64_t k)
{
    return magnitude(widen(row.a.values[k])) *
           sqrt(magnitude(widen(row.l1_inverse[row.a.columns[k]])));
}

RAP_FN filtered_row filter_row(rap_lower_job job, int64_t i)
{
    filtered_row row = {typed(job.a), job.a.sorted, (const rap_value *)job.l1_inverse, i, 0};
    if (job.a.nodes.rows > 1 || row_length(row.a, i) <= LONGEST_WHOLE_ROW)
        return row;
    for (rap_offset k = row.a.offsets[i]; k < row.a.offsets[i + 1]; k++)
        if (row.a.columns[k] != job.first_own + i)
            row.cutoff = fmax(row.cutoff, LEAST_KEPT_FRACTION * weight_of_entry(row, k));
    return row;
}

RAP_FN bool is_kept_before(filtered_row row, int64_t k, int64_t bound)
{
    return row.a.columns[k] < bound && !(weight_of_entry(row, k) < row.cutoff);
}

RAP_FN int64_t length_of_lower_row(rap_lower_job job, int64_t i)
{
    const filtered_row row = filter_row(job, i);
    const int64_t size = max64(1, job.a.nodes.rows);
    int64_t before_node = 0;
    for (rap_offset k = row.a.offsets[i]; k < row.a.offsets[i + 1]; k++)
        before_node += is_kept_before(row, k, job.first_own + i - i % size);
    return min64(before_node, job.longest - size) + i % size + 1;
}

/* There is one. */
RAP_FN int64_t last_column_before(filtered_row row, int64_t bound)
{
    const csr a = row.a;
    if (row.is_sorted) {
        int64_t k = lower_bound(a.columns, a.offsets[row.i], a.offsets[row.i + 1], bound) - 1;
        while (!is_kept_before(row, k, bound))
            k--;
        return a.columns[k];
    }
    int64_t last = 0;
    for (rap_offset k = a.offsets[row.i]; k < a.offsets[row.i + 1]; k++)
        last = is_kept_before(row, k, bound) ? max64(last, a.columns[k]) : last;
    return last;
}

RAP_FN void fill_lower_row(rap_lower_job job, csr lower, int64_t i)
{
    const filtered_row row = filter_row(job, i);
    rap_offset k = lower.offsets[i + 1] - 1;
    lower.columns[k] = (rap_index)(job.first_own + i);
    for (; k > lower.offsets[i]; k--)
        lower.columns[k - 1] = (rap_index)last_column_before(row, lower.columns[k]);
}

static void count_lower(rap_queue *queue, rap_lower_job job, void *counts)
{
    RAP_FOR_EACH(queue, i, job.a.rows,
                 ((rap_offset *)counts)[i] = (rap_offset)length_of_lower_row(job, i));
}

static void fill_lower(rap_queue *queue, rap_lower_job job, rap_local_csr lower)
{
    RAP_FOR_EACH(queue, i, job.a.rows, fill_lower_row(job, typed(lower), i));
}

#endif
