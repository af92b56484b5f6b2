/* A kernel file's types, and what kernels do with one row. They include kernel.h, which has this.
 */
#ifndef RAP_BACKEND_ROWS_H
#define RAP_BACKEND_ROWS_H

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

enum { SHORT_ROW_LANES = RAP_ROW_LANES > 1 ? 8 : 1 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_IN_ROW(queue, rows, i, lane, call)                                            \
    RAP_FOR_EACH(queue, item_, (rows)*SHORT_ROW_LANES, {                                           \
        const int64_t i = item_ / SHORT_ROW_LANES;                                                 \
        const int lane = (int)(item_ % SHORT_ROW_LANES);                                           \
        call;                                                                                      \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

/* A rap_local_csr with its types. */
typedef struct csr {
    int64_t rows, cols, nnz;
    rap_offset *offsets;
    rap_index *columns;
    rap_value *values;
} csr;

RAP_HOST_FN csr typed(rap_local_csr a)
{
    csr result = {a.rows,
                  a.cols,
                  a.nnz,
                  (rap_offset *)a.offsets,
                  (rap_index *)a.columns,
                  (rap_value *)a.values};
    return result;
}

RAP_HOST_FN int64_t unskipped_rows(rap_local_csr a)
{
    return a.rows - a.skipped_before - a.skipped_after;
}

RAP_HOST_FN bool is_skipped(rap_local_csr a, int64_t i)
{
    return i < a.skipped_before || i >= a.rows - a.skipped_after;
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
    int64_t count = end - begin;
    for (; count > 1; count -= count / 2)
        begin += columns[begin + count / 2 - 1] < column ? count / 2 : 0;
    return begin + (count == 1 && columns[begin] < column);
}

/* The offset of entry (i, column), or -1. */
RAP_FN int64_t find_entry(csr a, bool sorted, int64_t i, int64_t column)
{
    const int64_t end = a.offsets[i + 1];
    int64_t k = sorted ? lower_bound(a.columns, a.offsets[i], end, column) : a.offsets[i];
    while (!sorted && k < end && a.columns[k] != column)
        k++;
    return k < end && a.columns[k] == column ? k : -1;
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

/* Raises a cell to a size, which rap_reported_size reads back. Sizes are not negative, so their bit
 * patterns compare as they do. Rounding up to a few digits spares most of the atomics where the
 * sizes rise along the rows. */
RAP_FN void raise_to_size(uint64_t *cell, double size)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &size, sizeof bits);
    atomic_raise(cell, bits | (((uint64_t)1 << 48) - 1));
}

#ifdef RAP_REAL_BITS
/* The lanes that share a row. Each takes every size-th entry, from its own number on. All of them
 * make these calls together:
 *
 *   subgroup_goes_on(sg, has_more)
 *       the condition of any loop that contains one of the other calls
 *   subgroup_sum(sg, value), subgroup_sum_real(sg, real), subgroup_count(sg, offset)
 *   subgroup_max(sg, real)
 *       the sum or maximum over the lanes, in each of them
 *   subgroup_barrier(sg)
 *       lets the lanes read what the others have written
 *   subgroup_place(sg, kept, &next)
 *       gives the lanes with `kept` 1 consecutive offsets from `next` on, and moves `next` past
 *       them. `kept` is 0 or 1
 *   append_if(sg, kept, a, next, column, value)
 *       stores the entries of those lanes from offset `next` on, and returns the offset after
 *       them. There must be room at `next` even if nothing is kept */
typedef struct subgroup {
    int64_t lane;
    int size;
} subgroup;

RAP_FN subgroup alone(void)
{
    const subgroup sg = {0, 1};
    return sg;
}

/* Given this in place of `a`, RAP_FOR_EACH_ROW makes subgroups half as large. That suits a kernel
 * whose time goes into the subgroup's sums and maxima, and not into its stores. */
RAP_HOST_FN rap_local_csr with_half_subgroups(rap_local_csr a)
{
    a.nnz /= 2;
    return a;
}

/* `positions` has the offset of each row's diagonal entry, or -1. */
RAP_FN rap_wide diagonal_of(csr a, const rap_offset *positions, int64_t i)
{
    return positions[i] < 0 ? make_wide(0, 0) : widen(a.values[positions[i]]);
}

/* a_ji of a square matrix, or 0. `mirror` has the rows that `a` skips; see parallel/fetch.h. */
RAP_FN rap_value mirror_entry(rap_local_csr a, rap_local_csr mirror, int64_t i, int64_t j)
{
    const csr rows = typed(is_skipped(a, j) ? mirror : a);
    const int64_t at = find_entry(rows, a.sorted, j, i);
    return at < 0 ? from_real(0) : rows.values[at];
}

/* The terms of a row sum. */
enum {
    TERM_PRODUCT,         /* a_ij x_j */
    TERM_PRODUCT_SIZE,    /* |a_ij x_j| */
    TERM_WEIGHTED_SIZE,   /* |a_ij| x_j */
    TERM_WEIGHTED_SQUARE, /* |a_ij|^2 x_j */
    TERM_SIZE,            /* |a_ij| */
    TERM_ENTRY            /* a_ij */
};

RAP_FN rap_value row_term(int kind, rap_value entry, const rap_value *x, rap_index column)
{
    if (kind == TERM_PRODUCT)
        return entry * x[column];
    if (kind == TERM_PRODUCT_SIZE)
        return from_real(magnitude(widen(entry * x[column])));
    if (kind == TERM_ENTRY)
        return entry;
    const rap_real size = (rap_real)magnitude(widen(entry));
    if (kind == TERM_WEIGHTED_SQUARE)
        return size * size * x[column];
    return kind == TERM_SIZE ? from_real((double)size) : size * x[column];
}

#endif

#endif
