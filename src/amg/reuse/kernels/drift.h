/* The entries and row sums, then and now; see reuse/drift.h. */
#ifndef RAP_AMG_REUSE_KERNELS_DRIFT_H
#define RAP_AMG_REUSE_KERNELS_DRIFT_H

#include "amg/reuse/kernels.h"
#include "backend/kernel.h"

#if !RAP_COMPLEX

/* The entries that one item compares: a CPU takes them by vector instructions. */
enum { DRIFT_RUN = RAP_ROW_LANES > 1 ? 1 : 64 };

/* A double's sign, exponent and next four bits. Adding zero takes the sign from a zero. */
RAP_FN uint16_t code_of(double value)
{
    value += 0.0;
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (uint16_t)(bits >> 48);
}

RAP_FN bool is_far(rap_drift_job job, int16_t change)
{
    return (uint16_t)(change + job.most_fall) > (uint16_t)(job.most_fall + job.most_rise);
}

/* 0 for one that is rounding error. A dominant row's size is at most twice its diagonal. */
RAP_FN double significant_sum(rap_drift_job job, int64_t i)
{
    const double sum = ((const rap_value *)job.sums)[i];
    const double size =
        job.sizes ? (double)((const rap_value *)job.sizes)[i]
                  : 2 * fabs(diagonal_of(typed(job.a), (const rap_offset *)job.positions, i));
    return fabs(sum) <= job.rounding * size ? 0 : sum;
}

/* Returns 1 unless the diagonal alone has its sign, and the sum does not oppose it. */
RAP_FN int64_t record_row_values(rap_drift_job job, int64_t i)
{
    const csr a = typed(job.a);
    const double sign = diagonal_of(a, (const rap_offset *)job.positions, i) < 0 ? -1 : 1;
    const double sum = significant_sum(job, i);
    int64_t like_diagonal = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        job.record.entries[k] = code_of(a.values[k]);
        like_diagonal += sign * (double)a.values[k] > 0;
    }
    job.record.sums[i] = code_of(sum);
    return like_diagonal > 1 || sign * sum < 0;
}

static int64_t record_values(rap_queue *queue, rap_drift_job job)
{
    int64_t rows;
    RAP_SUM(queue, int64_t, rows, i, job.a.rows, record_row_values(job, i));
    return rows;
}

RAP_FN double drift_of_entries(rap_drift_job job, int64_t first, int count)
{
    const rap_value *values = typed(job.a).values + first;
    const uint16_t *codes = job.record.entries + first;
    uint16_t units = 0;
    uint16_t far = 0;
    for (int k = 0; k < count; k++) {
        const int16_t change = (int16_t)(code_of(values[k]) - codes[k]);
        units = (uint16_t)(units + (change < 0 ? -change : change));
        far |= (uint16_t)is_far(job, change);
    }
    return far ? (double)INFINITY : units;
}

RAP_FN double drift_of_run(rap_drift_job job, int64_t first)
{
    return first + DRIFT_RUN <= job.a.nnz ? drift_of_entries(job, first, DRIFT_RUN)
                                          : drift_of_entries(job, first, (int)(job.a.nnz - first));
}

RAP_FN int64_t has_far_sum(rap_drift_job job, int64_t i)
{
    return is_far(job, (int16_t)(code_of(significant_sum(job, i)) - job.record.sums[i]));
}

static int64_t count_far_sums(rap_queue *queue, rap_drift_job job)
{
    int64_t rows;
    RAP_SUM(queue, int64_t, rows, i, job.a.rows, has_far_sum(job, i));
    return rows;
}

static double sum_drift(rap_queue *queue, rap_drift_job job)
{
    if (count_far_sums(queue, job) > 0)
        return (double)INFINITY;
    double units;
    RAP_SUM(queue, double, units, run, (job.a.nnz + DRIFT_RUN - 1) / DRIFT_RUN,
            drift_of_run(job, run * DRIFT_RUN));
    return units;
}

#endif

#endif
