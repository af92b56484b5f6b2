/* Files as other tools save them: each is read, or refused by name. */
#include "io/suite.h"

#define ENTRIES "2 2 3\n1 1 1.5\n2 1 -250\n2 2 3\n"

static const char *const spellings[] = {
    /* numpy's savetxt */
    COORDINATE "2.000e+00 2.000e+00 3.000e+00\n1.000e+00 1.000e+00 1.500e+00\n"
               "2.000000000000000000e+00 1.000000000000000000e+00 -2.5e+02\n2.0 2. 3.0\n",
    /* PETSc's MatView */
    "Mat Object: 1 MPI processes\n  type: seqaij\n" COORDINATE ENTRIES,
    "Mat Object: my A 2 MPI processes\r\n  type: mpiaij\r\n" COORDINATE ENTRIES,
    /* AMGX, with nothing but a matrix */
    COORDINATE "%%AMGX 1 1 sorted\n" ENTRIES,
};

START_TEST(spellings_give_the_same_matrix)
{
    const number expected[] = {1.5, 0, -250, 3};
    const char *const names[] = {"a.mtx", "a.txt.gz"};
    for (int i = 0; i < COUNT(names); i++)
        assert_entries(
            read_matrix(must_read(new_context(), scratch_file(names[i], spellings[_i]), DOUBLE_32)),
            2, 2, expected);
}

#define NOT_WHOLE "is not a whole number"
#define ROUNDED "may have been rounded"

static const struct {
    const char *word;
    int64_t value;
    const char *refusal;
} indices[] = {
    {"1.234e+03", .value = 1234},
    {"1.000e+03", .value = 1000},
    {"1.234567000000000000e+06", .value = 1234567},
    {"0.1200D+02", .value = 12},
    {"+120e-1", .value = 12},
    {".7e1", .value = 7},
    {"2.147483646e9", .value = 2147483646},
    {"1.5e0", .refusal = NOT_WHOLE},
    {"1.2345e+03", .refusal = NOT_WHOLE},
    {"125e-1", .refusal = NOT_WHOLE},
    {"1e-400", .refusal = NOT_WHOLE},
    {"1.00000000000000000001", .refusal = NOT_WHOLE},
    {"1,0", .refusal = NOT_WHOLE},
    {"1.0e", .refusal = NOT_WHOLE},
    {"0x10", .refusal = NOT_WHOLE},
    {"inf", .refusal = NOT_WHOLE},
    {"nan", .refusal = NOT_WHOLE},
    {".", .refusal = NOT_WHOLE},
    {"1.234e+04", .refusal = ROUNDED},
    {"1e+06", .refusal = ROUNDED},
    {"9.007199254740992000e+15", .refusal = ROUNDED},
    {"-1.0", .refusal = "is outside"},
};

START_TEST(an_index_may_look_real_if_it_is_exact)
{
    rap_context *ctx = new_context();
    const char *word = indices[_i].word;
    const char *const paths[] = {
        scratch_file("a.mtx", text_of("%s1 2147483647 1\n1 %s 5\n", COORDINATE, word)),
        scratch_file("a.csr", text_of("title\n5\n%s\n0.000e+00 1.000e+00\n", word))};
    for (int i = 0; i < COUNT(paths); i++) {
        rap_matrix *matrix = NULL;
        const int base = i == 0;
        if (indices[_i].refusal)
            ASSERT_STATUS(ctx, rap_matrix_read(ctx, paths[i], NULL, &matrix), RAP_ERROR_FORMAT,
                          indices[_i].refusal);
        else
            ck_assert_int_eq(read_matrix(must_read(ctx, paths[i], DOUBLE_32)).columns[0],
                             indices[_i].value - base);
    }
}

START_TEST(fortran_drops_the_letter_of_a_long_exponent)
{
    rap_context *ctx = new_context();
    const char *path =
        scratch_file("x", ARRAY "4 1\n0.1-100\n-0.2500+201\n1.0000-101\n-.1000-300\n");
    const number expected[] = {1e-101, -2.5e200, 1e-101, -1e-301};
    assert_same_bits(read_dense(must_read_dense(ctx, path, RAP_VALUE_DOUBLE)), expected, 4);

    rap_dense *dense = NULL;
    const rap_file_options single = file_options((test_type){.value = RAP_VALUE_FLOAT});
    ASSERT_STATUS(ctx, rap_dense_read(ctx, path, &single, &dense), RAP_ERROR_OVERFLOW,
                  "'-0.2500+201' is too large for single");
    ASSERT_STATUS(ctx, rap_dense_read(ctx, scratch_file("x", "0.1+999\n"), NULL, &dense),
                  RAP_ERROR_OVERFLOW, "too large for double");
}

