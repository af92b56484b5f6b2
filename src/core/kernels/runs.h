/* Between a pattern and its record; see core/pattern_record.h. */
#ifndef RAP_CORE_KERNELS_RUNS_H
#define RAP_CORE_KERNELS_RUNS_H

#include "backend/kernel.h"
#include "core/kernels.h"

RAP_FN bool starts_run(csr a, int stride, int64_t i)
{
    if (i == 0 || row_length(a, i) != row_length(a, i - 1))
        return true;
    const rap_offset length = row_length(a, i);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        if (a.columns[k] - a.columns[k - length] != stride)
            return true;
    return false;
}

static void mark_runs(rap_queue *queue, rap_local_csr a, int stride, void *marks)
{
    RAP_FOR_EACH(queue, i, a.rows, ((rap_offset *)marks)[i] = starts_run(typed(a), stride, i));
}

RAP_FN void count_template(csr a, const rap_offset *runs_before, rap_pattern_record record,
                           int64_t i)
{
    if (runs_before[i + 1] == runs_before[i])
        return;
    ((rap_index *)record.first_rows)[runs_before[i]] = (rap_index)i;
    typed(record.templates).offsets[runs_before[i]] = row_length(a, i);
}

static void count_templates(rap_queue *queue, rap_local_csr a, const void *runs_before,
                            rap_pattern_record record)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 count_template(typed(a), (const rap_offset *)runs_before, record, i));
}

RAP_FN void copy_columns(csr from, int64_t from_row, int64_t shift, csr to, int64_t row, int lane)
{
    for (int64_t n = lane; n < row_length(to, row); n += SHORT_ROW_LANES)
        to.columns[to.offsets[row] + n] =
            (rap_index)(from.columns[from.offsets[from_row] + n] + shift);
}

static void fill_templates(rap_queue *queue, rap_local_csr a, rap_pattern_record record)
{
    RAP_FOR_EACH_IN_ROW(queue, record.templates.rows, run, lane,
                        copy_columns(typed(a), ((const rap_index *)record.first_rows)[run], 0,
                                     typed(record.templates), run, lane));
}

RAP_FN int64_t run_of(rap_pattern_record record, int64_t i)
{
    return lower_bound((const rap_index *)record.first_rows, 0, record.templates.rows, i + 1) - 1;
}

static void count_restored(rap_queue *queue, rap_pattern_record record, rap_local_csr a)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 typed(a).offsets[i] = row_length(typed(record.templates), run_of(record, i)));
}

RAP_FN void restore_columns(rap_pattern_record record, csr a, int64_t i, int lane)
{
    const int64_t run = run_of(record, i);
    const int64_t rows_after = i - ((const rap_index *)record.first_rows)[run];
    copy_columns(typed(record.templates), run, rows_after * record.stride, a, i, lane);
}

static void fill_restored(rap_queue *queue, rap_pattern_record record, rap_local_csr a)
{
    RAP_FOR_EACH_IN_ROW(queue, a.rows, i, lane, restore_columns(record, typed(a), i, lane));
}

#endif
