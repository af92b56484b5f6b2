/* Sorts a row's distinct columns. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SORT_ROW_H
#define RAP_SPGEMM_KERNELS_CPU_SORT_ROW_H

#include "backend/kernel.h"

#include <string.h>

typedef rap_index column_vector __attribute__((vector_size(32)));

/* Counting the smaller columns is quadratic, but has no branch to mispredict. */
enum { VECTOR_COLUMNS = sizeof(column_vector) / sizeof(rap_index), MAX_RANKED_ROW = 128 };

RAP_FN void sort_by_rank(const void *from, int64_t n, rap_index *columns)
{
    rap_index keys[MAX_RANKED_ROW + VECTOR_COLUMNS];
    memcpy(keys, from, (size_t)n * sizeof *keys);
    memset(keys + n, 0, sizeof(column_vector));
    for (int64_t first = 0; first < n; first += VECTOR_COLUMNS) {
        column_vector these;
        column_vector ranks = {0};
        memcpy(&these, keys + first, sizeof these);
        for (int64_t j = 0; j < n; j++)
            ranks -= these > keys[j];
        for (int64_t lane = 0; lane < VECTOR_COLUMNS && first + lane < n; lane++)
            columns[ranks[lane]] = keys[first + lane];
    }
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
RAP_VECTORISED static void sort_long_row(rap_index *columns, int64_t n)
{
    while (n > MAX_RANKED_ROW) {
        const int64_t lower = split_range(columns, n);
        sort_long_row(columns, lower);
        columns += lower;
        n -= lower;
    }
    if (n > 1)
        sort_by_rank(columns, n, columns);
}

/* `from` may have any alignment, and may be `columns`. */
RAP_FN void sort_row(const void *from, int64_t n, rap_index *columns)
{
    if (n <= MAX_RANKED_ROW)
        sort_by_rank(from, n, columns);
    else
        sort_long_row(memmove(columns, from, (size_t)n * sizeof *columns), n);
}

#endif
