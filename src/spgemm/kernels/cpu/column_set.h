/* The columns met so far in one row of C, each with a mark. Marks only grow from row to row, so
 * that those below the row's `floor` are stale and nothing is cleared between rows. */
#ifndef RAP_SPGEMM_KERNELS_CPU_COLUMN_SET_H
#define RAP_SPGEMM_KERNELS_CPU_COLUMN_SET_H

#include "spgemm/kernels/cpu/schedule.h"

/* A mark for every column is fastest, but out of proportion if nearly all columns are empty. */
enum { ALWAYS_DIRECT_COLUMNS = 1 << 16, COLUMNS_PER_ENTRY = 4 };

typedef struct column_set {
    rap_offset *marks;
    rap_index *keys; /* NULL if the marks are indexed by column, else a hash table's */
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

static size_t set_bytes(const rap_operands *in, int64_t cols)
{
    return column_array_bytes(set_size(in, cols)) * (is_direct(in, cols) ? 1 : 2);
}

static column_set empty_set(const rap_operands *in, int64_t cols, char *memory)
{
    const int64_t size = set_size(in, cols);
    rap_offset *marks = rap_cut(&memory, column_array_bytes(size));
    memset(marks, 0xff, (size_t)size * sizeof *marks);
    return (column_set){marks, is_direct(in, cols) ? NULL : (void *)memory, size};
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

/* The place in C of a column with this mark: the one it has, or the next, at *end. Arithmetic
 * stands in for a branch that would be a coin toss. */
RAP_FN rap_offset place_of(rap_offset *mark, rap_offset row_begin, rap_offset *end)
{
    const rap_offset is_new = *mark < row_begin;
    const rap_offset place = *mark ^ ((*mark ^ *end) & -is_new);
    *mark = place;
    *end += is_new;
    return place;
}

/* Finds the places of `count` columns in the row [begin, end) as it fills, and returns its new end.
 * The stores to those places belong in a loop of their own: here each would hold up the next load
 * of a mark, which the processor has learnt may depend on an earlier store. */
RAP_FN rap_offset find_places(column_set set, const rap_index *columns, int64_t count,
                              rap_offset begin, rap_offset end, rap_offset *places)
{
    if (set.keys) {
        for (int64_t k = 0; k < count; k++)
            places[k] = place_of(mark_of(set, columns[k], begin), begin, &end);
    } else {
        for (int64_t k = 0; k < count; k++)
            places[k] = place_of(&set.marks[columns[k]], begin, &end);
    }
    return end;
}

#endif
