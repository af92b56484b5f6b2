/* C's pattern and the schedule on OpenMP.
 *
 * Counting a row finds its columns too. Where there is to be a schedule, they wait in the row's
 * part of it, which usually has room, so that filling need not find them again. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SYMBOLIC_H
#define RAP_SPGEMM_KERNELS_CPU_SYMBOLIC_H

#include "spgemm/kernels/cpu/numeric_scratch.h"
#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/cpu/row_columns.h"
#include "spgemm/kernels/cpu/row_steps.h"
#include "spgemm/kernels/cpu/sort_row.h"
#include "spgemm/kernels/operands.h"

enum { COUNTS_INTO_SCHEDULE = true, MIN_TILE_STEPS = 128, MAX_TILE_STEPS = 8192 };

static int64_t steps_per_tile(const rap_queue *queue, int64_t steps)
{
    return min64(MAX_TILE_STEPS,
                 steps / ((int64_t)PARTS_PER_THREAD * queue->threads) + MIN_TILE_STEPS);
}

static size_t schedule_bytes(const rap_operands *in, const rap_product_layout *layout)
{
    return (size_t)(layout->steps * step_bytes(1 << step_bits(in)));
}

static size_t scratch_bytes(rap_queue *queue, const rap_operands *in,
                            const rap_product_layout *layout, rap_view c, bool scheduled)
{
    return (size_t)queue->threads * numeric_scratch_bytes(in, layout, c, scheduled);
}

static size_t workspace_bytes(rap_queue *queue, const rap_operands *in, rap_view c)
{
    return (size_t)queue->threads * set_bytes(in, c.cols);
}

typedef struct worker {
    operands in;
    csr c;
    column_set set;
    char *schedule, *early_schedule;
    const int64_t *steps_before;
    int width;
    bool narrow_rows;
} worker;

static worker start_worker(const rap_operands *in, const rap_product_layout *layout, rap_view c,
                           void *workspace)
{
    return (worker){typed_operands(in),
                    typed(c),
                    set_of_this_thread(in, c.cols, workspace),
                    layout->schedule,
                    layout->early_schedule,
                    layout->steps_before,
                    1 << step_bits(in),
                    has_narrow_rows(typed(in->a), layout)};
}

RAP_FN column_list waiting_list(const worker *self, int64_t i)
{
    if (!self->early_schedule)
        return (column_list){0};
    const int64_t size = step_bytes(self->width);
    const size_t bytes = (size_t)((self->steps_before[i + 1] - self->steps_before[i]) * size);
    return (column_list){self->early_schedule + self->steps_before[i] * size,
                         (int64_t)(bytes / sizeof(rap_index)), 0};
}

RAP_FN void count_with(const worker *self, column_set set, int width, span rows)
{
    for (int64_t i = rows.begin; i < rows.end; i++)
        self->c.offsets[i] =
            (rap_offset)list_row(&self->in, set, i, (rap_offset)i, width, waiting_list(self, i));
}

RAP_VECTORISED static void count_span(const worker *shared, span rows)
{
    const worker self = *shared;
    if (self.set.keys)
        count_with(&self, self.set, MAX_WIDTH, rows);
    else if (self.narrow_rows)
        count_with(&self, as_direct(self.set), NARROW_WIDTH, rows);
    else
        count_with(&self, as_direct(self.set), MAX_WIDTH, rows);
}

static void count_rows(rap_queue *queue, const rap_operands *in, const rap_product_layout *layout,
                       rap_view c, void *workspace)
{
    const int threads = threads_for_steps(queue, layout, c.rows);
    const int parts = threads * PARTS_PER_THREAD;
#pragma omp parallel num_threads(threads)
    {
        const worker self = start_worker(in, layout, c, workspace);
#pragma omp for schedule(monotonic : dynamic)
        for (int part = 0; part < parts; part++)
            count_span(&self, rows_of_part(layout, c.rows, part, parts));
    }
}

/* Finds them again, in C, if they are not waiting. */
RAP_FN const char *columns_of_row(const worker *self, column_set set, int64_t i)
{
    const column_list waiting = waiting_list(self, i);
    const column_list in_c = {(char *)(self->c.columns + self->c.offsets[i]),
                              row_length(self->c, i), 0};
    if (in_c.capacity <= waiting.capacity)
        return waiting.memory;
    (void)list_row(&self->in, set, i, self->c.offsets[i], MAX_WIDTH, in_c);
    return in_c.memory;
}

/* Also gives each column its slot. */
RAP_FN void fill_columns(const worker *self, column_set set, const rap_tile *tile, int64_t i,
                         bool sorted)
{
    const rap_offset begin = self->c.offsets[i];
    const int64_t length = row_length(self->c, i);
    if (length <= 0)
        return;
    rap_index *columns = self->c.columns + begin;
    const char *found = columns_of_row(self, set, i);
    if (sorted) {
        sort_row(found, length, columns);
        found = (const char *)columns;
    }
    const int64_t first_slot = SPARE_SLOTS + begin - tile->c_entry;
    for (int64_t k = 0; k < length; k++) {
        const rap_index column = columns[k] = listed_column(found, k);
        *slot_of_column(set, column, begin) = (slot)(first_slot + k);
    }
}

RAP_FN void fill_with(const worker *self, column_set set, rap_tile tile, const rap_tile *next,
                      bool sorted, bool scheduled)
{
    step_writer steps = {NULL, self->width, !self->narrow_rows, {0, 1, 2, 3}};
    if (scheduled)
        steps.next = self->schedule + tile.step * step_bytes(self->width);
    for (int64_t i = tile.row; i < next->row; i++) {
        fill_columns(self, set, &tile, i, sorted);
        if (scheduled)
            write_row_steps(&steps, self->in.a, self->in.b, set, i, self->c.offsets[i]);
    }
}

RAP_VECTORISED static void fill_tile(const worker *shared, const rap_tile *tile, bool sorted)
{
    const worker self = *shared;
    const bool scheduled = self.schedule && !is_long_row(tile);
    if (self.set.keys)
        fill_with(&self, self.set, *tile, tile + 1, sorted, scheduled);
    else
        fill_with(&self, as_direct(self.set), *tile, tile + 1, sorted, scheduled);
}

static bool fill_rows(rap_queue *queue, const rap_operands *in, const rap_product_layout *layout,
                      rap_view c, void *workspace)
{
    /* Without a lookup array, the numeric stage searches the rows that have no schedule. */
    const bool sorted = !layout->any_order || !is_direct(in, c.cols);
#pragma omp parallel num_threads(threads_for_steps(queue, layout, c.rows))
    {
        const worker self = start_worker(in, layout, c, workspace);
#pragma omp for schedule(monotonic : dynamic, 4)
        for (int64_t t = 0; t < layout->tile_count; t++)
            fill_tile(&self, &layout->tiles[t], sorted);
    }
    return sorted;
}

#endif
