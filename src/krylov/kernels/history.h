/* Kernels on the wide multivectors that hold earlier solutions. */
#ifndef RAP_KRYLOV_KERNELS_HISTORY_H
#define RAP_KRYLOV_KERNELS_HISTORY_H

#include "backend/places.h"
#include "krylov/kernels.h"

enum { WIDE = RAP_WIDE_MULTIVECTOR };

static rap_by_place dot_columns(rap_queue *queue, int64_t n, const void *columns, const void *x)
{
    rap_by_place sums;
    RAP_SUM_BY_PLACE(queue, sums, k, place, n * WIDE,
                     widen(conjugate(((const rap_value *)columns)[k])) *
                         widen(((const rap_value *)x)[(uint64_t)k / WIDE]));
    return sums;
}

RAP_FN void add_columns_in_row(const rap_by_place *factors, const rap_value *row, rap_value *x)
{
    rap_wide sum = widen(*x);
    for (int col = 0; col < WIDE; col++)
        sum = sum + make_wide(factors->re[col], factors->im[col]) * widen(row[col]);
    *x = narrow(sum);
}

static void add_columns(rap_queue *queue, int64_t n, rap_by_place factors, const void *columns,
                        void *x)
{
    RAP_FOR_EACH(
        queue, i, n,
        add_columns_in_row(&factors, (const rap_value *)columns + i * WIDE, (rap_value *)x + i));
}

/* One row of the product, over one part of the factors' rows. On the CPU those are consecutive, and
 * stay in the cache for the next row. On the GPU neighbouring threads read neighbouring values. */
RAP_FN void dot_pairs_in_part(int64_t n, const rap_value *left, const rap_value *right,
                              int64_t parts, int64_t item, rap_wide *partials)
{
    const int64_t part = item / WIDE;
    const int64_t j = item % WIDE;
    const int64_t begin = RAP_ROW_LANES == 1 ? n * part / parts : part;
    const int64_t end = RAP_ROW_LANES == 1 ? n * (part + 1) / parts : n;
    rap_wide sums[WIDE];
    for (int k = 0; k < WIDE; k++)
        sums[k] = make_wide(0, 0);
    for (int64_t i = begin; i < end; i += RAP_ROW_LANES == 1 ? 1 : parts) {
        const rap_wide factor = widen(conjugate(left[i * WIDE + j]));
#ifndef __cplusplus
        RAP_SIMD
#endif
        for (int k = 0; k < WIDE; k++)
            sums[k] = sums[k] + factor * widen(right[i * WIDE + k]);
    }
    for (int k = 0; k < WIDE; k++)
        partials[(j * parts + part) * WIDE + k] = sums[k];
}

static void dot_pairs(rap_queue *queue, int64_t n, const void *left, const void *right,
                      int64_t parts, void *partials, rap_by_place *sums)
{
    RAP_FOR_EACH_LARGE(queue, item, parts * WIDE,
                       dot_pairs_in_part(n, (const rap_value *)left, (const rap_value *)right,
                                         parts, item, (rap_wide *)partials));
    for (int j = 0; j < WIDE; j++) {
        const rap_wide *of_column = (const rap_wide *)partials + j * parts * WIDE;
        RAP_SUM_BY_PLACE(queue, sums[j], k, place, parts * WIDE, of_column[k]);
    }
}

RAP_FN void rotate_row(const rap_rotations *by, const rap_value *before, rap_value *row,
                       rap_value *carried)
{
    rap_wide carry = by->scale * widen(*carried);
    for (int col = WIDE - 1; col >= 0; col--) {
        const rap_wide q = col > 0  ? widen(row[col - 1])
                           : before ? widen(*before)
                                    : make_wide(0, 0);
        const double re = by->cosines.re[col];
        const double im = by->cosines.im[col];
        row[col] = narrow(make_wide(re, -im) * carry - by->sines[col] * q);
        carry = make_wide(re, im) * q + by->sines[col] * carry;
    }
    *carried = narrow(carry);
}

static void rotate_columns(rap_queue *queue, int64_t n, rap_rotations by, const void *before,
                           void *columns, void *carried)
{
    RAP_FOR_EACH(queue, i, n,
                 rotate_row(&by, before ? (const rap_value *)before + (i + 1) * WIDE - 1 : NULL,
                            (rap_value *)columns + i * WIDE, (rap_value *)carried + i));
}

#endif
