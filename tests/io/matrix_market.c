/* Reading Matrix Market. */
#include "io/suite.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix "

static host_matrix parse(rap_context *ctx, const char *text, test_type type)
{
    return read_matrix(must_read(ctx, scratch_file("a.mtx", text), type));
}

static const char *const spellings[] = {
    COORDINATE "2 2 3\n1 1 1.5\n2 1 -250\n2 2 3\n",
    COORDINATE "2 2 3\n2 2 3\n1 1 1.5\n2 1 -250",
    "\xEF\xBB\xBF" COORDINATE "2\t2\t3\n1\t1\t1.5\n\t2\t1\t-250\t\n2 2 3\n",
    COORDINATE "2 2 3\n1 1 0.15D+01\n2 1 -2.5d2\n+2 02 +3.\n",
    COORDINATE "2 2 4\n1 1 1\n2 1 -250\n2 2 3\n1 1 .5\n",
    "\n %%MATRIXMARKET Matrix COORDINATE Real GENERAL\r\n%\r\n\r\n2 2 3\r\n1 1 1.5 % one\r\n"
    "% two\r\n2 1 -250\r\n2 2 3\r\n\r\n",
    BANNER "coordinate real general\r2 2 3\r1 1 1.5\r2 1 -250\r2 2 3\r",
    ARRAY "2 2\n1.5\n-250\n0\n3\n",
};

START_TEST(spellings_give_the_same_matrix)
{
    rap_context *ctx = new_context();
    const number expected[] = {1.5, 0, -250, 3};
    const char *const names[] = {"a.mtx", "a.mtx.gz", "a.txt"};
    for (int i = 0; i < COUNT(names); i++)
        assert_entries(
            read_matrix(must_read(ctx, scratch_file(names[i], spellings[_i]), DOUBLE_32)), 2, 2,
            expected);
    const number by_column[] = {1.5, -250, 0, 3};
    assert_same_bits(read_dense(must_read_dense(ctx, scratch_path("a.mtx"), RAP_VALUE_DOUBLE)),
                     by_column, COUNT(by_column));
}

