/* rapamg solve */
#include "command/suite.h"
#include "support/reference.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START "diffusion2d:16"
#define LATER "diffusion2d:16,time=0.02"

static const char *solve_json(const char *arguments)
{
    return run(DONE, text_of("rapamg solve %s -o x.mtx --json", arguments)).out;
}

START_TEST(json_tells_the_levels_and_the_true_residual)
{
    const outcome result = run(DONE, "rapamg solve poisson7:6 -o x.mtx --json");
    const char *json = result.out;
    ck_assert_str_eq(result.err, "");
    assert_json(json, "backend", test_backend() == RAP_BACKEND_GPU ? "\"gpu\"" : "\"cpu\"");
    assert_json(json, "levels.0.rows", "216");
    assert_json(json, "levels.0.nnz", "1296");
    ck_assert_double_lt(json_number(json, "levels.1.rows"), 216);
    ck_assert_double_gt(json_number(json, "operator_complexity"), 1);
    assert_json(json, "steps.0.kind", "\"setup\"");
    assert_json(json, "steps.0.converged", "true");
    assert_json(json, "steps.1", NULL);
    ck_assert_double_gt(json_number(json, "steps.0.prepare_seconds"), 0);
    ck_assert_double_gt(json_number(json, "steps.0.solve_seconds"), 0);
    const double residual = residual_of_x(matrix_named("poisson7:6", DOUBLE_32), NULL);
    ck_assert_double_le(residual, 1e-8);
    ck_assert_double_eq_tol(json_number(json, "steps.0.residual"), residual, 1e-13);
}

START_TEST(people_get_a_table_and_no_progress_in_a_file)
{
    const outcome result = run(DONE, "rapamg solve " START " --update " LATER);
    assert_contains(result.out, "\n    0          256           1216");
    assert_contains(result.out, "\n   0  setup ");
    assert_contains(result.out, "\n   1  galerkin ");
    ck_assert_str_eq(result.err, "");
}

START_TEST(a_terminal_gets_progress)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int far_end = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    const char *json = solve_json(text_of("poisson5:8 2>%s", ptsname(terminal)));
    char shown[1024] = "";
    ck_assert_int_gt(read(terminal, shown, sizeof shown - 1), 0);
    (void)close(far_end);
    (void)close(terminal);
    assert_contains(shown, "generating poisson5:8");
    assert_json(json, "steps.0.converged", "true");
}

static const char *const depths[][2] = {
    {"", "\"galerkin\""},
    {"--reuse rebuild", "\"rebuild\""},
    {"--reuse auto", "\"galerkin\""},
    {"--reuse weights --method aggregation", "\"weights\""},
};

START_TEST(each_update_is_a_step_and_the_last_is_written)
{
    run(DONE, "rapamg convert " LATER " -o later.mtx.gz");
    const char *json =
        solve_json(text_of(START " --update " START " --update later.mtx.gz %s", depths[_i][0]));
    assert_json(json, "steps.1.kind", depths[_i][1]);
    assert_json(json, "steps.1.residual", json_at(json, "steps.0.residual"));
    assert_json(json, "steps.2.matrix", "\"later.mtx.gz\"");
    ck_assert_double_le(residual_of_x(matrix_named(LATER, DOUBLE_32), NULL), 1e-8);
}

START_TEST(only_a_rebuild_takes_another_pattern)
{
    const char *other = _i ? "poisson5:8x32" : "poisson5:9";
    scratch_file("x.mtx", "old");
    const outcome refused = run(
        BAD_INPUT,
        text_of("rapamg solve poisson5:16 --update %s --reuse galerkin -o x.mtx --json", other));
    assert_contains(refused.err, "pattern");
    assert_json(refused.out, "steps.0.converged", "true");
    ck_assert_str_eq(file_contents(scratch_path("x.mtx"), NULL), "old");

    const char *json =
        solve_json(text_of("poisson5:16 --update %s %s", other, _i ? "--reuse rebuild" : ""));
    assert_json(json, "steps.1.kind", "\"rebuild\"");
    ck_assert_double_le(residual_of_x(matrix_named(other, DOUBLE_32), NULL), 1e-8);
}

