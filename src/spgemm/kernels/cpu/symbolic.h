/* The symbolic stage on OpenMP: C's columns, and then the schedule. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SYMBOLIC_H
#define RAP_SPGEMM_KERNELS_CPU_SYMBOLIC_H

#include "spgemm/kernels/cpu/numeric_scratch.h"
#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/cpu/pattern_of_c.h"
#include "spgemm/kernels/cpu/row_masks.h"
#include "spgemm/kernels/cpu/row_tasks.h"
#include "spgemm/kernels/operands.h"

enum { MIN_TILE_TASKS = 128, MAX_TILE_TASKS = 8192 };

static int64_t tasks_per_tile(const rap_queue *queue, const rap_spgemm_layout *layout)
{
    return min64(MAX_TILE_TASKS,
                 layout->tasks / ((int64_t)PARTS_PER_THREAD * queue->threads) + MIN_TILE_TASKS);
}

static size_t schedule_bytes(const rap_operands *in, const rap_spgemm_layout *layout)
{
    if (layout->mask_bytes > 0)
        return (size_t)layout->mask_bytes;
    return (size_t)(layout->tasks * task_bytes(1 << task_bits(in)));
}

static size_t scratch_bytes(rap_queue *queue, const rap_operands *in,
                            const rap_spgemm_layout *layout, rap_local_csr c, bool scheduled)
{
    return (size_t)queue->threads * numeric_scratch_bytes(in, layout, c, scheduled);
}

static size_t workspace_bytes(rap_queue *queue, const rap_operands *in, rap_local_csr c)
{
    return (size_t)queue->threads * set_bytes(in, c.cols);
}

RAP_FN void give_slots(csr c, column_set set, int64_t i, int64_t first_slot)
{
    const rap_offset begin = c.offsets[i];
    const int64_t length = row_length(c, i);
    for (int64_t k = 0; k < length; k++)
        *slot_of_column(set, c.columns[begin + k], begin) = (slot)(first_slot + k);
}

RAP_FN void write_tasks_with(operands in, csr c, column_set set, const rap_tile *tile,
                             task_writer tasks)
{
    for (int64_t i = tile->row; i < tile[1].row; i++) {
        give_slots(c, set, i, SPARE_SLOTS + c.offsets[i] - tile->c_entry);
        write_row_tasks(&tasks, in.a, in.b, set, i, c.offsets[i]);
    }
}

RAP_VECTORISED static void write_tile_tasks(const rap_operands *given,
                                            const rap_spgemm_layout *layout, csr c, column_set set,
                                            const rap_tile *tile)
{
    const operands in = typed_operands(given);
    const int width = 1 << task_bits(given);
    char *first = (char *)layout->schedule + tile->task * task_bytes(width);
    const task_writer tasks = {first, width, layout->b_width, {0, 1, 2, 3}};
    if (set.keys)
        write_tasks_with(in, c, set, tile, tasks);
    else
        write_tasks_with(in, c, as_direct(set), tile, tasks);
}

RAP_FN void write_masks_with(operands in, csr c, uint64_t *words, span rows, uint8_t *mask,
                             int width)
{
    for (int64_t i = rows.begin; i < rows.end; i++)
        mask = write_row_masks(mask, in.a, in.b, c, words, i, width);
}

RAP_VECTORISED static void write_tile_masks(const rap_operands *given,
                                            const rap_spgemm_layout *layout, csr c, uint64_t *words,
                                            const rap_tile *tile)
{
    const operands in = typed_operands(given);
    const span rows = {tile->row, tile[1].row};
    uint8_t *first = (uint8_t *)layout->schedule + tile->task;
    if (layout->b_width <= NARROW_WIDTH)
        write_masks_with(in, c, words, rows, first, NARROW_WIDTH);
    else
        write_masks_with(in, c, words, rows, first, WIDE_WIDTH);
}

static void write_schedule(rap_queue *queue, const rap_operands *in,
                           const rap_spgemm_layout *layout, rap_local_csr local, void *workspace)
{
    const csr c = typed(local);
#pragma omp parallel num_threads(threads_for_tasks(queue, layout, c.rows))
    {
        const column_set set = set_of_thread(in, c.cols, workspace, omp_get_thread_num());
        if (layout->mask_bytes == 0)
            clear_slots(set);
#pragma omp for schedule(monotonic : dynamic, 4)
        for (int64_t t = 0; t < layout->tile_count; t++) {
            if (layout->mask_bytes > 0)
                write_tile_masks(in, layout, c, words_of(set), &layout->tiles[t]);
            else if (!is_long_row(&layout->tiles[t]))
                write_tile_tasks(in, layout, c, set, &layout->tiles[t]);
        }
    }
}

/* Rows are sorted even where the caller does not ask for it, in two cases. Masks need sorted rows,
 * in this C and in the B of a later product, which this C may be. And without a lookup array, the
 * numeric stage bisects the rows that have no schedule. */
static bool fill_rows(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                      rap_local_csr c, void *workspace)
{
    const bool sorted = !layout->any_order || !is_direct(in, c.cols) ||
                        (layout->has_schedule && can_use_masks(in, c));
    fill_columns(queue, in, layout, typed(c), workspace, sorted);
    return sorted;
}

#endif
