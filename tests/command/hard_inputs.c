/* What rapamg solve says and takes for singular systems, fixed rows and hierarchies that need a
 * rebuild. */
#include "command/suite.h"

#include <string.h>

/* A chain of three with free ends. */
static void write_singular_system(void)
{
    (void)scratch_file("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n"
                                "1 1 1\n2 2 2\n3 3 1\n2 1 -1\n3 2 -1\n");
    (void)scratch_file("b.txt", "2\n1\n0\n");
    (void)scratch_file("null.txt", "5\n5\n5\n");
}

START_TEST(a_null_space_is_removed_and_reported)
{
    write_singular_system();
    const char *line = text_of("rapamg solve a.mtx --rhs b.txt -o x.mtx --null-space %s",
                               _i ? "null.txt" : "constant");
    assert_contains(run(DONE, line).out, "removed 7.75e-01");
    assert_values_near(vector_named("x.mtx"), (const number[]){1, 0, -1}, 3, 1e-8);
    ck_assert_double_eq_tol(
        json_number(run(DONE, text_of("%s --json", line)).out, "steps.0.removed_share"),
        0.7745966692, 1e-9);
}

START_TEST(without_one_the_message_names_the_flag)
{
    write_singular_system();
    const outcome result =
        run(NOT_CONVERGED, "rapamg solve a.mtx --rhs b.txt --krylov cg -o x.mtx");
    assert_contains(result.err, "singular");
    assert_contains(result.err, "--null-space");
    assert_values_near(vector_named("x.mtx"), (const number[]){1, 0, -1}, 3, 1e-8);
    assert_contains(run(BAD_INPUT, "rapamg solve poisson5:4 --null-space constant").err, "row 0");
    assert_contains(run(BAD_INPUT, "rapamg solve poisson5:4 --null-space null.txt").err, "16 rows");
    assert_contains(
        run(BAD_INPUT, "rapamg solve a.mtx --null-space null.txt --history null.txt").err,
        "overwrite");
}

START_TEST(the_norm_and_the_baseline_reach_the_library)
{
    const char *json =
        run(DONE, "rapamg solve diffusion2d:16 --norm scaled --tol 1e-3 -o x.mtx --json").out;
    assert_json(json, "steps.0.tested_residual", json_at(json, "steps.0.scaled_residual"));
    json = run(DONE, "rapamg solve diffusion2d:16 --initial-guess x.mtx --tol 1e-3 --json "
                     "--relative-to first-residual")
               .out;
    ck_assert_double_lt(json_number(json, "steps.0.residual"), 1e-5);
}

/* A chain with `diagonal` and -1. */
static void write_chain(const char *name, const char *diagonal)
{
    (void)run(DONE, text_of("{ echo '%%%%MatrixMarket matrix coordinate real symmetric'; "
                            "echo 200 200 399; seq 200 | sed 's/.*/& & %s/'; "
                            "seq 199 | while read i; do echo $((i + 1)) $i -1; done; } >%s",
                            diagonal, name));
}

START_TEST(a_rebuild_that_is_due_is_said_or_done)
{
    write_chain("short.mtx", "1000");
    write_chain("long.mtx", "2.001");
    const char *line = "rapamg solve short.mtx --update long.mtx --reuse galerkin";
    const char *report = run(DONE, line).out;
    assert_contains(report, "note: coarsening stopped");
    assert_contains(report, "note: a rebuild is due");
    assert_contains(run(DONE, text_of("%s --verbose", line)).err, "a rebuild is due");
    const char *json = run(DONE, text_of("%s --json", line)).out;
    assert_json(json, "steps.0.rebuild_due", "false");
    assert_json(json, "steps.1.rebuild_due", "true");
    assert_json(json, "steps.1.notes.0", "\"rebuild-due\"");
    assert_json(run(DONE, "rapamg solve short.mtx --update long.mtx --json").out, "steps.1.kind",
                "\"rebuild\"");
}

START_TEST(auto_takes_another_size)
{
    const char *json =
        run(DONE, "rapamg solve poisson5:8 --update poisson7:5 --reuse auto --json").out;
    assert_json(json, "steps.1.kind", "\"rebuild\"");
    assert_json(json, "levels.0.rows", "125");
}

START_TEST(auto_rebuilds_after_each_step_that_fails)
{
    const char *line = "rapamg solve diffusion2d:60 --reuse auto --max-iterations 12 --json";
    for (int step = 11; step <= 22; step++)
        line = text_of("%s --update diffusion2d:60,time=0.%d", line, step);
    const char *json = run(NOT_CONVERGED, line).out;
    int failures = 0;
    for (int step = 1; step < 12; step++) {
        if (strcmp(json_at(json, text_of("steps.%d.converged", step)), "false") == 0) {
            assert_json(json, text_of("steps.%d.kind", step + 1), "\"rebuild\"");
            failures++;
        }
    }
    ck_assert_int_le(failures, 2);
}

START_TEST(a_step_says_whether_the_coarse_levels_lag)
{
    const char *json =
        run(DONE, "rapamg solve poisson7:12 --tol 0.5 --update diffusion3d:12,contrast=1.01 "
                  "--update diffusion3d:12,contrast=1.02 --json")
            .out;
    assert_json(json, "steps.1.coarse_lag", "0");
    assert_json(json, "steps.2.coarse_lag", "1");
}

START_TEST(row_kinds_and_air_reach_the_library)
{
    const char *by_block =
        run(DONE, "rapamg solve elasticity:1x2x2 --method classical --block-size 3 "
                  "--coarse-rows 8 --json")
            .out;
    (void)scratch_file("kinds.txt",
                       "4 0 -1 4 0 -1 4 0 -1 4 0 -1 4 0 -1 4 0 -1 4 0 -1 4 0 -1 4 0 -1\n");
    const char *json =
        run(DONE, "rapamg solve elasticity:1x2x2 --row-kinds kinds.txt --coarse-rows 8 --json").out;
    assert_json(json, "method", "\"classical\"");
    assert_json(json, "steps.0.residual", json_at(by_block, "steps.0.residual"));
    (void)scratch_file("half.txt", "0\n0.5\n0\n1\n");
    assert_contains(run(BAD_INPUT, "rapamg solve poisson5:2 --row-kinds half.txt").err, "0.5");
    json = run(DONE,
               "rapamg solve supg:12 --method air --update supg:12,time=0.01 --reuse auto --json")
               .out;
    assert_json(json, "steps.1.kind", "\"weights\"");
}

void add_hard_input_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "hard");
    tcase_add_loop_test(tests, a_null_space_is_removed_and_reported, 0, 2);
    tcase_add_test(tests, without_one_the_message_names_the_flag);
    tcase_add_test(tests, the_norm_and_the_baseline_reach_the_library);
    tcase_add_test(tests, a_rebuild_that_is_due_is_said_or_done);
    tcase_add_test(tests, a_step_says_whether_the_coarse_levels_lag);
    tcase_add_test(tests, row_kinds_and_air_reach_the_library);
    tcase_add_test(tests, auto_takes_another_size);
    tcase_add_loop_test(tests, auto_rebuilds_after_each_step_that_fails, 0, test_size(1, 0));
}
