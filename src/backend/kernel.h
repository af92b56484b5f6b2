/* The language of kernels, which compile as C for the CPU and as device code for the GPU, once for
 * each type. cmake/Kernels.cmake sets the types.
 *
 *   RAP_FN                                    a function that kernels call
 *   RAP_FOR_EACH(queue, i, n, call)           `call` for each i in [0, n), in any order
 *   RAP_SUM(queue, type, total, i, n, term)   total = the sum of the terms, in an order that
 *                                             depends on n alone; waits for the result
 *   RAP_FOR_EACH_PRODUCT(queue, a, x, i, ax, call)   `call` for each row i, with ax = (A x)_i
 *   RAP_KERNEL_TABLE(type)                    the head of the table that a kernel file exports
 *
 * `call` and `term` see local variables by value. */
#ifndef RAP_BACKEND_KERNEL_H
#define RAP_BACKEND_KERNEL_H

#include "backend/backend.h"

#ifdef __cplusplus
#include "backend/gpu/loops.hip"
#else
#include "backend/cpu/loops.h"
#endif

#if RAP_OFFSET_BITS == 32
typedef int32_t rap_offset;
#define RAP_OFFSET_MAX INT32_MAX
#else
typedef int64_t rap_offset;
#define RAP_OFFSET_MAX INT64_MAX
#endif

#if RAP_COLUMN_BITS == 32
typedef int32_t rap_index;
#define RAP_INDEX_MAX INT32_MAX
#else
typedef int64_t rap_index;
#define RAP_INDEX_MAX INT64_MAX
#endif

#ifdef RAP_REAL_BITS
#include "backend/value.h"
#else
typedef void rap_value; /* pattern kernels cannot look at values */
#endif

/* A rap_view with its types. */
typedef struct csr {
    int64_t rows, cols, nnz;
    rap_offset *offsets;
    rap_index *columns;
    rap_value *values;
} csr;

RAP_HOST_FN csr typed(rap_view a)
{
    csr result = {a.rows,
                  a.cols,
                  a.nnz,
                  (rap_offset *)a.offsets,
                  (rap_index *)a.columns,
                  (rap_value *)a.values};
    return result;
}

RAP_HOST_FN int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

RAP_HOST_FN int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

RAP_FN rap_offset row_length(csr a, int64_t i)
{
    return a.offsets[i + 1] - a.offsets[i];
}

/* The first place in [begin, end) of a sorted array that holds `column` or more. */
RAP_FN int64_t lower_bound(const rap_index *columns, int64_t begin, int64_t end, int64_t column)
{
    while (begin < end) {
        const int64_t middle = begin + (end - begin) / 2;
        if (columns[middle] < column)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

/* A bijection whose output looks random, for tie-breaks and fingerprints. The constants are those
 * of the SplitMix64 generator. */
RAP_FN uint64_t scramble(uint64_t x)
{
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

#ifdef RAP_REAL_BITS
#ifdef __cplusplus
#include "backend/gpu/row_products.hip"
#else
#include "backend/cpu/row_products.h"
#endif
#endif

#endif
