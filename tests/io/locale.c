/* A host program in a locale with a decimal comma. */
#include "io/suite.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static void restore_locale(void *unused)
{
    (void)unused;
    (void)setlocale(LC_ALL, "C");
}

START_TEST(numbers_keep_their_point)
{
    rap_context *ctx = new_context();
    const host_matrix plain = read_matrix(must_generate(ctx, "diffusion2d:4,time=0.5", DOUBLE_32));
    ck_assert_int_eq(setenv("LOCPATH", RAP_TEST_LOCALES, 1), 0);
    const bool switched = setlocale(LC_ALL, "comma");
    ck_assert_int_eq(unsetenv("LOCPATH"), 0);
    if (!switched) {
        printf("skipped: there is no locale in %s\n", RAP_TEST_LOCALES);
        return;
    }
    keep(NULL, restore_locale);

    const char *path = scratch_file("a", "%%MATRIXMARKET MATRIX ARRAY REAL SYMMETRIC\n1 1\n1.5\n");
    const rap_matrix *matrix = must_read(ctx, path, DOUBLE_32);
    assert_entries(read_matrix(matrix), 1, 1, (number[]){1.5});
    ASSERT_OK(ctx, rap_matrix_write(matrix, path));
    ck_assert_str_eq(file_contents(path, NULL), COORDINATE "1 1 1\n1 1 1.5\n");
    assert_identical(read_matrix(must_generate(ctx, "diffusion2d:4,time=0.5", DOUBLE_32)), plain);
    ck_assert_str_eq(text_of("%.1f", 1.5), "1,5");
}

void add_locale_tests(Suite *suite)
{
    tcase_add_test(add_case(suite, "locale"), numbers_keep_their_point);
}
