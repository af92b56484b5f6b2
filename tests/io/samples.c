/* Other readers' test files, and real matrices, against the tables that come with them. */
#include "io/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 16 };

/* Columns of the two tables. */
enum { NAME = 0, ROWS = 5, COLS, STORED, NONZERO, SUM_REAL, SUM_IMAGINARY };

typedef void check_fn(const char *folder, char *const fields[MAX_FIELDS]);

static void for_each_source(const char *relative, check_fn *check)
{
    const char *folder = shared_path(relative);
    if (!folder)
        return;
    char *table = file_contents(text_of("%s/SOURCES.tsv", folder), NULL);
    int checked = 0;
    for (strsep(&table, "\n"); table && *table; checked++) {
        char *line = strsep(&table, "\n");
        char *fields[MAX_FIELDS];
        for (int i = 0; i < MAX_FIELDS; i++)
            fields[i] = line ? strsep(&line, "\t") : "";
        const size_t mark = keep_mark();
        check(folder, fields);
        release_to(mark);
    }
    ck_assert_int_gt(checked, 0);
}

/* False if the file is complex and the build is not. */
static bool load(const char *path, host_matrix *a)
{
    rap_context *ctx = new_context();
    rap_file *file = NULL;
    rap_file_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_file_open(ctx, path, RAP_FORMAT_AUTO, &file));
    ASSERT_OK(ctx, rap_file_get_report(file, &report));
    rap_file_destroy(file);
    test_type type = DOUBLE_32;
    if (report.is_complex && !find_complex_type(&type))
        return false;
    *a = read_matrix(must_read(ctx, path, type));
    assert_sorted(*a);
    return true;
}

static void assert_field(char *const fields[MAX_FIELDS], int field, double found)
{
    const double expected = strtod(fields[field], NULL);
    ck_assert_msg(isnan(expected) ? isnan(found)
                                  : fabs(found - expected) <= 1e-12 * fmax(1, fabs(expected)),
                  "%s: column %d is %.17g, not %s", fields[NAME], field, found, fields[field]);
}

static void assert_sizes(char *const fields[MAX_FIELDS], host_matrix a)
{
    assert_field(fields, ROWS, (double)a.rows);
    assert_field(fields, COLS, (double)a.cols);
    assert_field(fields, STORED, (double)a.nnz);
}

static void check_invalid(const char *path)
{
    rap_context *ctx = new_context();
    rap_matrix *matrix = NULL;
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, &matrix), RAP_ERROR_FORMAT,
                  text_of("%s: line ", path));
}

static void check_sample(const char *folder, char *const fields[MAX_FIELDS])
{
    const char *path = text_of("%s/%s", folder, fields[NAME]);
    host_matrix a;
    if (strstr(fields[NAME], "invalid/")) {
        check_invalid(path);
    } else if (load(path, &a)) {
        number sum = 0;
        double nonzero = 0;
        for (int64_t k = 0; k < a.nnz; k++) {
            sum += a.values[k];
            nonzero += a.values[k] != 0;
        }
        assert_sizes(fields, a);
        assert_field(fields, NONZERO, nonzero);
        assert_field(fields, SUM_REAL, creal(sum));
        assert_field(fields, SUM_IMAGINARY, cimag(sum));
    }
}

static void check_matrix(const char *folder, char *const fields[MAX_FIELDS])
{
    host_matrix a;
    if (load(text_of("%s/%s.mtx.gz", folder, fields[NAME]), &a))
        assert_sizes(fields, a);
}

START_TEST(valid_samples_load_and_invalid_ones_are_refused)
{
    for_each_source("matrix-market", check_sample);
}

START_TEST(real_matrices_load)
{
    for_each_source("matrices", check_matrix);
}

void add_sample_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "samples");
    tcase_add_test(tests, valid_samples_load_and_invalid_ones_are_refused);
    tcase_add_test(tests, real_matrices_load);
}