static const char *const choices[][3] = {
    {"--method aggregation", "method", "\"aggregation\""},
    {"--method plain-aggregation --cycle w", "method", "\"plain-aggregation\""},
    {"--block-size 2", "method", "\"aggregation\""},
    {"--smoother l1-jacobi --sweeps 2", "smoother", "\"l1-jacobi\""},
    {"--smoother gauss-seidel", "smoother", "\"gauss-seidel\""},
    {"--cycle f", "steps.0.krylov", "\"gmres\""},
    {"--krylov gmres --restart 5", "steps.0.krylov", "\"gmres\""},
    {"--krylov bicgstab", "steps.0.krylov", "\"bicgstab\""},
    {"--krylov none", "steps.0.krylov", "\"none\""},
    {"--max-levels 2", "levels.2", NULL},
    {"--coarse-rows 256", "levels.1", NULL},
    {"--aggressive-levels 1", "levels.0.aggressive", "true"},
    {"--mixed-precision on", "levels.0.mixed_precision", "true"},
    {"--sweeps 3", "levels.0.sweeps", "3"},
    {"--interpolation-entries 2", "levels.0.interpolation_entries", "2"},
    {"--aggressive-levels 1", "levels.0.correction_weight", "1.125"},
    {"--threads 3", "threads", "3"},
    {"--prolongator random:256x7,density=0.5", "levels.1.rows", "7"},
};

START_TEST(a_flag_reaches_the_library)
{
    assert_json(solve_json(text_of("poisson5:16 %s", choices[_i][0])), choices[_i][1],
                choices[_i][2]);
    ck_assert_double_le(residual_of_x(matrix_named("poisson5:16", DOUBLE_32), NULL), 1e-8);
}

static const char *const zeros[][2] = {{"--strength 0", "operator_complexity"},
                                       {"--interpolation-entries 0", "operator_complexity"},
                                       {"--plan-budget 0", "hierarchy_bytes"}};

START_TEST(an_explicit_zero_is_not_the_default)
{
    ck_assert_double_ne(json_number(solve_json(text_of("mesh:6 %s", zeros[_i][0])), zeros[_i][1]),
                        json_number(solve_json("mesh:6"), zeros[_i][1]));
}

/* The C library hides the named instructions from the kernels that choose between them. */
START_TEST(each_instruction_set_gives_the_same_bits)
{
    const char *const problems[] = {"diffusion3d:24", "mesh:18"};
    const char *const hidden[] = {"AVX512F", "AVX2"};
    const char *solve =
        _i < 2 ? "rapamg solve a.mtx -o" : "rapamg solve a.mtx --method aggregation -o";
    /* The generators call the maths library, whose bits do depend on the instructions. */
    (void)run(DONE, text_of("rapamg convert %s -o a.mtx", problems[_i % 2]));
    (void)run(DONE, text_of("%s widest.mtx", solve));
    for (int k = 0; k < COUNT(hidden); k++)
        (void)run(DONE, text_of("export GLIBC_TUNABLES=glibc.cpu.hwcaps=-%s; %s x.mtx && "
                                "cmp x.mtx widest.mtx",
                                hidden[k], solve));
}

START_TEST(not_converged_is_said_and_still_written)
{
    const char *const limits[] = {"--max-iterations 2", "--max-iterations 0",
                                  "--tol 0 --max-iterations 20"};
    const outcome result =
        run(NOT_CONVERGED,
            text_of("rapamg solve " START " --update " LATER " -o x.mtx --json %s", limits[_i]));
    assert_contains(result.err, "not converged");
    assert_contains(result.err, text_of("%.3g", json_number(result.out, "steps.0.residual")));
    assert_json(result.out, "steps.1.converged", "false");
    ck_assert_double_eq_tol(json_number(result.out, "steps.1.residual"),
                            residual_of_x(matrix_named(LATER, DOUBLE_32), NULL), 1e-10);
}

