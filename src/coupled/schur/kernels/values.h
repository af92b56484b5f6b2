/* The matrices for the Schur complement's hierarchy, and the fields' vectors; exports the table. */
#include "coupled/schur/kernels/nodes.h"
#include "coupled/schur/kernels/numbering.h"
#include "coupled/schur/kernels/survey.h"

RAP_FN void eliminate_in_row(rap_saddle_arrays s, double weight, csr to, int64_t number)
{
    const csr a = typed(s.a);
    const int64_t i = row_of(s, s.second_rows, number);
    const bool fills = to.columns != NULL;
    rap_offset next = fills ? to.offsets[number] : 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_index j = a.columns[k];
        if (label_at(s.second_labels, j) >= 0)
            continue;
        if (fills) {
            to.columns[next] = j;
            to.values[next] = narrow(-1.0 * widen(a.values[k]) * value_at(s.first_inverse, j));
        }
        next++;
    }
    if (fills) {
        to.columns[next] = (rap_index)i;
        to.values[next] = from_real(weight);
    } else {
        to.offsets[number] = next + 1;
    }
}

static void eliminate_first(rap_queue *queue, rap_saddle_arrays s, double weight, rap_local_csr to)
{
    RAP_FOR_EACH(queue, k, s.second_count, eliminate_in_row(s, weight, typed(to), k));
}

RAP_FN void match_sign(rap_local_csr a, int64_t first_column, void *scales, int64_t i)
{
    const double product = real_part(value_at(scales, i) * entry_sum(a, i, first_column + i));
    set_value(scales, i, make_wide(product < 0 ? -1 : 1, 0));
}

static void match_signs(rap_queue *queue, rap_local_csr a, int64_t first_column, void *scales)
{
    RAP_FOR_EACH(queue, i, a.rows, match_sign(a, first_column, scales, i));
}

/* Where value k of the whole vector lies. With a constant width of 1 there is no division. */
RAP_FN rap_value *in_field(rap_field_vectors v, int64_t width, int64_t k)
{
    const int64_t first = label_at(v.first_labels, k / width);
    return first >= 0
               ? (rap_value *)v.first + first * width + k % width
               : (rap_value *)v.second + label_at(v.second_labels, k / width) * width + k % width;
}

static void split_fields(rap_queue *queue, rap_field_vectors v)
{
    const rap_value *whole = (const rap_value *)v.whole;
    if (v.width == 1)
        RAP_FOR_EACH(queue, k, v.rows, *in_field(v, 1, k) = whole[k]);
    else
        RAP_FOR_EACH(queue, k, v.rows * v.width, *in_field(v, v.width, k) = whole[k]);
}

static void join_fields(rap_queue *queue, rap_field_vectors v)
{
    rap_value *whole = (rap_value *)v.whole;
    if (v.width == 1)
        RAP_FOR_EACH(queue, k, v.rows, whole[k] = *in_field(v, 1, k));
    else
        RAP_FOR_EACH(queue, k, v.rows * v.width, whole[k] = *in_field(v, v.width, k));
}

RAP_KERNEL_TABLE(rap_schur_value_kernels) = {
    .classify_rows = classify_rows,
    .invert_first = invert_first,
    .invert_second = invert_second,
    .scale_second = scale_second,
    .survey = survey,
    .survey_numbering = survey_numbering,
    .number_evenly = number_evenly,
    .join_rows = join_rows,
    .number_runs = number_runs,
    .spread_components = spread_components,
    .make_translations = make_translations,
    .copy_first_diagonal = copy_first_diagonal,
    .eliminate_first = eliminate_first,
    .split_fields = split_fields,
    .join_fields = join_fields,
    .match_signs = match_signs,
};
