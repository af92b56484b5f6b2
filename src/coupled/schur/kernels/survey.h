/* What kind of matrix it is: the classes of its rows, and the counts that choose an approximation.
 * They are integers, so that no choice depends on the ranks. */
#ifndef RAP_COUPLED_SCHUR_KERNELS_SURVEY_H
#define RAP_COUPLED_SCHUR_KERNELS_SURVEY_H

#include "coupled/schur/kernels/diagonal.h"

/* A row sum below this fraction of the diagonal is rounding error, or a mass too small to matter.
 */
#define LEAST_MASS 1e-5

/* From this ratio of C's diagonal to L's on, Biot's equations take fewer iterations with a
 * hierarchy for C. Stabilised Stokes flow has about 1. */
#define DIFFUSIVE_RATIO 3.0

/* Stabilisation makes B differ a little from G's transpose. In a reservoir they are unrelated. */
#define MOST_COUPLING_ASYMMETRY 0.25

RAP_FN bool has_neighbour(csr a, int64_t i, int64_t diagonal_column)
{
    rap_offset k = a.offsets[i];
    while (k < a.offsets[i + 1] && (a.columns[k] == diagonal_column || is_zero(a.values[k])))
        k++;
    return k < a.offsets[i + 1];
}

RAP_FN int class_of(rap_local_csr a, int64_t column, int64_t i)
{
    if (!has_neighbour(typed(a), i, column))
        return RAP_ROW_ALONE;
    const int64_t at = find_entry(typed(a), a.sorted, i, column);
    if (at < 0)
        return RAP_ROW_MISSING;
    const rap_wide diagonal = a.may_repeat ? entry_sum(a, i, column) : value_at(a.values, at);
    if (magnitude(diagonal) == 0)
        return RAP_ROW_ZERO;
    return real_part(diagonal) < 0 ? RAP_ROW_NEGATIVE : RAP_ROW_POSITIVE;
}

RAP_FN void classify_row(rap_local_csr a, int64_t first_column, uint8_t *classes, uint64_t *cells,
                         int64_t i)
{
    const int found = class_of(a, first_column + i, i);
    atomic_raise(&cells[found], 1);
    classes[i] = (uint8_t)found;
}

static void classify_rows(rap_queue *queue, rap_local_csr a, int64_t first_column, uint8_t *classes,
                          uint64_t *cells)
{
    RAP_FOR_EACH(queue, i, a.rows, classify_row(a, first_column, classes, cells, i));
}

RAP_FN bool is_sampled(rap_saddle_arrays s, int64_t stride, int64_t i)
{
    return scramble((uint64_t)(s.a.origin + i)) % (uint64_t)stride == 0 &&
           has_neighbour(typed(s.a), i, i);
}

/* An entry without a mirror image refers to a Dirichlet row, and is no sign of convection. */
RAP_FN void survey_first_row(rap_saddle_arrays s, int64_t stride, uint64_t *cells, int64_t number)
{
    const csr a = typed(s.a);
    const int64_t i = row_of(s, s.first_rows, number);
    if (!is_sampled(s, stride, i))
        return;
    rap_wide sum = make_wide(0, 0);
    double skew = 0;
    bool is_constrained = false;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        if (label_at(s.second_labels, a.columns[k]) >= 0) {
            is_constrained = is_constrained || !is_zero(a.values[k]);
            continue;
        }
        const rap_value image = mirror_entry(s.a, s.mirror, i, a.columns[k]);
        sum = sum + widen(a.values[k]);
        skew += is_zero(image) ? 0 : fabs(real_of(a.values[k]) - real_of(image));
    }
    const double size = magnitude(diagonal_at(s, i));
    atomic_add(&cells[RAP_FIRST_ROWS], 1);
    atomic_add(&cells[RAP_CONSTRAINED_ROWS], is_constrained);
    atomic_add(&cells[RAP_ROWS_WITH_MASS], magnitude(sum) > LEAST_MASS * size);
    atomic_add(&cells[RAP_SKEW],
               (uint64_t)((double)RAP_SKEW_UNIT * (skew < size ? skew / size : 1)));
}

RAP_FN bool has_neighbour_in_c(rap_saddle_arrays s, int64_t i)
{
    const csr a = typed(s.a);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        if (a.columns[k] != i && label_at(s.second_labels, a.columns[k]) >= 0 &&
            !is_zero(a.values[k]))
            return true;
    return false;
}

/* Sums over a column of G: of its entries and their sizes; of the sizes of B's in their places; and
 * of their distances from those times a factor. */
typedef struct coupling_sums {
    double sum, size, size_in_b, asymmetry;
} coupling_sums;

RAP_FN coupling_sums sum_coupling(rap_saddle_arrays s, double factor, int64_t i)
{
    const csr a = typed(s.a);
    coupling_sums sums = {0, 0, 0, 0};
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_value image = mirror_entry(s.a, s.mirror, i, a.columns[k]);
        if (label_at(s.second_labels, a.columns[k]) >= 0 || is_zero(image))
            continue;
        sums.sum += real_of(image);
        sums.size += magnitude(widen(image));
        sums.size_in_b += magnitude(widen(a.values[k]));
        sums.asymmetry += magnitude(factor * widen(a.values[k]) - widen(image));
    }
    return sums;
}

RAP_FN void survey_second_row(rap_saddle_arrays s, int64_t stride, uint64_t *cells, int64_t number)
{
    const int64_t i = row_of(s, s.second_rows, number);
    if (!is_sampled(s, stride, i))
        return;
    const rap_wide diagonal = diagonal_at(s, i);
    const rap_wide coupling = value_at(s.couplings, number);
    /* The constraints may have been multiplied by a time step, or have any other unit. */
    const coupling_sums sizes = sum_coupling(s, 0, i);
    const coupling_sums b =
        sum_coupling(s, sizes.size_in_b > 0 ? sizes.size / sizes.size_in_b : 0, i);
    const bool is_dominant = magnitude(diagonal) > DIFFUSIVE_RATIO * magnitude(coupling);
    atomic_add(&cells[RAP_SECOND_ROWS], 1);
    atomic_add(&cells[RAP_STABILISED_ROWS], magnitude(diagonal) > 0);
    atomic_add(&cells[RAP_DIFFUSIVE_ROWS], is_dominant && has_neighbour_in_c(s, i));
    atomic_add(&cells[RAP_OPPOSING_ROWS], real_part(coupling * reciprocal(diagonal)) < 0 &&
                                              b.asymmetry < MOST_COUPLING_ASYMMETRY * b.size);
    atomic_add(&cells[RAP_DIFFERENCING_ROWS], 2 * fabs(b.sum) < b.size);
}

static void survey(rap_queue *queue, rap_saddle_arrays s, int64_t first_stride,
                   int64_t second_stride, uint64_t *cells)
{
    RAP_FOR_EACH(queue, k, s.first_count, survey_first_row(s, first_stride, cells, k));
    RAP_FOR_EACH(queue, k, s.second_count, survey_second_row(s, second_stride, cells, k));
}

#endif
