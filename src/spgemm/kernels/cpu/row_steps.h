/* Writes the steps of a row of C. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_STEPS_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_STEPS_H

#include "backend/kernel.h"
#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/expansion.h"

typedef slot wide_slots __attribute__((vector_size(WIDE_STEP * sizeof(slot))));

typedef struct step_writer {
    char *next;
    int width;
    int b_width;
    wide_slots spares;
} step_writer;

RAP_FN wide_slots next_spares(step_writer *to)
{
    to->spares = (to->spares + WIDE_STEP) % SPARE_SLOTS;
    return to->spares;
}

/* Any row of B. A step that would reach past B's arrays starts earlier. */
static step_writer write_steps(step_writer to, csr b, span row, column_set set,
                               rap_offset row_begin)
{
    int64_t k = row.begin;
    do {
        const int64_t first = min64(k, b.nnz - to.width);
        wide_slots slots = next_spares(&to);
        for (int64_t at = k; at < min64(k + to.width, row.end); at++)
            slots[at - first] = *slot_of_column(set, b.columns[at], row_begin);
        to.next = to.width == 1 ? write_step(to.next, first, k == row.begin, &slots, 1)
                                : write_step(to.next, first, k == row.begin, &slots, WIDE_STEP);
        k += to.width;
    } while (k < row.end);
    return to;
}

RAP_FN wide_slots slots_at(const slot *slots, const rap_index *columns)
{
    return (wide_slots){slots[columns[0]], slots[columns[1]], slots[columns[2]], slots[columns[3]]};
}

/* The usual case. It looks up what follows the row too, to have no branch on a step's length. */
RAP_FN void write_wide_steps(step_writer *to, const rap_index *columns, span row, const slot *slots)
{
    static const wide_slots in_row[] = {{0},
                                        {0xffff},
                                        {0xffff, 0xffff},
                                        {0xffff, 0xffff, 0xffff},
                                        {0xffff, 0xffff, 0xffff, 0xffff}};
    bool opens_entry = true;
    int64_t k = row.begin;
    for (; k + WIDE_STEP < row.end; k += WIDE_STEP, opens_entry = false) {
        const wide_slots all = slots_at(slots, columns + k);
        to->next = write_step(to->next, k, opens_entry, &all, WIDE_STEP);
    }
    const wide_slots used = in_row[row.end - k];
    const wide_slots last = (slots_at(slots, columns + k) & used) | (next_spares(to) & ~used);
    to->next = write_step(to->next, k, opens_entry, &last, WIDE_STEP);
}

/* The set holds the row's columns, with their slots. */
RAP_FN void write_row_steps(step_writer *to, csr a, csr b, column_set set, int64_t i,
                            rap_offset row_begin)
{
    const int64_t usual_end = to->width == WIDE_STEP && !set.keys ? b.nnz - WIDE_STEP : -1;
    const int64_t end = a.offsets[i + 1];
    for (int64_t entry = a.offsets[i]; entry < end; entry++) {
        const span row = {b.offsets[a.columns[entry]], b.offsets[a.columns[entry] + 1]};
        prefetch_columns(a, b, entry, to->b_width);
        if (__builtin_expect(row.end <= usual_end, true))
            write_wide_steps(to, b.columns, row, set.slots);
        else
            *to = write_steps(*to, b, row, set, row_begin);
    }
}

#endif