static const struct {
    const char *text;
    number expected[4];
} forms[] = {
    {BANNER "coordinate integer symmetric\n2 2 2\n1 1 7\n2 1 3\n", {7, 3, 3, 0}},
    {BANNER "coordinate real symmetric\n2 2 2\n1 1 7\n1 2 3\n", {7, 3, 3, 0}},
    {BANNER "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", {0, -3, 3, 0}},
    {BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", {0, 1, 1, 1}},
    {BANNER "array real symmetric\n2 2\n1\n2\n3\n", {1, 2, 2, 3}},
    {BANNER "array integer skew-symmetric\n2 2\n5\n", {0, -5, 5, 0}},
    {BANNER "coordinate complex general\n2 2 1\n1 2 1 2\n", {0, 1 + 2 * I, 0, 0}},
    {BANNER "coordinate complex symmetric\n2 2 1\n2 1 1 2\n", {0, 1 + 2 * I, 1 + 2 * I, 0}},
    {BANNER "coordinate complex skew-symmetric\n2 2 1\n2 1 1 2\n", {0, -1 - 2 * I, 1 + 2 * I, 0}},
    {BANNER "array complex hermitian\n2 2\n4 0\n1 2\n5 0\n", {4, 1 - 2 * I, 1 + 2 * I, 5}},
};

START_TEST(every_field_and_symmetry_in_every_type)
{
    rap_context *ctx = new_context();
    const test_type type = type_at(_i);
    const rap_file_options options = file_options(type);
    for (int i = 0; i < COUNT(forms); i++) {
        rap_matrix *matrix = NULL;
        if (is_complex(type.value) || !strstr(forms[i].text, "complex"))
            assert_entries(parse(ctx, forms[i].text, type), 2, 2, forms[i].expected);
        else
            ASSERT_STATUS(
                ctx, rap_matrix_read(ctx, scratch_file("z.mtx", forms[i].text), &options, &matrix),
                RAP_ERROR_TYPE_MISMATCH, "z.mtx is complex");
    }
}

START_TEST(zeros_and_cancellations_keep_their_place)
{
    const host_matrix a =
        parse(new_context(), COORDINATE "1 3 3\n1 3 2\n1 1 0\n1 3 -2\n", DOUBLE_32);
    const number zeros[3] = {0};
    assert_entries(a, 1, 3, zeros);
    ck_assert_int_eq(a.nnz, 2);
}

START_TEST(duplicates_are_summed_in_the_order_of_the_file)
{
    enum { ROWS = 3, COLS = 500, ENTRIES = 20000 };
    generator random = {7, RAP_VALUE_DOUBLE, true};
    number *expected = new_array(ROWS * COLS, sizeof *expected);
    FILE *file = fopen(scratch_path("a.mtx"), "w");
    (void)fprintf(file, "%s%d %d %d\n", COORDINATE, ROWS, COLS, ENTRIES);
    for (int i = 0; i < ENTRIES; i++) {
        const int at = (int)random_below(&random, ROWS * COLS);
        const number value = random_number(&random);
        expected[at] += value;
        (void)fprintf(file, "%d %d %.17g\n", at / COLS + 1, at % COLS + 1, creal(value));
    }
    ck_assert_int_eq(fclose(file), 0);
    assert_entries(read_matrix(must_read(new_context(), scratch_path("a.mtx"), DOUBLE_32)), ROWS,
                   COLS, expected);
}

static const struct {
    const char *text;
    rap_status status;
    const char *message;
} refusals[] = {
    {"", RAP_ERROR_FORMAT, "line 1: the file is empty"},
    {"2 2 1\n1 1 1\n", RAP_ERROR_FORMAT, "line 1: the banner is missing"},
    {BANNER "coordinate real\n", RAP_ERROR_FORMAT, "line 1: the banner's symmetry is missing"},
    {BANNER "array pattern general\n1 1\n", RAP_ERROR_FORMAT, "line 1: an array cannot"},
    {COORDINATE "% only\n", RAP_ERROR_FORMAT, "line 2: the file ends before its size line"},
    {COORDINATE "2 -2 0\n", RAP_ERROR_FORMAT, "line 2: the number of columns is negative"},
    {ARRAY "1 1 1\n1\n", RAP_ERROR_FORMAT, "line 2: an array's size line has the extra word"},
    {BANNER "array real symmetric\n2 3\n", RAP_ERROR_FORMAT, "must be square, not 2 x 3"},
    {COORDINATE "2 2 1\n0 1 1\n", RAP_ERROR_FORMAT, "line 3: the row index 0 is outside 1 to 2"},
    {COORDINATE "2 2 1\r\n\r\n1 3 1\r\n", RAP_ERROR_FORMAT,
     "line 4: the column index 3 is outside"},
    {COORDINATE "2 2 1\n1.5 1 1\n", RAP_ERROR_FORMAT, "line 3: the row index '1.5' is not a whole"},
    {"%%MatrixMarket\xC2\xA0matrix array real general\n", RAP_ERROR_FORMAT, "no-break space"},
    {COORDINATE "2 2 1\n1 1\n", RAP_ERROR_FORMAT, "line 3: the value is missing"},
    {COORDINATE "2 2 1\n1 1 1,5\n", RAP_ERROR_FORMAT,
     "'1,5' is not a number; numbers have a decimal"},
    {COORDINATE "2 2 1\n1 1 1.5D\n", RAP_ERROR_FORMAT, "line 3: the value '1.5D' is not a number"},
    {COORDINATE "2 2 1\n1 1 1 2\n", RAP_ERROR_FORMAT, "line 3: the entry has the extra word '2'"},
    {COORDINATE "2 2 2\n1 1 1\n", RAP_ERROR_FORMAT, "line 3: the file ends after 1 of its 2"},
    {COORDINATE "2 2 1\n1 1 1\n2 2 1\n", RAP_ERROR_FORMAT, "line 4: there are more entries"},
    {BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", RAP_ERROR_FORMAT,
     "line 4: this entry and that of line 3 are on opposite sides"},
    {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", RAP_ERROR_FORMAT,
     "line 3: the diagonal of a skew-symmetric matrix must be zero"},
    {COORDINATE "1 1 1\n1 1 1e999\n", RAP_ERROR_OVERFLOW, "too large for double precision"},
    {COORDINATE "9 9 2000000000\n1 1 1\n", RAP_ERROR_FORMAT,
     "line 2: 2000000000 entries are declared"},
    {ARRAY "40000 40000\n1\n", RAP_ERROR_FORMAT, "more than a file of this size can hold"},
    {ARRAY "4000000000 4000000000\n", RAP_ERROR_OVERFLOW, "more than 2^56 values"},
    {COORDINATE "99999999999999999999 1 0\n", RAP_ERROR_OVERFLOW, "too large for 64 bits"},
    {COORDINATE "1 3000000000 0\n", RAP_ERROR_OVERFLOW, "RAP_INDEX_64"},
    {COORDINATE "2000000000 2000000000 1\n1 1 1\n", RAP_ERROR_UNSUPPORTED, "2^27 rows without"},
};

/* Far more than reading any of these files needs, and far less than any of them claims. */
enum { SMALL_BYTES = 1 << 18 };

static void assert_refused(const char *path, rap_status status, const char *message)
{
    rap_context *ctx = new_context();
    const int64_t before = context_report(ctx).bytes;
    rap_matrix *matrix = (rap_matrix *)ctx;
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, &matrix), status, message);
    assert_contains(rap_context_message(ctx), path);
    ck_assert_ptr_null(matrix);
    ck_assert_int_lt(context_report(ctx).peak_bytes - before, SMALL_BYTES);
}

