/* Sorts a row's distinct columns. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SORT_ROW_H
#define RAP_SPGEMM_KERNELS_CPU_SORT_ROW_H

#include <stdlib.h>
#include <string.h>

typedef rap_index column_vector __attribute__((vector_size(32)));

/* Counting the smaller columns is quadratic, but has no branch to mispredict. */
enum { VECTOR_COLUMNS = sizeof(column_vector) / sizeof(rap_index), MAX_RANKED_ROW = 512 };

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

static int compare_columns(const void *left, const void *right)
{
    const rap_index a = *(const rap_index *)left;
    const rap_index b = *(const rap_index *)right;
    return (a > b) - (a < b);
}

/* `from` may have any alignment, and may be `columns`. */
RAP_FN void sort_row(const void *from, int64_t n, rap_index *columns)
{
    if (n <= MAX_RANKED_ROW)
        sort_by_rank(from, n, columns);
    else
        qsort(memmove(columns, from, (size_t)n * sizeof *columns), (size_t)n, sizeof *columns,
              compare_columns);
}

#endif