START_TEST(no_other_sign_makes_an_exponent)
{
    const char *const words[] = {"1-100",
                                 "1.5-2",
                                 "1.5-10",
                                 "1.5-010",
                                 "1.5-1000",
                                 "1.5-100.",
                                 "1.5e1-100",
                                 "0x1.8-100",
                                 "1.5+100i",
                                 "inf-100",
                                 ".-100",
                                 "1.5--100",
                                 "0.1000E+01-.1000-100"};
    rap_context *ctx = new_context();
    rap_dense *dense = NULL;
    for (int i = 0; i < COUNT(words); i++) {
        const char *path = scratch_file("x", text_of("%s1 1\n%s\n", ARRAY, words[i]));
        ASSERT_STATUS(ctx, rap_dense_read(ctx, path, NULL, &dense), RAP_ERROR_FORMAT,
                      "is not a number");
    }
}

#define OCTAVE "# Created by Octave 8.4.0\n# name: A\n"

static const char *const foreign[][2] = {
    {COORDINATE "%%AMGX rhs\n" ENTRIES "1\n2\n", "an AMGX system file"},
    {COORDINATE "%%NVAMG 1 1 sorted rhs solution\n" ENTRIES "2\n1\n2\n2\n0\n0\n", "an AMGX system"},
    {COORDINATE "%%AMGX diagonal\n2 2 1\n2 1 -250\n1.5\n3\n", "an AMGX system file"},
    {COORDINATE "%%AMGX base0\n2 2 1\n1 1 3\n", "says base0; the file looks like an AMGX"},
    {"0 1 0 1\n0 0 1.50000000000000e+00\n1 0 -2.5e+02\n1 1 3.0e+00\n", "a matrix in hypre's IJ"},
    {"2 3\n2 1.50000000000000e+00\n3 3.00000000000000e+00\n", "a vector in hypre's IJ"},
    {OCTAVE "# type: sparse matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n1 1 1.5\n", "Octave's text"},
    {OCTAVE "# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n2\n", "Octave's text"},
    {"# name: b\n# type: matrix\n# rows: 2\n# columns: 1\n 1\n 2\n", "Octave's text"},
    {"1 1 1.5\n2 1 -250\n2 2 3\n", "bare triplets"},
    {"# i j a\n1.0e+00 1.0e+00 1.5e+00\n2.0e+00 1.0e+00 -2.5e+02\n", "bare triplets"},
    {"Mat Object: 1 MPI process\n  type: seqaij\nrow 0: (0, 2.) \n", "the output of a PETSc"},
    {"Vec Object: 1 MPI process\n  type: seq\n1.\n1.\n", "the output of a PETSc"},
    {"%Vec Object: 1 MPI process\n%  type: seq\nb = [\n1.0\n];\n", "the output of a PETSc"},
};

START_TEST(another_format_is_named_in_the_refusal)
{
    rap_context *ctx = new_context();
    const char *const names[] = {"a.mtx", "a.00000"};
    for (int i = 0; i < COUNT(names); i++) {
        const char *path = scratch_file(names[i], foreign[_i][0]);
        rap_matrix *matrix = NULL;
        rap_dense *dense = NULL;
        ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, &matrix), RAP_ERROR_FORMAT,
                      foreign[_i][1]);
        ASSERT_STATUS(ctx, rap_dense_read(ctx, path, NULL, &dense), RAP_ERROR_FORMAT,
                      foreign[_i][1]);
        assert_contains(rap_context_message(ctx), text_of("%s: line ", path));
    }
}

START_TEST(the_lines_of_petsc_count_in_messages)
{
    rap_context *ctx = new_context();
    rap_matrix *matrix = NULL;
    const char *path = scratch_file("a", "Mat Object: 1 MPI process\n  type: seqaij\n" COORDINATE
                                         "1 1 1\n1 2 3\n");
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, &matrix), RAP_ERROR_FORMAT,
                  "line 5: the column index 2");
}

void add_other_tool_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "other_tools");
    tcase_add_loop_test(tests, spellings_give_the_same_matrix, 0, COUNT(spellings));
    tcase_add_loop_test(tests, an_index_may_look_real_if_it_is_exact, 0, COUNT(indices));
    tcase_add_test(tests, fortran_drops_the_letter_of_a_long_exponent);
    tcase_add_test(tests, no_other_sign_makes_an_exponent);
    tcase_add_loop_test(tests, another_format_is_named_in_the_refusal, 0, COUNT(foreign));
    tcase_add_test(tests, the_lines_of_petsc_count_in_messages);
}