START_TEST(a_bad_file_is_refused_with_line_and_cause_in_little_memory)
{
    assert_refused(scratch_file("bad.mtx", refusals[_i].text), refusals[_i].status,
                   refusals[_i].message);
}

START_TEST(a_pipe_is_read_once_and_its_claims_cost_nothing)
{
    const char *const texts[] = {spellings[0], COORDINATE "9 9 50000000\n1 1 1\n"};
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_gt(write(ends[1], texts[_i], strlen(texts[_i])), 0);
    (void)close(ends[1]);
    const char *path = text_of("/dev/fd/%d", ends[0]);
    if (_i == 0)
        ck_assert_int_eq(csr_of(must_read(new_context(), path, DOUBLE_32)).nnz, 3);
    else
        assert_refused(path, RAP_ERROR_FORMAT, "ends after 1 of its 50000000 entries");
    (void)close(ends[0]);
}

START_TEST(what_is_not_a_text_file_is_refused)
{
    assert_refused(scratch_path("absent.mtx"), RAP_ERROR_FILE, "cannot open");
    assert_refused(scratch_path(""), RAP_ERROR_FILE, "cannot read");
    assert_refused(scratch_bytes("wide.mtx", "\xFF\xFE%\0%\0", 6), RAP_ERROR_FORMAT, "UTF-16");
    assert_refused(scratch_file("long.mtx", text_of("%s1 1 1\n1 1 %05000d\n", COORDINATE, 1)),
                   RAP_ERROR_FORMAT, "line 3: more than 2047 characters");
}

START_TEST(gzip_that_is_cut_anywhere_or_altered_is_refused)
{
    size_t count = 0;
    char *bytes = file_contents(scratch_file("whole.mtx.gz", spellings[0]), &count);
    for (size_t kept = 2; kept < count; kept++)
        assert_refused(scratch_bytes("cut.mtx.gz", bytes, kept), RAP_ERROR_FORMAT, "truncated");
    bytes[count - 5] ^= 1; /* in the checksum */
    assert_refused(scratch_bytes("altered.mtx.gz", bytes, count), RAP_ERROR_FORMAT, "corrupt");
}

