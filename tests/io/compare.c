/* rap_matrix_compare */
#include "io/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

static rap_compare_report compare(rap_context *ctx, const rap_matrix *a, const rap_matrix *b,
                                  double absolute, double relative)
{
    const rap_compare_options options = {sizeof options, absolute, relative};
    rap_compare_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_matrix_compare(a, b, &options, &report));
    return report;
}

static rap_matrix *one_value(rap_context *ctx, double value)
{
    host_matrix a = identity_matrix(1);
    a.values[0] = value;
    return new_plain_matrix(ctx, a);
}

static const struct {
    double a, b, absolute, relative;
    bool agree;
} pairs[] = {
    {0, 0.9e-9, 0, 0, true},          {0, 1.1e-9, 0, 0, false},
    {1e12, 1e12 + 900, 0, 0, true},   {1e12, 1e12 + 1100, 0, 0, false},
    {0, 1e-300, RAP_NONE, 0, false},  {1e12, 1e12 + 1, 0, RAP_NONE, false},
    {1, 1.4, 0.3, 0.1, true},         {0.0, -0.0, RAP_NONE, RAP_NONE, true},
    {INFINITY, INFINITY, 0, 0, true}, {INFINITY, 1e308, 0, 0, false},
    {NAN, NAN, 0, 0, false},
};

START_TEST(the_tolerance_is_absolute_plus_relative)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = one_value(ctx, pairs[_i].a);
    const rap_matrix *b = one_value(ctx, pairs[_i].b);
    ck_assert_int_eq(compare(ctx, a, b, pairs[_i].absolute, pairs[_i].relative).differences,
                     !pairs[_i].agree);
    ck_assert_int_eq(compare(ctx, b, a, pairs[_i].absolute, pairs[_i].relative).differences,
                     !pairs[_i].agree);
}

START_TEST(order_duplicates_base_and_type_do_not_matter)
{
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i};
    const host_matrix a = random_matrix(&random, 30, 12, 20, ROWS_REPEATING);
    const host_matrix tidy = reference_product(RAP_VALUE_DOUBLE, a, identity_matrix(a.cols));
    const rap_matrix *untidy = new_matrix(ctx, a, (matrix_form){type_at(_i), WRAP_HOST, 1});
    const rap_compare_report report =
        compare(ctx, untidy, new_plain_matrix(ctx, tidy), RAP_NONE, RAP_NONE);
    ck_assert(report.differences == 0 && report.row == -1 && report.col == -1);
    ck_assert_str_eq(report.description, "");
    assert_identical(read_matrix(untidy), a);
}

START_TEST(a_missing_entry_is_zero_and_the_first_difference_is_named)
{
    rap_context *ctx = new_context();
    const char *a = scratch_file("a.mtx", COORDINATE "3 3 3\n1 1 0\n2 3 2.5\n3 1 1\n");
    const char *b = scratch_file("b.mtx", COORDINATE "3 3 3\n2 1 0\n3 1 1\n3 2 4\n");
    const rap_compare_report report =
        compare(ctx, must_read(ctx, a, DOUBLE_32), must_read(ctx, b, DOUBLE_32), 0, 0);
    ck_assert_int_eq(report.differences, 2);
    ck_assert(report.row == 1 && report.col == 2 && report.a[0] == 2.5 && report.b[0] == 0);
    ck_assert_str_eq(report.description, "row 1, column 2 (counting from 0): 2.5 against 0");
}

START_TEST(imaginary_parts_count)
{
    rap_context *ctx = new_context();
    test_type type;
    if (!find_complex_type(&type))
        return;
    const host_matrix a = scaled_matrix(identity_matrix(1), make_number(1, 2));
    const rap_matrix *z = new_matrix(ctx, a, (matrix_form){.type = type});
    assert_contains(compare(ctx, z, one_value(ctx, 1), 0, 0).description, "(1, 2) against 1");
}

START_TEST(bad_arguments_are_refused)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = one_value(ctx, 1);
    rap_compare_report report = {.struct_size = sizeof report};
    const rap_compare_options negative = {sizeof negative, 0, -0.5};
    ASSERT_STATUS(ctx, rap_matrix_compare(a, NULL, NULL, &report), RAP_ERROR_NULL_HANDLE, "b");
    ASSERT_STATUS(ctx, rap_matrix_compare(a, a, NULL, NULL), RAP_ERROR_NULL_POINTER, "report");
    ASSERT_STATUS(ctx, rap_matrix_compare(a, a, &negative, &report), RAP_ERROR_INVALID_ARGUMENT,
                  "relative_tolerance");
    ASSERT_STATUS(ctx,
                  rap_matrix_compare(a, new_plain_matrix(ctx, empty_matrix(1, 2)), NULL, &report),
                  RAP_ERROR_SHAPE_MISMATCH, "1 x 2");
}

void add_compare_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "compare");
    tcase_add_loop_test(tests, the_tolerance_is_absolute_plus_relative, 0, COUNT(pairs));
    tcase_add_loop_test(tests, order_duplicates_base_and_type_do_not_matter, 0, type_count());
    tcase_add_test(tests, a_missing_entry_is_zero_and_the_first_difference_is_named);
    tcase_add_test(tests, imaginary_parts_count);
    tcase_add_test(tests, bad_arguments_are_refused);
}
