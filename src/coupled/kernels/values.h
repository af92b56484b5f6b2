/* The kernels that the coupled methods share; exports the table. */
#include "coupled/kernels.h"
#include "coupled/kernels/entries.h"

RAP_FN void take_size(int64_t rows, rap_value sum, void *sizes, uint64_t *cell, int64_t i)
{
    ((rap_value *)sizes)[i] = sum;
    if (!(real_of(sum) <= RAP_REAL_MAX))
        report_row(cell, rows, i);
}

static void measure_rows(rap_queue *queue, rap_local_csr a, void *sizes, uint64_t *cell)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, a, NULL, i, sum, take_size(a.rows, sum, sizes, cell, i));
}

static void count_marks(rap_queue *queue, int64_t n, const uint8_t *marks, uint8_t wanted,
                        void *counts)
{
    RAP_FOR_EACH(queue, i, n, ((rap_offset *)counts)[i] = marks[i] == wanted);
}

RAP_FN void number_column(rap_field_numbering job, int64_t j)
{
    const rap_offset *before = (const rap_offset *)job.members_before;
    const bool is_member = before[j + 1] > before[j];
    const int64_t i = j - job.lower;
    ((rap_index *)job.of_columns)[j] = (rap_index)(is_member ? before[j] : -1);
    if (i < 0 || i >= job.own)
        return;
    const int64_t own_number = before[j] - before[job.lower];
    ((rap_index *)job.of_rows)[i] = (rap_index)(is_member ? own_number : -1);
    if (is_member)
        ((rap_index *)job.rows)[own_number] = (rap_index)i;
}

static void number_field(rap_queue *queue, rap_field_numbering job)
{
    RAP_FOR_EACH(queue, j, job.columns, number_column(job, j));
}

/* With a constant width of 1 there is no division. */
RAP_FN void copy_value(rap_row_copy job, int64_t width, int64_t k)
{
    const int64_t row = label_at(job.sources, k / width);
    ((rap_value *)job.to)[k] =
        row >= 0 ? ((const rap_value *)job.from)[row * width + k % width] : from_real(0);
}

static void copy_rows(rap_queue *queue, rap_row_copy job)
{
    if (job.width == 1)
        RAP_FOR_EACH(queue, k, job.count, copy_value(job, 1, k));
    else
        RAP_FOR_EACH(queue, k, job.count * job.width, copy_value(job, job.width, k));
}

RAP_FN void isolate_row(csr a, int64_t first_column, const rap_value *keeps,
                        const rap_value *shifts, int64_t i, int lane)
{
    const bool is_kept = !is_zero(keeps[first_column + i]);
    for (int64_t k = a.offsets[i] + lane; k < a.offsets[i + 1]; k += SHORT_ROW_LANES) {
        if (!is_kept || is_zero(keeps[a.columns[k]]))
            a.values[k] = from_real(0);
        if (a.columns[k] == first_column + i)
            a.values[k] = a.values[k] + shifts[i];
    }
}

static void isolate_rows(rap_queue *queue, rap_local_csr a, int64_t first_column, const void *keeps,
                         const void *shifts)
{
    RAP_FOR_EACH_IN_ROW(queue, a.rows, i, lane,
                        isolate_row(typed(a), first_column, (const rap_value *)keeps,
                                    (const rap_value *)shifts, i, lane));
}

RAP_KERNEL_TABLE(rap_coupled_value_kernels) = {
    .measure_rows = measure_rows,
    .count_marks = count_marks,
    .number_field = number_field,
    .copy_rows = copy_rows,
    .isolate_rows = isolate_rows,
};
