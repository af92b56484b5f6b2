/* Bad usage, bad input and missing resources. */
#include "command/suite.h"

#include <string.h>

static const char *const refusals[][2] = {
    {"", "a command is missing"},
    {"factor poisson5:2", "unknown command 'factor'"},
    {"solve", "a matrix is missing"},
    {"solve poisson5:2 poisson5:2", "too many matrices"},
    {"multiply poisson5:2 poisson5:2", "-o is missing"},
    {"solve poisson5:2 --frobnicate", "unknown option '--frobnicate'"},
    {"solve poisson5:2 -z", "unknown option '-z'"},
    {"solve poisson5:2 --tol", "--tol needs a value"},
    {"solve poisson5:2 --trace=1", "--trace takes no value"},
    {"solve poisson5:2 --alpha 2", "--alpha is not an option of solve"},
    {"solve poisson5:2 --reuse all", "must be galerkin|weights|rebuild|auto, not 'all'"},
    {"solve poisson5:2 --tol -1", "--tol must be a number"},
    {"solve poisson5:2 --tol nan", "--tol must be a number"},
    {"solve poisson5:2 --max-iterations 1.5", "--max-iterations must be a whole number"},
    {"solve poisson5:2 --threads 0", "--threads must be a whole number above 0"},
    {"solve poisson5:2 --threads 5000", "threads is 5000"},
    {"solve poisson5:2 --block-size 4294967297", "too large"},
    {"solve poisson5:2 --plan-budget 9999999T", "too large"},
    {"solve poisson5:2 --rhs three.mtx --rhs three.mtx", "--rhs is given twice"},
    {"solve poisson5:2 -o -", "standard output can take only one"},
    {"multiply poisson5:2 poisson5:2 -o c --beta 2", "--beta needs --add"},
    {"multiply poisson5:2 poisson5:2 -o c --alpha 1,5", "--alpha must be a number"},
    {"multiply poisson5:2 poisson5:2 -o c --alpha 1e39 --precision single", "too large for single"},
    {"multiply poisson5:2 poisson5:3 -o c", "9 x 9"},
    {"galerkin poisson5:2 poisson5:3 -o c", "9 x 9"},
    {"convert poisson5:2 -o c --write-vector v", "has none"},
    {"solve absent.mtx", "cannot open absent.mtx"},
    {"solve poisson5:2 --update absent.mtx", "cannot open absent.mtx"},
    {"solve .", "Is a directory"},
    {"solve -", "the file is empty"},
    {"solve cut.mtx.gz", "cut.mtx.gz: the gzip data is truncated"},
    {"solve poisson9:10", "one of poisson5, poisson7"},
    {"solve poisson7:2000", "use RAP_INDEX_64 (--index 64)"},
    {"solve poisson7:700", "RAP_INDEX_MIXED (--index mixed)"},
    {"solve three.mtx", "square"},
    {"solve poisson5:2 --rhs three.mtx", "has length 3, but the matrix has 4 rows"},
    {"solve poisson5:2 --rhs list.txt", "list.txt: line 2: the value 'two' is not a number"},
    {"solve poisson5:2 --rhs hollow.mtx", "is 2 x 2; it must be a vector"},
    {"solve poisson5:2 --near-nullspace three.mtx", "must have the matrix's 4 rows"},
    {"solve poisson5:3 --coordinates hollow.mtx", "2 nodes with 2 coordinates"},
    {"solve hollow.mtx", "row 1 (counting from 0)"},
    {"solve nan.mtx", "NaN"},
    {"solve poisson5:2x1 --update nan.mtx", "nan.mtx: "},
    {"solve indefinite.mtx --krylov cg", "indefinite"},
    {"solve poisson5:8 --update poisson5:8 --reuse weights", "galerkin"},
    {"solve poisson5:2 -o absent/x.mtx", "cannot write absent/x.mtx"},
    {"solve poisson5:2 -o .", "Is a directory"},
    {"solve poisson5:2 --write-levels three.mtx", "Not a directory"},
    {"solve poisson5:2 -o /dev/full", "No space left"},
    {"solve poisson5:2 --history /dev/full", "No space left"},
    {"convert poisson5:2 -o /dev/full", "No space left"},
};

static void write_bad_inputs(void)
{
    size_t count = 0;
    const char *whole = file_contents(scratch_file("whole.mtx.gz", ARRAY "1 1\n1\n"), &count);
    scratch_bytes("cut.mtx.gz", whole, count - 4);
    scratch_file("list.txt", "1\ntwo\n3\n4\n");
    scratch_file("three.mtx", ARRAY "3 1\n1\n2\n3\n");
    scratch_file("hollow.mtx", COORDINATE "2 2 2\n1 1 1\n2 1 1\n");
    scratch_file("nan.mtx", ARRAY "2 2\n4\n1\nnan\n4\n");
    scratch_file("indefinite.mtx", ARRAY "2 2\n1\n0\n0\n-1\n");
}

