/* The weights of classical interpolation. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

#include <math.h>

static host_matrix first_p(host_matrix a, int entries)
{
    const rap_amg_options options = {.max_levels = 2, .interpolation_entries = entries};
    return read_matrix(level_report(new_plain_hierarchy(a, options).amg, 0).p);
}

START_TEST(truncation_limits_rows_of_p_and_keeps_the_constant)
{
    static const int asked[] = {2, 0, RAP_NONE};
    const host_matrix a = generated("poisson27:%d", test_size(10, 7));
    const host_matrix p = first_p(a, asked[_i]);
    if (asked[_i] == RAP_NONE)
        ck_assert_int_gt(longest_row(p), 4);
    else
        ck_assert_int_eq(longest_row(p), asked[_i] ? asked[_i] : 4);
    const number *row_sums = reference_spmv(a, ones(a.cols));
    const number *interpolated = reference_spmv(p, ones(p.cols));
    for (int64_t i = 0; i < a.rows; i++)
        if (row_sums[i] == 0)
            assert_values_near(&interpolated[i], ones(1), 1, 1e-13);
}

/* Sizes are compared in single precision. */
static void assert_keeps_largest(host_matrix full, host_matrix p, int64_t i, int64_t limit)
{
    const int64_t length = full.offsets[i + 1] - full.offsets[i];
    double least_kept = INFINITY;
    double largest_dropped = 0;
    int64_t next = p.offsets[i];
    for (int64_t k = full.offsets[i]; k < full.offsets[i + 1]; k++) {
        const double size = (double)cabsl(full.values[k]);
        if (next < p.offsets[i + 1] && p.columns[next] == full.columns[k]) {
            least_kept = fmin(least_kept, size);
            next++;
        } else {
            largest_dropped = fmax(largest_dropped, size);
        }
    }
    ck_assert_int_eq(next, p.offsets[i + 1]);
    ck_assert_int_eq(next - p.offsets[i], length < limit ? length : limit);
    ck_assert_double_le(largest_dropped, least_kept * (1 + 1e-6));
}

START_TEST(truncation_keeps_the_largest_weights)
{
    static const int limits[] = {1, 3, 4, 5, 8, 9};
    const host_matrix a = generated("mesh:%d", test_size(12, 6));
    const host_matrix full = first_p(a, RAP_NONE);
    ck_assert_int_gt(longest_row(full), 9);
    for (int n = 0; n < COUNT(limits); n++) {
        const host_matrix p = first_p(a, limits[n]);
        for (int64_t i = 0; i < a.rows; i++)
            assert_keeps_largest(full, p, i, limits[n]);
    }
}

/* Other rows still refer to these, yet beside such a diagonal A passes for symmetric. */
static host_matrix with_penalised_rows(host_matrix a)
{
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i += 17)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] = a.columns[k] == i ? 1e30 : 0;
    return a;
}

/* The weights do not depend on a row's scale, but a symmetric matrix takes a short cut to them. */
START_TEST(scaling_rows_out_of_symmetry_keeps_the_weights)
{
    const host_matrix mesh = generated("mesh:%d", test_size(12, 6));
    const host_matrix a = _i ? with_penalised_rows(mesh) : mesh;
    const host_matrix scaled = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i += 3)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            scaled.values[k] *= -4;
    assert_matrix_near(first_p(a, RAP_NONE), first_p(scaled, RAP_NONE), 1e-13);
}

void add_interpolation_tests(TCase *tests)
{
    tcase_add_loop_test(tests, truncation_limits_rows_of_p_and_keeps_the_constant, 0, 3);
    tcase_add_test(tests, truncation_keeps_the_largest_weights);
    tcase_add_loop_test(tests, scaling_rows_out_of_symmetry_keeps_the_weights, 0, 2);
}