static const char *const right_hand_sides[] = {
    ARRAY "4 1\n1\n0\n0\n-2\n",
    ARRAY "1 4\n1\n0\n0\n-2\n",
    COORDINATE "4 1 2\n4 1 -2\n1 1 1\n",
    "CSR text\n\n\n0\n1 0 0 -2\n",
};

START_TEST(a_right_hand_side_has_many_forms)
{
    scratch_file("b", right_hand_sides[_i]);
    run(DONE, "cat b | rapamg solve poisson5:2 --rhs - -o - >x.mtx");
    const number b[] = {1, 0, 0, -2};
    ck_assert_double_le(residual_of_x(matrix_named("poisson5:2", DOUBLE_32), b), 1e-8);
}

START_TEST(one_complex_file_makes_the_run_complex)
{
    test_type type;
    if (!find_complex_type(&type))
        return;
    scratch_file("z.mtx", "%%MatrixMarket matrix array complex hermitian\n2 2\n4 0\n1 2\n5 0\n");
    scratch_file("zb.mtx", "%%MatrixMarket matrix array complex general\n2 1\n0 1\n3 0\n");
    scratch_file("b.mtx", ARRAY "2 1\n1\n3\n");
    const char *const runs[][3] = {{"z.mtx --rhs b.mtx", "z.mtx", "b.mtx"},
                                   {"poisson5:2x1 --rhs zb.mtx", "poisson5:2x1", "zb.mtx"},
                                   {"poisson5:2x1 --update z.mtx --rhs b.mtx", "z.mtx", "b.mtx"}};
    for (int i = 0; i < COUNT(runs); i++) {
        solve_json(text_of("%s %s", runs[i][0], type_flags(type)));
        ck_assert_double_le(residual_of_x(matrix_named(runs[i][1], type), vector_named(runs[i][2])),
                            1e-8);
    }
    const char *line = text_of("rapamg solve z.mtx --method classical %s", type_flags(type));
    assert_contains(run(BAD_INPUT, line).err, "aggregation");
}

START_TEST(precision_and_index_choose_the_type)
{
    const test_type type = type_at(_i);
    scratch_file("b.mtx",
                 is_complex(type.value)
                     ? "%%MatrixMarket matrix coordinate complex general\n192 1 1\n192 1 1 1\n"
                     : COORDINATE "192 1 1\n192 1 1\n");
    solve_json(text_of("elasticity:4x3x3 --rhs b.mtx --tol 1e-4 %s", type_flags(type)));
    ck_assert_double_le(
        residual_of_x(matrix_named("elasticity:4x3x3", DOUBLE_32), vector_named("b.mtx")), 1.1e-4);
}

START_TEST(a_step_starts_from_a_guess_or_the_last_solution)
{
    run(DONE, "rapamg solve " START " -o guess.mtx");
    const char *json =
        solve_json(START " --initial-guess guess.mtx --update " LATER " --update " START);
    assert_json(json, "steps.0.iterations", "0");
    assert_json(json, "steps.2.iterations", "0");
    assert_json(solve_json(START " --update " START " --warm-start"), "steps.1.iterations", "0");
    assert_json(solve_json(START " --absolute-tol 17"), "steps.0.iterations", "0");
}

START_TEST(elasticity_brings_its_modes)
{
    const char *own = solve_json("elasticity:5x2x2");
    assert_json(own, "method", "\"aggregation\"");
    run(DONE, "rapamg convert elasticity:5x2x2 -o a.mtx --write-coordinates nodes.mtx");
    assert_json(solve_json("a.mtx --coordinates nodes.mtx"), "steps.0.residual",
                json_at(own, "steps.0.residual"));
    ck_assert_double_lt(json_number(solve_json("a.mtx --block-size 3"), "levels.1.rows"),
                        json_number(own, "levels.1.rows"));
    assert_json(solve_json("elasticity:5x2x2 --method classical"), "steps.0.residual",
                json_at(solve_json("a.mtx"), "steps.0.residual"));
}