static void assert_refused(int status, const char *arguments, const char *message)
{
    const outcome result = run(status, text_of("rapamg --json %s", arguments));
    assert_contains(result.err, message);
    assert_contains(json_at(result.out, "error"), message);
    ck_assert_str_eq(strchr(result.err, '\n'), "\n");
}

START_TEST(bad_input_exits_2_with_one_line_and_valid_json)
{
    write_bad_inputs();
    assert_refused(BAD_INPUT, refusals[_i][0], refusals[_i][1]);
}

START_TEST(missing_memory_or_gpu_exits_3)
{
    if (has_type((test_type){RAP_VALUE_DOUBLE, RAP_INDEX_64}))
        assert_refused(NO_RESOURCES, "solve poisson7:50000 --index 64", "out of memory");
    rap_context *gpu = NULL;
    const rap_status status = rap_context_create(RAP_BACKEND_GPU, &gpu);
    rap_context_destroy(gpu);
    const outcome automatic = run(DONE, "rapamg solve poisson5:2 --backend auto");
    assert_contains(automatic.out, status == RAP_SUCCESS ? "backend: gpu" : "using the CPU");
    if (status != RAP_SUCCESS)
        assert_refused(NO_RESOURCES, "solve poisson5:2 --backend gpu", "no usable GPU");
}

/* LLVM's OpenMP runtime aborts instead, which leaves no status to choose. */
#ifndef __clang__
START_TEST(threads_that_cannot_start_exit_3)
{
    static const char line[] =
        "export OMP_STACKSIZE=1000000000G; rapamg %s --backend cpu --threads %d %s";
    const char *const work[] = {"solve poisson5:300", "multiply poisson5:300 poisson5:300"};
    const outcome result = run(NO_RESOURCES, text_of(line, work[_i], 2, "--json -o x.mtx"));
    assert_contains(result.err, "rapamg: cannot start threads");
    assert_contains(json_at(result.out, "error"), "try fewer with --threads");
    ck_assert_int_eq(scratch_file_count(), 2); /* the two captured streams */
    run(DONE, text_of(line, work[_i], 1, "-o /dev/null"));
}
#endif

START_TEST(a_full_disk_leaves_the_old_output)
{
    scratch_file("c.mtx", "old");
    const outcome result = run(BAD_INPUT, "ulimit -f 2; rapamg convert poisson5:30 -o c.mtx");
    assert_contains(result.err, "cannot write c.mtx");
    ck_assert_str_eq(file_contents(scratch_path("c.mtx"), NULL), "old");
    ck_assert_int_eq(scratch_file_count(), 3); /* with the two captured streams */
    assert_contains(run(BAD_INPUT, "rapamg solve poisson5:2 --json >/dev/full").err,
                    "standard output");
}

START_TEST(any_file_name_stays_text)
{
    const char *name = "a\"b\\c\n\033[1m%s\xC3\xA9\xFF\xED\xA0\x80";
    const char *escaped = "a\\\"b\\\\c\\n\\u001B[1m%s\xC3\xA9\uFFFD\uFFFD\uFFFD\uFFFD";
    const outcome missing = run(BAD_INPUT, text_of("rapamg solve '%s' --json", name));
    assert_contains(json_at(missing.out, "error"), escaped);
    assert_contains(missing.err, "c\\x0a\\x1b[1m%s");

    const char *quoted = text_of("\"%s\"", escaped);
    assert_json(run(DONE, text_of("rapamg convert poisson5:2 -o '%s' --json", name)).out, "output",
                quoted);
    assert_json(run(DONE, text_of("rapamg solve '%s' --json", name)).out, "steps.0.matrix", quoted);
}

START_TEST(help_and_version_need_nothing_else)
{
    assert_contains(run(DONE, "rapamg --help").out, "--transpose-a");
    const char *help = run(DONE, "rapamg solve -h").out;
    assert_contains(help, "--reuse galerkin|weights|rebuild|auto");
    ck_assert_ptr_null(strstr(help, "--transpose-a"));
    assert_contains(run(DONE, "rapamg --version").out, text_of("rapamg %s\n", rap_version()));
    assert_json(run(DONE, "rapamg convert --version --json").out, "version",
                text_of("\"%s\"", rap_version()));
    ck_assert_ptr_nonnull(json_at(run(BAD_INPUT, "rapamg solve --bad --json").out, "error"));
}

void add_refusal_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "refusals");
    tcase_add_loop_test(tests, bad_input_exits_2_with_one_line_and_valid_json, 0, COUNT(refusals));
    tcase_add_test(tests, missing_memory_or_gpu_exits_3);
#ifndef __clang__
    tcase_add_loop_test(tests, threads_that_cannot_start_exit_3, 0, 2);
#endif
    tcase_add_test(tests, a_full_disk_leaves_the_old_output);
    tcase_add_test(tests, any_file_name_stays_text);
    tcase_add_test(tests, help_and_version_need_nothing_else);
}
