/* A plain list of numbers as a vector. */
#include "io/suite.h"

#include <stdio.h>
#include <unistd.h>

static void assert_vector(const char *path, rap_value_type type, const number *expected,
                          int64_t length)
{
    const rap_dense *vector = must_read_dense(new_context(), path, type);
    ck_assert_int_eq(array_of(vector).rows, length);
    ck_assert_int_eq(array_of(vector).cols, 1);
    assert_same_bits(read_dense(vector), expected, length);
}

static const char *const spellings[] = {
    "1.5\n-2\n3\n0\n5\n",
    "1.500000000000000000e+00\n-2.000000000000000000e+00\n3e0\n0.000000000000000000e+00\n5",
    "# a header of savetxt\n1.5\n-2\n3\n0\n5\n# and its footer\n",
    "% one\n%two\n\n 1.5 % three\n\n\t-2\t\n3 # four\n0\n5\n\n",
    "\xEF\xBB\xBF  0.15D+01\r\n -.2D+01\r\n3.\r\n0\r\n+5\r\n",
    "1.5\r-2\r3\r0\r5\r",
    "1.5 -2 3\t0 5",
    "1.5 -2 3 0 5 # a row\n\n",
};

START_TEST(spellings_give_the_same_vector)
{
    const number expected[] = {1.5, -2, 3, 0, 5};
    const char *const names[] = {"b", "b.txt.gz", "b.mtx", "b.csr"};
    for (int i = 0; i < COUNT(names); i++)
        assert_vector(scratch_file(names[i], spellings[_i]), (rap_value_type)i, expected, 5);
}

START_TEST(blank_lines_before_a_zero_do_not_make_csr_text)
{
    const number expected[] = {0, 1, 2};
    assert_vector(scratch_file("b", "# b\n\n\n0\n1\n2\n"), RAP_VALUE_DOUBLE, expected, 3);
}

START_TEST(a_list_has_any_length_and_may_come_through_a_pipe)
{
    const int lengths[] = {1, 2, 3, 4, 5, 30000};
    const int length = lengths[_i / 2];
    number *expected = new_array(length, sizeof *expected);
    FILE *file = fopen(scratch_path("b"), "w");
    for (int i = 0; i < length; i++) {
        expected[i] = i;
        (void)fprintf(file, "%d%c", i, _i % 2 ? ' ' : '\n');
    }
    ck_assert_int_eq(fclose(file), 0);
    assert_vector(scratch_path("b"), RAP_VALUE_DOUBLE, expected, length);

    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], "0\n", 2), 2);
    (void)close(ends[1]);
    assert_vector(text_of("/dev/fd/%d", ends[0]), RAP_VALUE_DOUBLE, expected, 1);
    (void)close(ends[0]);
}

/* The first line of CSR text may be anything, and its other lines may be short. */
START_TEST(csr_text_is_never_taken_for_a_list)
{
    const char *const titles[] = {"", "1", "1 2 3", "# title", "% title", "title", "Mat Object:"};
    const char *const bodies[] = {"5\n0\n0 1\n7\n", "\n\n0 0\n7\n", "\n\n0\n7\n",
                                  "5 5\n0 0\n0 1 2\n7\n"};
    const number seven = 7;
    for (int t = 0; t < COUNT(titles); t++)
        assert_vector(scratch_file("a", text_of("%s\n%s", titles[t], bodies[_i])), RAP_VALUE_DOUBLE,
                      &seven, 1);
}

static const char *const refusals[][2] = {
    {"b\n1\n2\n", "line 1: the value 'b' is not a number"},
    {"1\n2,5\n", "line 2: the value '2,5' is not a number; numbers have a decimal point"},
    {"1,2,3\n", "line 1: the value '1,2,3' is not a number"},
    {"1\n2\n3\n4\n5 6\n", "line 5: a plain list has one number a line, but this one has 6 on 5"},
    {"1.5 2.5\n3.5 4.5\n", "several columns need a Matrix Market array"},
    {"4 1\n1\n2\n3\n4\n", "a plain list has one number a line"},
    {"# the title of CSR text that is cut short\n1 2 3\n", "before the line of column indices"},
    {"# nothing\n", "line 1: the file ends"},
};

START_TEST(anything_else_is_refused_with_line_and_cause)
{
    rap_context *ctx = new_context();
    rap_dense *dense = NULL;
    ASSERT_STATUS(ctx, rap_dense_read(ctx, scratch_file("b", refusals[_i][0]), NULL, &dense),
                  RAP_ERROR_FORMAT, refusals[_i][1]);
    ck_assert_ptr_null(dense);
}

START_TEST(a_list_is_no_matrix_and_no_named_format)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file(_i ? "b.mtx" : "b", spellings[0]);
    rap_matrix *matrix = NULL;
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, &matrix), RAP_ERROR_FORMAT,
                  "looks like a plain list of numbers");
    rap_file *file = NULL;
    ASSERT_STATUS(ctx, rap_file_open(ctx, path, RAP_FORMAT_MATRIX_MARKET, &file), RAP_ERROR_FORMAT,
                  "the banner is missing");
}

void add_list_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "lists");
    tcase_add_loop_test(tests, spellings_give_the_same_vector, 0, COUNT(spellings));
    tcase_add_test(tests, blank_lines_before_a_zero_do_not_make_csr_text);
    tcase_add_loop_test(tests, a_list_has_any_length_and_may_come_through_a_pipe, 0, 12);
    tcase_add_loop_test(tests, csr_text_is_never_taken_for_a_list, 0, 4);
    tcase_add_loop_test(tests, anything_else_is_refused_with_line_and_cause, 0, COUNT(refusals));
    tcase_add_loop_test(tests, a_list_is_no_matrix_and_no_named_format, 0, 2);
}
