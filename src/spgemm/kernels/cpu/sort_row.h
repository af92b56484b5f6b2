/* Sorts a row's distinct columns. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SORT_ROW_H
#define RAP_SPGEMM_KERNELS_CPU_SORT_ROW_H

#include "backend/kernel.h"

#include <string.h>

typedef rap_index column_vector __attribute__((vector_size(32)));

/* Short rows are sorted by counting, for each column, the smaller ones. That is quadratic, but has
 * no branch to mispredict. */
enum { VECTOR_COLUMNS = sizeof(column_vector) / sizeof(rap_index), MAX_RANKED_ROW = 128 };

/* Reads `from` in whole vectors, and may overwrite the entry after the last of `columns`. */
RAP_FN void sort_with_margins(const rap_index *from, int64_t n, rap_index *columns)
{
    rap_index keys[MAX_RANKED_ROW];
    column_vector places;
    for (int lane = 0; lane < VECTOR_COLUMNS; lane++)
        places[lane] = lane;
    for (int64_t first = 0; first < n; first += VECTOR_COLUMNS, places += VECTOR_COLUMNS) {
        column_vector these;
        memcpy(&these, from + first, sizeof these);
        const column_vector in_row = places < (rap_index)n;
        these = (these & in_row) | (RAP_INDEX_MAX & ~in_row);
        memcpy(keys + first, &these, sizeof these);
    }
    for (int64_t first = 0; first < n; first += VECTOR_COLUMNS) {
        column_vector these;
        column_vector ranks = {0};
        memcpy(&these, keys + first, sizeof these);
        for (int64_t j = 0; j < n; j += VECTOR_COLUMNS)
            for (int lane = 0; lane < VECTOR_COLUMNS; lane++)
                ranks -= these > keys[j + lane];
        for (int lane = 0; lane < VECTOR_COLUMNS; lane++)
            columns[ranks[lane]] = keys[first + lane];
    }
}

RAP_FN void sort_by_rank(rap_index *columns, int64_t n)
{
    rap_index copy[MAX_RANKED_ROW + VECTOR_COLUMNS];
    memcpy(copy, columns, (size_t)n * sizeof *copy);
    memset(copy + n, 0, sizeof(column_vector));
    sort_with_margins(copy, n, copy);
    memcpy(columns, copy, (size_t)n * sizeof *copy);
}

/* Moves the lower half of the columns' range to the front, without a branch, and returns how many
 * that is: neither none nor all. */
RAP_FN int64_t split_range(rap_index *columns, int64_t n)
{
    rap_index least = RAP_INDEX_MAX;
    rap_index greatest = 0;
    for (int64_t k = 0; k < n; k++) {
        least = columns[k] < least ? columns[k] : least;
        greatest = columns[k] > greatest ? columns[k] : greatest;
    }
    const rap_index middle = least + (greatest - least) / 2;
    int64_t lower = 0;
    for (int64_t k = 0; k < n; k++) {
        const rap_index column = columns[k];
        columns[k] = columns[lower];
        columns[lower] = column;
        lower += column <= middle;
    }
    return lower;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most once for each bit of a column */
RAP_VECTORISED static void sort_row(rap_index *columns, int64_t n)
{
    while (n > MAX_RANKED_ROW) {
        const int64_t lower = split_range(columns, n);
        sort_row(columns, lower);
        columns += lower;
        n -= lower;
    }
    if (n > 1)
        sort_by_rank(columns, n);
}

#endif
