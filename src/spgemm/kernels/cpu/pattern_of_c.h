/* C's row lengths and columns on OpenMP.
 *
 * Counting a row finds its columns too, but C has no array for them yet. They are saved in a buffer
 * whose size is estimated from a sample. Each part of the rows gets room there in proportion to its
 * work, and only rows that overflow their room are searched a second time. */
#ifndef RAP_SPGEMM_KERNELS_CPU_PATTERN_OF_C_H
#define RAP_SPGEMM_KERNELS_CPU_PATTERN_OF_C_H

#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/cpu/row_columns.h"
#include "spgemm/kernels/cpu/sort_row.h"
#include "spgemm/kernels/operands.h"

/* A small product is not sampled: it gets room for as many columns as it could have. */
enum { MAX_UNSAMPLED = 1 << 14, ROWS_PER_SAMPLE = 32, MAX_SAMPLES = 512 };

/* Covers the error of the sample, and the differences between parts. */
static const double SAVED_SLACK = 1.25;

static double entries_per_task(const rap_operands *in, const rap_spgemm_layout *layout,
                               rap_local_csr c, column_set set)
{
    const int64_t samples = min64(MAX_SAMPLES, (c.rows + ROWS_PER_SAMPLE - 1) / ROWS_PER_SAMPLE);
    int64_t entries = 0;
    int64_t work = 0;
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t i = sample_of(c.rows, sample, samples);
        entries += list_rows(in, layout->b_width, set, (span){i, i + 1}, (column_list){0});
        work += layout->tasks_before[i + 1] - layout->tasks_before[i] + 1;
    }
    return (double)entries / (double)work;
}

static void take_samples(const rap_operands *in, rap_spgemm_layout *layout, rap_local_csr c,
                         void *workspace)
{
    layout->b_width = usual_width(typed(in->a), typed(in->b));
    int64_t entries = layout->products + in->d.nnz;
    if (entries > MAX_UNSAMPLED) {
        const column_set set = set_of_thread(in, c.cols, workspace, 0);
        clear_marks(set);
        const double mean = entries_per_task(in, layout, c, set);
        entries = min64(entries, (int64_t)(SAVED_SLACK * mean * (double)(layout->tasks + c.rows)));
    }
    layout->saved_bytes = (entries + VECTOR_COLUMNS) * (int64_t)sizeof(rap_index);
}

/* The room for these rows' columns. A margin for sorting follows that of the last rows. */
static column_list room_for_columns(const rap_spgemm_layout *layout, int64_t all_rows, span rows)
{
    if (!layout->saved_columns)
        return (column_list){0};
    const int64_t room = layout->saved_bytes / (int64_t)sizeof(rap_index) - VECTOR_COLUMNS;
    const double per_task = (double)room / (double)(layout->tasks + all_rows);
    const int64_t begin =
        (int64_t)(per_task * (double)(layout->tasks_before[rows.begin] + rows.begin));
    const int64_t end = (int64_t)(per_task * (double)(layout->tasks_before[rows.end] + rows.end));
    return (column_list){.columns = (rap_index *)layout->saved_columns + begin,
                         .capacity = end - begin};
}

static void count_rows(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                       rap_local_csr c, void *workspace)
{
    const int threads = threads_for_tasks(queue, layout, c.rows);
    const int parts = threads * PARTS_PER_THREAD;
#pragma omp parallel num_threads(threads)
    {
        const column_set set = set_of_thread(in, c.cols, workspace, omp_get_thread_num());
        clear_marks(set);
#pragma omp for schedule(monotonic : dynamic)
        for (int part = 0; part < parts; part++) {
            const span rows = rows_of_part(layout, c.rows, part, parts);
            column_list list = room_for_columns(layout, c.rows, rows);
            list.next_length = typed(c).offsets + rows.begin;
            (void)list_rows(in, layout->b_width, set, rows, list);
        }
    }
}

/* Writes the rows' columns into C, sorted. `from` is either the saved columns, which have a margin
 * after them, or their place in C. */
RAP_VECTORISED static void sort_rows(const rap_index *from, csr c, span rows, bool has_margin)
{
    const rap_offset last = c.offsets[rows.end];
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const int64_t length = row_length(c, i);
        rap_index *columns = c.columns + c.offsets[i];
        if (has_margin && length <= MAX_RANKED_ROW && c.offsets[i + 1] < last)
            sort_with_margins(from, length, columns);
        else
            sort_row(memmove(columns, from, (size_t)length * sizeof *columns), length);
        from += length;
    }
}

/* Moves the saved columns into C. Returns the first row whose columns were not saved. */
static int64_t collect_saved(column_list saved_columns, csr c, span rows, bool sorted)
{
    const rap_offset first = c.offsets[rows.begin];
    while (c.offsets[rows.end] - first > saved_columns.capacity)
        rows.end--;
    const size_t bytes = (size_t)(c.offsets[rows.end] - first) * sizeof *c.columns;
    if (bytes > 0 && sorted)
        sort_rows(saved_columns.columns, c, rows, true);
    else if (bytes > 0)
        memcpy(c.columns + first, saved_columns.columns, bytes);
    return rows.end;
}

static void find_again(const rap_operands *in, const rap_spgemm_layout *layout, csr c,
                       column_set set, span rows, bool sorted)
{
    const rap_offset first = c.offsets[rows.begin];
    const column_list in_c = {.columns = c.columns + first,
                              .capacity = c.offsets[rows.end] - first};
    (void)list_rows(in, layout->b_width, set, rows, in_c);
    if (sorted)
        sort_rows(in_c.columns, c, rows, false);
}

static void fill_columns(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                         csr c, void *workspace, bool sorted)
{
    const int threads = threads_for_tasks(queue, layout, c.rows);
    const int parts = threads * PARTS_PER_THREAD;
#pragma omp parallel num_threads(threads)
    {
        const column_set set = set_of_thread(in, c.cols, workspace, omp_get_thread_num());
        bool is_cleared = false;
#pragma omp for schedule(monotonic : dynamic)
        for (int part = 0; part < parts; part++) {
            span rows = rows_of_part(layout, c.rows, part, parts);
            rows.begin = collect_saved(room_for_columns(layout, c.rows, rows), c, rows, sorted);
            if (rows.begin == rows.end)
                continue;
            if (!is_cleared)
                clear_marks(set);
            is_cleared = true;
            find_again(in, layout, c, set, rows, sorted);
        }
    }
}

#endif