START_TEST(the_levels_that_are_written_are_galerkin_products)
{
    const char *json = solve_json(START " --update " LATER " --write-levels levels");
    host_matrix a = matrix_named("levels/A0.mtx", DOUBLE_32);
    assert_identical(a, matrix_named(LATER, DOUBLE_32));
    int level = 0;
    for (; json_at(json, text_of("levels.%d", level + 1)); level++) {
        const host_matrix p = matrix_named(text_of("levels/P%d.mtx", level), DOUBLE_32);
        const host_matrix expected =
            reference_galerkin(RAP_VALUE_DOUBLE, reference_op(p, RAP_OP_TRANSPOSE), a, p);
        a = matrix_named(text_of("levels/A%d.mtx", level + 1), DOUBLE_32);
        assert_matrix_near(a, expected, 1e-13);
    }
    ck_assert_int_gt(level, 1);
}

START_TEST(the_history_has_a_row_for_each_iteration)
{
    const char *json = solve_json(START " --update " LATER " --history h.csv");
    char *rest = file_contents(scratch_path("h.csv"), NULL);
    const char *heading = strsep(&rest, "\n");
    ck_assert_str_eq(heading, "step,iteration,residual");
    for (int step = 0; step < 2; step++) {
        const int iterations = (int)json_number(json, text_of("steps.%d.iterations", step));
        for (int i = 0; i <= iterations; i++) {
            const char *start = text_of("%d,%d,", step, i);
            const char *line = strsep(&rest, "\n");
            ck_assert(line && strncmp(line, start, strlen(start)) == 0);
            ck_assert((strtod(line + strlen(start), NULL) <= 1e-8) == (i == iterations));
        }
    }
    ck_assert_pstr_eq(rest, "");
}

START_TEST(a_trace_goes_to_standard_error)
{
    const outcome result = run(DONE, "rapamg solve poisson5:4 --trace --json");
    assert_contains(result.err, "rap_amg_setup(");
    assert_json(result.out, "steps.0.converged", "true");
}

void add_solve_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "solve");
    tcase_add_test(tests, json_tells_the_levels_and_the_true_residual);
    tcase_add_test(tests, people_get_a_table_and_no_progress_in_a_file);
    tcase_add_test(tests, a_terminal_gets_progress);
    tcase_add_loop_test(tests, each_update_is_a_step_and_the_last_is_written, 0, COUNT(depths));
    tcase_add_loop_test(tests, only_a_rebuild_takes_another_pattern, 0, 2);
    tcase_add_loop_test(tests, a_flag_reaches_the_library, 0, COUNT(choices));
    tcase_add_loop_test(tests, an_explicit_zero_is_not_the_default, 0, COUNT(zeros));
    tcase_add_loop_test(tests, each_instruction_set_gives_the_same_bits, 0,
                        test_backend() == RAP_BACKEND_CPU ? test_size(3, 1) : 0);
    tcase_add_loop_test(tests, not_converged_is_said_and_still_written, 0, 3);
    tcase_add_loop_test(tests, a_right_hand_side_has_many_forms, 0, COUNT(right_hand_sides));
    tcase_add_test(tests, one_complex_file_makes_the_run_complex);
    tcase_add_loop_test(tests, precision_and_index_choose_the_type, 0, type_count());
    tcase_add_test(tests, a_step_starts_from_a_guess_or_the_last_solution);
    tcase_add_test(tests, elasticity_brings_its_modes);
    tcase_add_test(tests, the_levels_that_are_written_are_galerkin_products);
    tcase_add_test(tests, the_history_has_a_row_for_each_iteration);
    tcase_add_test(tests, a_trace_goes_to_standard_error);
}