START_TEST(single_precision_rounds_once_and_refuses_overflow)
{
    rap_context *ctx = new_context();
    /* Just above the midpoint of two floats, and as a double exactly on it. */
    const char *path = scratch_file("a.mtx", ARRAY "1 1\n1.00000005960464477539062500000001\n");
    const number next_float = 1 + 0x1p-23;
    assert_same_bits(read_dense(must_read_dense(ctx, path, RAP_VALUE_FLOAT)), &next_float, 1);

    const rap_file_options options = file_options((test_type){.value = RAP_VALUE_FLOAT});
    rap_dense *dense = NULL;
    ASSERT_STATUS(ctx,
                  rap_dense_read(ctx, scratch_file("b.mtx", ARRAY "1 1\n4e38\n"), &options, &dense),
                  RAP_ERROR_OVERFLOW, "line 3: the value '4e38' is too large for single precision");
}

START_TEST(a_real_sparse_file_serves_as_a_complex_vector)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("b.mtx", COORDINATE "3 1 2\n3 1 2\n3 1 5\n");
    const number expected[] = {0, 0, 7};
    assert_same_bits(read_dense(must_read_dense(ctx, path, RAP_VALUE_COMPLEX_FLOAT)), expected, 3);

    rap_dense *dense = NULL;
    path = scratch_file("huge.mtx", COORDINATE "1000000 1000000 1\n1 1 1\n");
    ASSERT_STATUS(ctx, rap_dense_read(ctx, path, NULL, &dense), RAP_ERROR_UNSUPPORTED,
                  "2^27 values without an entry");
}

START_TEST(an_open_file_tells_its_field_and_is_read_once)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("z", BANNER "array complex general\n1 1\n1 2\n");
    rap_file *file = NULL;
    rap_file_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_file_open(ctx, path, RAP_FORMAT_AUTO, &file));
    ASSERT_OK(ctx, rap_file_get_report(file, &report));
    ck_assert(report.is_complex && report.format == RAP_FORMAT_MATRIX_MARKET);

    const rap_file_options options = file_options((test_type){.value = RAP_VALUE_COMPLEX_DOUBLE});
    rap_dense *dense = NULL;
    ASSERT_STATUS(ctx, rap_file_read_dense(file, NULL, &dense), RAP_ERROR_TYPE_MISMATCH, "complex");
    ASSERT_OK(ctx, rap_file_read_dense(file, &options, &dense));
    ck_assert(read_dense(keep_dense(dense))[0] == make_number(1, 2));
    ASSERT_STATUS(ctx, rap_file_read_dense(file, &options, &dense), RAP_ERROR_STAGE_ORDER,
                  "read already");
    rap_file_destroy(file);
}

void add_matrix_market_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "matrix_market");
    tcase_add_loop_test(tests, spellings_give_the_same_matrix, 0, COUNT(spellings));
    tcase_add_loop_test(tests, every_field_and_symmetry_in_every_type, 0, type_count());
    tcase_add_test(tests, zeros_and_cancellations_keep_their_place);
    tcase_add_test(tests, duplicates_are_summed_in_the_order_of_the_file);
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_line_and_cause_in_little_memory, 0,
                        COUNT(refusals));
    tcase_add_loop_test(tests, a_pipe_is_read_once_and_its_claims_cost_nothing, 0, 2);
    tcase_add_test(tests, what_is_not_a_text_file_is_refused);
    tcase_add_test(tests, gzip_that_is_cut_anywhere_or_altered_is_refused);
    tcase_add_test(tests, single_precision_rounds_once_and_refuses_overflow);
    tcase_add_test(tests, a_real_sparse_file_serves_as_a_complex_vector);
    tcase_add_test(tests, an_open_file_tells_its_field_and_is_read_once);
}
