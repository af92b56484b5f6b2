/* The CSR text format. */
#include "io/suite.h"
#include "support/random.h"

#define MATRIX "any % title\n2 1 3 4\n2 0 1 1\n0 2 2 4"

typedef struct loaded {
    rap_status status;
    rap_matrix *matrix;
    rap_vector *vector;
} loaded;

static loaded load(rap_context *ctx, const char *path, test_type type, int64_t cols)
{
    rap_file_options options = file_options(type);
    options.cols = cols;
    rap_file *file = NULL;
    loaded result = {0};
    ASSERT_OK(ctx, rap_file_open(ctx, path, RAP_FORMAT_AUTO, &file));
    result.status = rap_file_read_matrix(file, &options, &result.matrix, &result.vector);
    rap_file_destroy(file);
    keep_matrix(result.matrix);
    keep_dense(result.vector);
    return result;
}

START_TEST(rows_come_sorted_and_summed)
{
    const loaded read = load(new_context(), scratch_file("a.csr", MATRIX), type_at(_i), 0);
    const number expected[] = {1, 0, 2, 0, 0, 0, 0, 7, 0};
    assert_entries(read_matrix(read.matrix), 3, 3, expected);
    ck_assert_ptr_null(read.vector);
}

START_TEST(the_caller_then_the_vector_gives_the_columns)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("a.csr.gz", MATRIX "\r\n5 6 7 8D0\r\n\r\n");
    const number vector[] = {5, 6, 7, 8};
    const loaded read = load(ctx, path, DOUBLE_32, 0);
    ck_assert_int_eq(csr_of(read.matrix).cols, 4);
    assert_same_bits(read_dense(read.vector), vector, 4);
    assert_same_bits(read_dense(must_read_dense(ctx, path, RAP_VALUE_DOUBLE)), vector, 4);
    ck_assert_int_eq(csr_of(load(ctx, path, DOUBLE_32, 9).matrix).cols, 9);
    ASSERT_STATUS(ctx, load(ctx, path, DOUBLE_32, 2).status, RAP_ERROR_FORMAT,
                  "line 3: the column index 2 (counting from 0) is outside the 2 columns");
    ASSERT_STATUS(ctx, load(ctx, path, DOUBLE_32, -2).status, RAP_ERROR_INVALID_SIZE, "cols");
}

START_TEST(a_matrix_may_be_empty)
{
    const rap_csr a =
        csr_of(must_read(new_context(), scratch_file("a.csr", "\n\n\n0 0 0\n"), DOUBLE_32));
    ck_assert(a.rows == 2 && a.cols == 0 && a.nnz == 0);
}

static const struct {
    const char *text, *message;
} refusals[] = {
    {"t\n", "line 1: the file ends before the line of values"},
    {"t\n1 2\n0 1\n", "line 3: the file ends before the line of row offsets"},
    {"t\n1 x\n0 1\n0 2\n", "line 2: the value 'x' is not a number"},
    {"t\n1 2\n0\n0 2\n", "line 3: there are 1 column indices for 2 values"},
    {"t\n1 2\n0 -1\n0 2\n", "line 3: the column index -1 is outside"},
    {"t\n1 2\n0 1\n\n0 2\n", "line 4: the row offsets are missing"},
    {"t\n1 2\n0 1\n1 3\n", "line 4: the first row offset is 1"},
    {"t\n1 2\n0 1\n0 2 1 2\n", "line 4: the row offsets fall from 2 to 1"},
    {"t\n1 2\n0 1\n0 1\n", "line 4: the last row offset is 1, but there are 2 values"},
    {"t\n1 2\n0 1\n0 2\n1\n", "outside the 1 columns that the vector's length gives"},
    {"t\n1 2\n0 1\n0 2\n1 1\n1 1\n", "line 6: '1' follows the line of the vector"},
};

START_TEST(a_bad_file_is_refused_with_line_and_cause)
{
    rap_context *ctx = new_context();
    const loaded read = load(ctx, scratch_file("bad.csr", refusals[_i].text), DOUBLE_32, 0);
    ASSERT_STATUS(ctx, read.status, RAP_ERROR_FORMAT, refusals[_i].message);
    assert_contains(rap_context_message(ctx), "read as CSR text");
    ck_assert(!read.matrix && !read.vector);
}

START_TEST(a_wide_index_needs_the_wide_type)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("a.csr", "t\n1\n4294967296\n0 1\n");
    const loaded read = load(ctx, path, type_at(_i), 0);
    if (type_at(_i).index == RAP_INDEX_64)
        ck_assert_int_eq(read_matrix(read.matrix).columns[0], INT64_C(1) << 32);
    else
        ASSERT_STATUS(ctx, read.status, RAP_ERROR_OVERFLOW, "RAP_INDEX_64");
}

START_TEST(long_lines_read_back_to_the_same_bits)
{
    enum { ROWS = 2000, COLS = 5000, LONGEST = 20 };
    rap_context *ctx = new_context();
    const test_type type = type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    const host_matrix a = random_matrix(&random, ROWS, COLS, LONGEST, ROWS_SORTED);
    const number *x = random_numbers(&random, COLS);
    const char *path = scratch_path("a.csr");
    const rap_status status =
        rap_matrix_write_csr_text(new_matrix(ctx, a, (matrix_form){type, WRAP_HOST, 1}),
                                  new_vector(ctx, type.value, COLS, x, WRAP_HOST), path);
    if (is_complex(type.value)) {
        ASSERT_STATUS(ctx, status, RAP_ERROR_UNSUPPORTED, "complex");
        return;
    }
    ASSERT_OK(ctx, status);
    const loaded read = load(ctx, path, type, 0);
    assert_identical(read_matrix(read.matrix), a);
    assert_same_bits(read_dense(read.vector), x, COLS);
}

START_TEST(a_named_format_overrides_the_file)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("a.mtx", COORDINATE "5\n0\n0 1\n");
    rap_file *file = NULL;
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, rap_file_open(ctx, path, RAP_FORMAT_CSR_TEXT, &file));
    ASSERT_OK(ctx, rap_file_read_matrix(file, NULL, &matrix, NULL));
    rap_file_destroy(file);
    assert_entries(read_matrix(keep_matrix(matrix)), 1, 1, (number[]){5});
    ASSERT_STATUS(
        ctx, rap_file_open(ctx, scratch_file("a.csr", MATRIX), RAP_FORMAT_MATRIX_MARKET, &file),
        RAP_ERROR_FORMAT, "the banner is missing");
}

void add_csr_text_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "csr_text");
    tcase_add_loop_test(tests, rows_come_sorted_and_summed, 0, type_count());
    tcase_add_test(tests, the_caller_then_the_vector_gives_the_columns);
    tcase_add_test(tests, a_matrix_may_be_empty);
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_line_and_cause, 0, COUNT(refusals));
    tcase_add_loop_test(tests, a_wide_index_needs_the_wide_type, 0, type_count());
    tcase_add_loop_test(tests, long_lines_read_back_to_the_same_bits, 0, type_count());
    tcase_add_test(tests, a_named_format_overrides_the_file);
}
