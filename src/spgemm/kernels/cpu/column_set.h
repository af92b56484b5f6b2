/* The columns met so far in one row of C, each with a mark. Marks only grow from row to row, from 1
 * up, so that those below the row's `floor` are stale and nothing is cleared between rows. */
#ifndef RAP_SPGEMM_KERNELS_CPU_COLUMN_SET_H
#define RAP_SPGEMM_KERNELS_CPU_COLUMN_SET_H

#include "spgemm/kernels/cpu/schedule.h"
#include "spgemm/kernels/operands.h"

/* A direct set has a mark for every column. That is fastest, but takes too much memory if nearly
 * all columns are empty. A hash table is used then. */
enum { ALWAYS_DIRECT_COLUMNS = 1 << 16, COLUMNS_PER_ENTRY = 4 };

typedef struct column_set {
    rap_offset *marks;
    rap_index *keys; /* of the hash table; NULL in a direct set */
    slot *slots;     /* for writing tasks */
    int64_t size;
} column_set;

static bool is_direct(const rap_operands *in, int64_t cols)
{
    return cols <= ALWAYS_DIRECT_COLUMNS + COLUMNS_PER_ENTRY * (in->b.nnz + in->d.nnz);
}

static int64_t set_size(const rap_operands *in, int64_t cols)
{
    if (is_direct(in, cols))
        return cols;
    int64_t size = 1;
    while (size <= 2 * (in->b.nnz + in->d.nnz))
        size *= 2;
    return size;
}

/* A direct set needs one array at a time: its marks, its slots or its words. They share memory. */
RAP_FN uint64_t *words_of(column_set set)
{
    return (void *)set.marks;
}

static size_t set_bytes(const rap_operands *in, int64_t cols)
{
    const int64_t size = set_size(in, cols);
    if (is_direct(in, cols))
        return rap_padded((size_t)size * sizeof(uint64_t));
    return rap_padded((size_t)size * sizeof(slot)) + 2 * column_array_bytes(size);
}

/* Its marks and slots are not yet cleared. */
static inline column_set set_of_thread(const rap_operands *in, int64_t cols, void *workspace,
                                       int thread)
{
    char *memory = (char *)workspace + (size_t)thread * set_bytes(in, cols);
    const int64_t size = set_size(in, cols);
    if (is_direct(in, cols))
        return (column_set){(void *)memory, NULL, (void *)memory, size};
    rap_offset *marks = rap_cut(&memory, column_array_bytes(size));
    rap_index *keys = rap_cut(&memory, column_array_bytes(size));
    return (column_set){marks, keys, (void *)memory, size};
}

static inline void clear_marks(column_set set)
{
    memset(set.marks, 0, (size_t)set.size * sizeof *set.marks);
}

static inline void clear_slots(column_set set)
{
    memset(set.slots, 0, (size_t)set.size * sizeof *set.slots);
    if (set.keys)
        clear_marks(set);
}

/* The column's mark, which is below `floor` if the column is new in this row. */
RAP_FN rap_offset *mark_of(column_set set, rap_index column, rap_offset floor)
{
    if (!set.keys)
        return &set.marks[column];
    const uint64_t mask = (uint64_t)set.size - 1;
    uint64_t at = scramble((uint64_t)column) & mask;
    while (set.marks[at] >= floor && set.keys[at] != column)
        at = (at + 1) & mask;
    set.keys[at] = column;
    return &set.marks[at];
}

/* Tells the compiler that there are no keys. */
RAP_FN column_set as_direct(column_set set)
{
    set.keys = NULL;
    return set;
}

/* `row_begin` is the row's offset in C. */
RAP_FN slot *slot_of_column(column_set set, rap_index column, rap_offset row_begin)
{
    if (!set.keys)
        return &set.slots[column];
    rap_offset *mark = mark_of(set, column, row_begin + 1);
    *mark = row_begin + 1;
    return &set.slots[mark - set.marks];
}

#endif
