/* Finds the distinct columns of a row of C, by Gustavson's method. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_COLUMNS_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_COLUMNS_H

#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/expansion.h"
#include "spgemm/kernels/operands.h"

typedef struct run {
    const rap_index *columns;
    int64_t count;
} run;

/* The columns of the next few products, from A's entries in [*next, end), which is not empty. */
RAP_FN run next_run(csr a, csr b, int64_t *next, int64_t end, int width, rap_index *buffer)
{
    int64_t count = 0;
    for (; *next < end && count < EXPANDED; ++*next) {
        const int64_t begin = b.offsets[a.columns[*next]];
        const int64_t length = b.offsets[a.columns[*next] + 1] - begin;
        if (!can_expand(b, begin, length, width)) {
            if (count > 0)
                break;
            ++*next;
            return (run){length ? b.columns + begin : buffer, length};
        }
        if (width > NARROW_WIDTH)
            prefetch_columns(a, b, *next);
        expand_columns(b.columns + begin, length, width, buffer + count);
        count += length;
    }
    return (run){buffer, count};
}

/* A row's columns as they are found. All are counted, but written only while they fit. */
typedef struct column_list {
    char *memory; /* of any alignment */
    int64_t capacity, count;
} column_list;

RAP_FN rap_index listed_column(const char *memory, int64_t k)
{
    rap_index column;
    memcpy(&column, memory + (size_t)k * sizeof column, sizeof column);
    return column;
}

RAP_FN void list_columns(column_set set, run columns, rap_offset mark, column_list *list)
{
    for (int64_t k = 0; k < columns.count; k++) {
        const rap_index column = columns.columns[k];
        rap_offset *old = mark_of(set, column, mark);
        const bool is_new = *old != mark;
        *old = mark;
        if (list->count < list->capacity)
            memcpy(list->memory + (size_t)list->count * sizeof column, &column, sizeof column);
        list->count += is_new;
    }
}

/* `mark` exceeds all marks in the set. Returns the number of columns. */
RAP_FN int64_t list_row(const operands *in, column_set set, int64_t i, rap_offset mark, int width,
                        column_list list)
{
    rap_index buffer[BUFFER];
    if (in->d.nnz)
        list_columns(set, (run){in->d.columns + in->d.offsets[i], row_length(in->d, i)}, mark,
                     &list);
    const int64_t end = start_of(in->a, i + 1);
    for (int64_t next = start_of(in->a, i); next < end;)
        list_columns(set, next_run(in->a, in->b, &next, end, width, buffer), mark, &list);
    return list.count;
}

#endif
