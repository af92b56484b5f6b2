#include "support/host_matrix.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

host_matrix start_matrix(int64_t most_rows, int64_t cols, int64_t most_entries)
{
    host_matrix a = {.cols = cols};
    a.offsets = new_array(most_rows + 1, sizeof *a.offsets);
    a.columns = new_array(most_entries, sizeof *a.columns);
    a.values = new_array(most_entries, sizeof *a.values);
    return a;
}

void add_entry(host_matrix *a, int64_t column, number value)
{
    a->columns[a->nnz] = column;
    a->values[a->nnz++] = value;
}

void end_row(host_matrix *a)
{
    a->offsets[++a->rows] = a->nnz;
}

host_matrix empty_matrix(int64_t rows, int64_t cols)
{
    host_matrix a = start_matrix(rows, cols, 0);
    a.rows = rows;
    return a;
}

host_matrix identity_matrix(int64_t rows)
{
    host_matrix a = start_matrix(rows, rows, rows);
    for (int64_t i = 0; i < rows; i++) {
        add_entry(&a, i, 1);
        end_row(&a);
    }
    return a;
}

int64_t longest_row(host_matrix a)
{
    int64_t longest = 0;
    for (int64_t row = 0; row < a.rows; row++)
        if (a.offsets[row + 1] - a.offsets[row] > longest)
            longest = a.offsets[row + 1] - a.offsets[row];
    return longest;
}

host_matrix scaled_matrix(host_matrix a, number factor)
{
    number *values = new_array(a.nnz, sizeof *values);
    for (int64_t k = 0; k < a.nnz; k++)
        values[k] = factor * a.values[k];
    a.values = values;
    return a;
}

host_matrix with_moved_entry(host_matrix a, int64_t entry)
{
    a.columns = unpack_indices(a.columns, a.nnz, sizeof *a.columns, 0);
    a.columns[entry] = (a.columns[entry] + 1) % a.cols;
    return a;
}

static bool is_nan(number value)
{
    return isnan(creal(value)) || isnan(cimag(value));
}

static void report_difference(const number *found, const number *expected, int64_t i)
{
    ck_abort_msg("value %" PRId64 " is %.17g%+.17gi, not %.17g%+.17gi", i, creal(found[i]),
                 cimag(found[i]), creal(expected[i]), cimag(expected[i]));
}

void assert_values_near(const number *found, const number *expected, int64_t count,
                        double tolerance)
{
    double allowed = 0;
    for (int64_t i = 0; tolerance > 0 && i < count; i++)
        allowed = fmax(allowed, tolerance * cabs(expected[i]));
    for (int64_t i = 0; i < count; i++) {
        const bool same = found[i] == expected[i] || (is_nan(found[i]) && is_nan(expected[i]));
        if (!same && !(cabs(found[i] - expected[i]) <= allowed))
            report_difference(found, expected, i);
    }
}

void assert_same_bits(const number *found, const number *expected, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (memcmp((const char *)&found[i], (const char *)&expected[i], sizeof *found) != 0)
            report_difference(found, expected, i);
}

static void assert_same_indices(const char *name, const int64_t *found, const int64_t *expected,
                                int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (found[i] != expected[i])
            ck_abort_msg("%s %" PRId64 " is %" PRId64 ", not %" PRId64, name, i, found[i],
                         expected[i]);
}

void assert_same_pattern(host_matrix found, host_matrix expected)
{
    ck_assert_int_eq(found.rows, expected.rows);
    ck_assert_int_eq(found.cols, expected.cols);
    assert_same_indices("offset", found.offsets, expected.offsets, expected.rows + 1);
    ck_assert_int_eq(found.nnz, expected.nnz);
    assert_same_indices("column", found.columns, expected.columns, expected.nnz);
}

void assert_matrix_near(host_matrix found, host_matrix expected, double tolerance)
{
    assert_same_pattern(found, expected);
    assert_values_near(found.values, expected.values, expected.nnz, tolerance);
}
