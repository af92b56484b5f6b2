/* The diagonals of K and of C - L. */
#ifndef RAP_COUPLED_SCHUR_KERNELS_DIAGONAL_H
#define RAP_COUPLED_SCHUR_KERNELS_DIAGONAL_H

#include "coupled/kernels/entries.h"
#include "coupled/schur/kernels.h"

/* With C's diagonal this far above L's, a row fixes its pressure, and is no constraint. */
#define MOST_STABILISATION 1e3

/* The row of the square form that a field has as number k. */
RAP_FN int64_t row_of(rap_saddle_arrays s, const void *rows, int64_t k)
{
    return s.a.skipped_before + label_at(rows, k);
}

RAP_FN rap_wide diagonal_at(rap_saddle_arrays s, int64_t i)
{
    return diagonal_of(typed(s.a), (const rap_offset *)s.positions, i);
}

RAP_FN void report_unless_empty(rap_saddle_arrays s, uint64_t *cell, int64_t i)
{
    const int64_t own = i - s.a.skipped_before;
    if (magnitude(value_at(s.sizes, own)) > 0)
        report_row(cell, unskipped_rows(s.a), own);
}

RAP_FN void invert_first_row(rap_saddle_arrays s, uint64_t *cell, int64_t k)
{
    const int64_t i = row_of(s, s.first_rows, k);
    const rap_wide diagonal = diagonal_at(s, i);
    set_value(s.first_inverse, i, reciprocal(diagonal));
    if (magnitude(diagonal) == 0)
        report_unless_empty(s, cell, i);
}

static void invert_first(rap_queue *queue, rap_saddle_arrays s, uint64_t *cell)
{
    RAP_FOR_EACH(queue, k, s.first_count, invert_first_row(s, cell, k));
}

/* The sum of a_ij inverse_j a_ji, and that of a_ij a_ji over the same j. */
typedef struct coupling_terms {
    rap_wide sum, unweighted;
} coupling_terms;

RAP_FN coupling_terms coupling_of(rap_saddle_arrays s, const void *inverse, int64_t i)
{
    const csr a = typed(s.a);
    coupling_terms terms = {make_wide(0, 0), make_wide(0, 0)};
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const int64_t j = a.columns[k];
        if (is_zero(((const rap_value *)inverse)[j]))
            continue;
        const rap_wide image = widen(mirror_entry(s.a, s.mirror, i, j));
        terms.sum = terms.sum + widen(a.values[k]) * value_at(inverse, j) * image;
        terms.unweighted = terms.unweighted + widen(a.values[k]) * image;
    }
    return terms;
}

RAP_FN void invert_second_row(rap_saddle_arrays s, uint64_t *cells, int64_t k)
{
    const int64_t i = row_of(s, s.second_rows, k);
    const coupling_terms terms = coupling_of(s, s.first_inverse, i);
    set_value(s.couplings, k, terms.sum);
    set_value(s.second_inverse, i, reciprocal(diagonal_at(s, i) - terms.sum));
    const double stiffness = magnitude(terms.unweighted * value_at(s.second_inverse, i));
    if (stiffness > 0 &&
        magnitude(terms.sum) >= magnitude(diagonal_at(s, i)) / MOST_STABILISATION) {
        raise_to_size(&cells[RAP_STIFFEST], stiffness);
        raise_to_size(&cells[RAP_SOFTEST], 1 / stiffness);
    }
}

static void invert_second(rap_queue *queue, rap_saddle_arrays s, uint64_t *cells)
{
    RAP_FOR_EACH(queue, k, s.second_count, invert_second_row(s, cells, k));
}

/* A row of the border is to the second field what that is to the first. */
RAP_FN void scale_second_row(rap_saddle_arrays s, rap_second_scaling how, uint64_t *cell, int64_t k)
{
    const int64_t i = row_of(s, s.second_rows, k);
    const bool is_border = magnitude(value_at(s.second_inverse, i)) == 0;
    const bool is_kept =
        !is_border && (how.stress == 0 || ((const rap_offset *)s.positions)[i] >= 0);
    const rap_wide inverse = is_border ? -1.0 * reciprocal(coupling_of(s, s.second_inverse, i).sum)
                                       : value_at(s.second_inverse, i);
    if (magnitude(inverse) == 0)
        report_unless_empty(s, cell, i);
    set_value(how.scales, k, is_kept ? how.share * inverse : inverse);
    if (!how.keeps)
        return;
    set_value(how.keeps, k, make_wide(is_kept, 0));
    set_value(how.shifts, k, -how.stress * value_at(s.couplings, k));
}

static void scale_second(rap_queue *queue, rap_saddle_arrays s, rap_second_scaling how,
                         uint64_t *cell)
{
    RAP_FOR_EACH(queue, k, s.second_count, scale_second_row(s, how, cell, k));
}

RAP_FN rap_wide first_diagonal(rap_saddle_arrays s, bool inverts, int64_t k)
{
    const int64_t i = row_of(s, s.first_rows, k);
    return inverts ? value_at(s.first_inverse, i) : diagonal_at(s, i);
}

static void copy_first_diagonal(rap_queue *queue, rap_saddle_arrays s, bool inverts, void *to)
{
    RAP_FOR_EACH(queue, k, s.first_count, set_value(to, k, first_diagonal(s, inverts, k)));
}

#endif
