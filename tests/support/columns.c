#include "support/columns.h"

#include "support/reference.h"

#include <math.h>

rap_dense *dense_for(const hierarchy *h, columns given)
{
    const int64_t rows = h->a.rows;
    const int64_t line = given.layout == RAP_LAYOUT_ROW_MAJOR ? given.count : rows;
    const rap_array array = {.rows = rows,
                             .cols = given.count,
                             .leading_dimension = line + 1,
                             .value_type = h->form.type.value,
                             .layout = given.layout};
    number *laid_out = new_array(array_extent(array), sizeof *laid_out);
    for (int64_t k = 0; k < rows * given.count; k++)
        laid_out[array_index(array, k % rows, k / rows)] = given.values ? given.values[k] : NAN;
    return new_dense(h->ctx, array, laid_out, h->form.place);
}

number *read_columns(const rap_dense *dense)
{
    const rap_array array = array_of(dense);
    const number *laid_out = read_dense(dense);
    number *values = new_array(array.rows * array.cols, sizeof *values);
    for (int64_t k = 0; k < array.rows * array.cols; k++)
        values[k] = laid_out[array_index(array, k % array.rows, k / array.rows)];
    return values;
}

static rap_dense *output_for(const hierarchy *h, columns input, const number *values)
{
    return dense_for(h, (columns){input.count, values, (rap_layout)!input.layout});
}

number *apply_to_columns(const hierarchy *h, rap_op op, columns r)
{
    rap_dense *z = output_for(h, r, NULL);
    ASSERT_OK(h->ctx, rap_amg_apply_many(h->amg, op, dense_for(h, r), z));
    return read_columns(z);
}

solutions solve_columns(const hierarchy *h, columns b, const number *guess,
                        rap_solve_options options)
{
    rap_solve_report *reports = new_array(b.count + 1, sizeof *reports);
    rap_dense *x = output_for(h, b, guess);
    reports->struct_size = sizeof *reports;
    options.struct_size = sizeof options;
    options.use_initial_guess = guess != NULL;
    const rap_status status = rap_amg_solve_many(h->amg, dense_for(h, b), x, &options, reports);
    return (solutions){status, reports, read_columns(x)};
}

void assert_all_solved(const hierarchy *h, host_matrix a, columns b, solutions s, double tolerance)
{
    ASSERT_OK(h->ctx, s.status);
    for (int column = 0; column < b.count; column++) {
        const int64_t first = column * a.rows;
        ck_assert_int_eq(s.reports[column].stop, RAP_STOP_CONVERGED);
        ck_assert_double_le(reference_residual(a, s.x + first, b.values + first), tolerance);
    }
}
