/* rapamg solve on matrices from applications. */
#include "command/suite.h"

#include <stdio.h>

static const char *const solvable[][2] = {
    {"fasp_poisson_fe", ""},
    {"1138_bus", ""},
    {"hypre_tucker21935", ""},
    {"pyamg_ldg_diffusion", ""},
    {"pyamg_recirc_flow", ""},
    {"pyamg_bar", "--coordinates \"$data/pyamg_bar_coords.mtx.gz\""},
    {"pyamg_bar", "--block-size 3 --near-nullspace \"$data/pyamg_bar_rbm.mtx.gz\""},
    {"hypre_beam_tet",
     "--block-size 3 --near-nullspace \"$data/hypre_beam_tet_rbm.mtx.gz\" --add-translations"},
};

/* Returns the matrix's path, or NULL for a skip. */
static const char *solve(int status, const char *name, const char *flags, outcome *result)
{
    const char *folder = shared_path("matrices");
    if (!folder)
        return NULL;
    if (test_size(false, true)) {
        printf("skipped %s: too large for RAP_TEST_SMALL\n", name);
        return NULL;
    }
    *result = run(status, text_of("data='%s'; rapamg solve \"$data/%s.mtx.gz\" %s -o x.mtx --json",
                                  folder, name, flags));
    return text_of("%s/%s.mtx.gz", folder, name);
}

START_TEST(the_true_residual_is_reached)
{
    outcome result;
    const char *path = solve(DONE, solvable[_i][0], solvable[_i][1], &result);
    if (path)
        ck_assert_double_le(residual_of_x(matrix_named(path, DOUBLE_32), NULL), 1e-8);
}

START_TEST(a_hard_matrix_is_not_reported_as_solved)
{
    const char *const hard[] = {"hypre_maxwell", "sherman5", "cryg2500"};
    outcome result;
    const char *path = solve(NOT_CONVERGED, hard[_i], "--max-iterations 10", &result);
    if (!path)
        return;
    assert_contains(result.err, "not converged");
    const double residual = residual_of_x(matrix_named(path, DOUBLE_32), NULL);
    ck_assert_double_eq_tol(json_number(result.out, "steps.0.residual"), residual, 1e-3 * residual);
}

START_TEST(a_saddle_point_is_refused_by_name)
{
    outcome result;
    if (solve(BAD_INPUT, "tuma1", "--method classical", &result))
        assert_contains(result.err, "diagonal");
}

void add_real_matrix_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "real_matrices");
    tcase_add_loop_test(tests, the_true_residual_is_reached, 0, COUNT(solvable));
    tcase_add_loop_test(tests, a_hard_matrix_is_not_reported_as_solved, 0, 3);
    tcase_add_test(tests, a_saddle_point_is_refused_by_name);
}
