/* The coupled methods' flags. */
#include "command/coupled_files.h"
#include "command/suite.h"
#include "coupled/direct.h"
#include "support/problems.h"
#include "support/reference.h"

START_TEST(each_variety_is_solved_from_its_files)
{
    const coupled_problem problem = coupled_variety(_i, 0);
    const char *line = text_of("rapamg solve %s -o x.mtx", write_problem(problem));
    const char *json = run(DONE, text_of("%s --json", line)).out;
    assert_values_near(vector_named("x.mtx"), direct_solve(problem.a, ones(problem.a.rows)),
                       problem.a.rows, 1e-6);
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    const rap_amg_report report = amg_report(h.amg);
    assert_json(json, "method", text_of("\"%s\"", rap_method_name(report.method)));
    ck_assert_double_eq_tol(json_number(json, "operator_complexity"), report.operator_complexity,
                            1e-9);
    const char *part = rap_part_name(level_report(h.amg, report.levels - 1).part);
    assert_json(json, text_of("levels.%d.part", report.levels - 1), text_of("\"%s\"", part));
    assert_contains(run(DONE, line).out, text_of("  %s\n", part));
}

START_TEST(a_saddle_point_takes_an_approximation_and_coordinates)
{
    const coupled_problem problem = coupled_variety(0, 0);
    const int64_t cells = problem.a.rows / 3;
    const char *nodes = text_of(ARRAY "%d 2\n", (int)cells);
    for (int64_t k = 0; k < 2 * cells; k++)
        nodes = text_of("%s%d\n", nodes, (int)(k * k % 17));
    (void)scratch_file("nodes.mtx", nodes);
    const char *json = run(DONE, text_of("rapamg solve %s --block-size 3 --coordinates nodes.mtx "
                                         "--schur-approximation simple -o x.mtx --json",
                                         write_problem(problem)))
                           .out;
    assert_json(json, "schur_approximation", "\"simple\"");
    ck_assert_int_eq((int64_t)json_number(json, "levels.2.rows") % 3, 0);
    assert_values_near(vector_named("x.mtx"), direct_solve(problem.a, ones(problem.a.rows)),
                       problem.a.rows, 1e-6);
    assert_contains(run(BAD_INPUT, "rapamg solve a.mtx --schur-matrix poisson5:3").err,
                    "schur_matrix is 9 x 9");
}

START_TEST(a_generated_problem_is_followed_in_time)
{
    static const char *const problems[][3] = {
        {"stokes", "", "schur"},
        {"reservoir", "--method cpr --block-size 2", "cpr"},
        {"edges", "--gradient gradient:6x5x4 --coordinates vertices.mtx", "ams"}};
    const char *later = text_of("%s:6x5x4,time=0.02", problems[_i][0]);
    run(DONE, "rapamg convert poisson7:6x5x4 -o unused.mtx --write-coordinates vertices.mtx");
    const char *json =
        run(DONE, text_of("rapamg solve %s:6x5x4 --update %s --reuse galerkin %s -o x.mtx --json",
                          problems[_i][0], later, problems[_i][1]))
            .out;
    assert_json(json, "method", text_of("\"%s\"", problems[_i][2]));
    ck_assert_double_le(json_number(json, "steps.1.iterations"), 60);
    const host_matrix a = matrix_named(later, DOUBLE_32);
    assert_sorted(a);
    assert_values_near(vector_named("x.mtx"), direct_solve(a, ones(a.rows)), a.rows, 1e-6);
}

/* Only the conductivity is left of A G. */
START_TEST(the_generated_gradient_has_no_curl)
{
    const host_matrix g = generated("gradient:4x3x5");
    const host_matrix image =
        reference_product(RAP_VALUE_DOUBLE, generated("edges:4x3x5,contrast=1"), g);
    const number *x = g.values;
    assert_values_near(reference_spmv(image, x), reference_spmv(scaled_matrix(g, 30.0 / 16), x),
                       g.rows, 1e-14);
}

void add_coupled_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "coupled");
    tcase_add_loop_test(tests, each_variety_is_solved_from_its_files, 0, coupled_count());
    tcase_add_test(tests, a_saddle_point_takes_an_approximation_and_coordinates);
    tcase_add_loop_test(tests, a_generated_problem_is_followed_in_time, 0, 3);
    tcase_add_test(tests, the_generated_gradient_has_no_curl);
}
