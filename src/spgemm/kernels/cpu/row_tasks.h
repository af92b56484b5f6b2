/* Writes the tasks of a row of C. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_TASKS_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_TASKS_H

#include "backend/kernel.h"
#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/expansion.h"

typedef slot wide_slots __attribute__((vector_size(WIDE_TASK * sizeof(slot))));

typedef struct task_writer {
    char *next;
    int width;
    int b_width;
    wide_slots spares;
} task_writer;

RAP_FN wide_slots next_spares(task_writer *to)
{
    to->spares = (to->spares + WIDE_TASK) % SPARE_SLOTS;
    return to->spares;
}

/* Writes the tasks of any row of B. A task that would reach past B's arrays starts earlier. */
static task_writer write_tasks(task_writer to, csr b, span row, column_set set,
                               rap_offset row_begin)
{
    int64_t k = row.begin;
    do {
        const int64_t first = min64(k, b.nnz - to.width);
        wide_slots slots = next_spares(&to);
        for (int64_t at = k; at < min64(k + to.width, row.end); at++)
            slots[at - first] = *slot_of_column(set, b.columns[at], row_begin);
        to.next = to.width == 1 ? write_task(to.next, first, k == row.begin, &slots, 1)
                                : write_task(to.next, first, k == row.begin, &slots, WIDE_TASK);
        k += to.width;
    } while (k < row.end);
    return to;
}

RAP_FN wide_slots slots_at(const slot *slots, const rap_index *columns)
{
    return (wide_slots){slots[columns[0]], slots[columns[1]], slots[columns[2]], slots[columns[3]]};
}

/* The usual case. It also looks up columns past the row's end and masks them out, to avoid a branch
 * on the last task's length. */
RAP_FN void write_wide_tasks(task_writer *to, const rap_index *columns, span row, const slot *slots)
{
    static const wide_slots in_row[] = {{0},
                                        {0xffff},
                                        {0xffff, 0xffff},
                                        {0xffff, 0xffff, 0xffff},
                                        {0xffff, 0xffff, 0xffff, 0xffff}};
    bool opens_entry = true;
    int64_t k = row.begin;
    for (; k + WIDE_TASK < row.end; k += WIDE_TASK, opens_entry = false) {
        const wide_slots all = slots_at(slots, columns + k);
        to->next = write_task(to->next, k, opens_entry, &all, WIDE_TASK);
    }
    const wide_slots used = in_row[row.end - k];
    const wide_slots last = (slots_at(slots, columns + k) & used) | (next_spares(to) & ~used);
    to->next = write_task(to->next, k, opens_entry, &last, WIDE_TASK);
}

/* The set holds the row's columns, with their slots. */
RAP_FN void write_row_tasks(task_writer *to, csr a, csr b, column_set set, int64_t i,
                            rap_offset row_begin)
{
    const int64_t usual_end = to->width == WIDE_TASK && !set.keys ? b.nnz - WIDE_TASK : -1;
    const int64_t end = a.offsets[i + 1];
    for (int64_t entry = a.offsets[i]; entry < end; entry++) {
        const span row = {b.offsets[a.columns[entry]], b.offsets[a.columns[entry] + 1]};
        prefetch_columns(a, b, entry, to->b_width);
        if (__builtin_expect(row.end <= usual_end, true))
            write_wide_tasks(to, b.columns, row, set.slots);
        else
            *to = write_tasks(*to, b, row, set, row_begin);
    }
}

#endif
