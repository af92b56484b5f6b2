/* Dirichlet rows whose columns remain, so that they alone make the matrix nonsymmetric. */
#include "amg/cycle_checks.h"
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "amg/supports.h"
#include "support/reference.h"

static int side(void)
{
    return test_size(48, 14);
}

static host_matrix with_rim(host_matrix a, int points, bool clears_columns)
{
    return with_identity_rows(a, (region){.side = points, .has_rim = true}, clears_columns);
}

/* The identity rows keep their ones, whatever the factor of the rest. */
static host_matrix fixed_grid(double factor)
{
    return with_rim(scaled_matrix(neumann_grid(side() * side()), factor), side(), false);
}

/* Checks x too. */
static rap_solve_report solve_for_noise(const hierarchy *h, rap_solve_options options)
{
    const number *exact = noise(h, 1, 3);
    options.tolerance = 1e-10;
    const solution s = try_solve(h, reference_spmv(h->a, exact), NULL, options);
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, exact, h->a.rows, 1e-6);
    return s.report;
}

static const double FACTORS[] = {1, 1e5, 1e-5, -1};

START_TEST(cg_solves_them_about_as_if_the_columns_were_cleared)
{
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS]};
    const host_matrix a = fixed_grid(FACTORS[_i / MAIN_METHODS]);
    const hierarchy h = new_plain_hierarchy(a, options);
    const hierarchy cleared = new_plain_hierarchy(with_rim(a, side(), true), options);
    const rap_solve_options by_gmres = {.krylov = RAP_KRYLOV_GMRES};
    const rap_solve_report report = solve_for_noise(&h, (rap_solve_options){0});
    ck_assert_int_eq(report.krylov, RAP_KRYLOV_CG);
    ck_assert_int_le(report.iterations, solve_for_noise(&h, by_gmres).iterations + 2);
    if (_i < MAIN_METHODS)
        ck_assert_int_le(report.iterations, solve_for_noise(&cleared, by_gmres).iterations + 2);
}

START_TEST(several_columns_and_the_transpose_are_solved)
{
    const hierarchy h = new_plain_hierarchy(fixed_grid(1), (rap_amg_options){0});
    const columns b = random_columns(&h, 4, 3);
    const solutions plain = solve_columns(&h, b, NULL, (rap_solve_options){0});
    assert_all_solved(&h, h.a, b, plain, 1e-8);
    ck_assert_int_eq(plain.reports[3].krylov, RAP_KRYLOV_CG);
    const solutions transposed =
        solve_columns(&h, b, NULL, (rap_solve_options){.op = RAP_OP_TRANSPOSE});
    assert_all_solved(&h, reference_op(h.a, RAP_OP_TRANSPOSE), b, transposed, 1e-8);
    ck_assert_int_eq(transposed.reports[3].krylov, RAP_KRYLOV_GMRES);
}

/* Solving the fixed rows leaves no residual for CG to start from. */
START_TEST(a_solution_that_is_zero_in_the_free_rows_is_found)
{
    const hierarchy h = new_plain_hierarchy(fixed_grid(1), (rap_amg_options){0});
    number *exact = new_array(h.a.rows, sizeof *exact);
    exact[1] = 1;
    const solution s = try_solve(&h, reference_spmv(h.a, exact), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, exact, h.a.rows, 1e-12);
}

START_TEST(other_asymmetry_gets_gmres)
{
    hierarchy h = new_plain_hierarchy(fixed_grid(1), (rap_amg_options){0});
    const region disc = {.side = side(), .radius = 0.2};
    /* P still interpolates to the rows that are fixed later. */
    const host_matrix later = _i ? with_identity_rows(h.a, disc, false)
                                 : with_rim(convection_grid(side() * side()), side(), false);
    ASSERT_OK(h.ctx, update_values(&h, later, RAP_REUSE_GALERKIN));
    ck_assert_int_eq(solve_for_noise(&h, (rap_solve_options){0}).krylov, RAP_KRYLOV_GMRES);
}

START_TEST(rows_that_are_fixed_without_an_update_are_solved)
{
    hierarchy h = new_plain_hierarchy(fixed_grid(1e5), (rap_amg_options){0});
    h.a = with_identity_rows(h.a, (region){.side = side(), .radius = 0.2}, false);
    write_values(h.matrix, h.a.values);
    (void)solve_for_noise(&h, (rap_solve_options){0});
}

static number in_identity_row(int64_t row, int64_t col, number value, const void *every)
{
    return row % *(const int *)every == 0 ? row == col : value;
}

static hierarchy solid_hierarchy(supported solid, host_matrix a)
{
    rap_context *ctx = new_context();
    const rap_amg_options options = {
        .block_size = 3, .near_nullspace = modes_of(ctx, RAP_VALUE_DOUBLE, solid, 0, a.rows)};
    return new_hierarchy(ctx, a, (matrix_form){.type = DOUBLE_32}, options);
}

/* The supports fix single unknowns of a node. */
START_TEST(a_solid_on_rollers_gets_cg_and_an_exact_transpose)
{
    const int every = 17;
    const supported solid = solid_with_identity_rows(test_size(6, 3), 50);
    const hierarchy h = solid_hierarchy(solid, changed(solid.a, in_identity_row, &every));
    const hierarchy without = solid_hierarchy(solid, solid.a);
    const rap_solve_report report = solve_for_noise(&h, (rap_solve_options){0});
    ck_assert_int_gt(amg_report(h.amg).levels, 1);
    ck_assert_int_eq(report.krylov, RAP_KRYLOV_CG);
    ck_assert_int_le(report.iterations,
                     solve_for_noise(&without, (rap_solve_options){0}).iterations + 3);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
}

START_TEST(a_large_grid_gets_the_levels_of_a_symmetric_one)
{
    const int points = test_size(260, 116);
    const host_matrix a = generated("poisson5:%d", points);
    const hierarchy h = new_plain_hierarchy(with_rim(a, points, false), (rap_amg_options){0});
    const hierarchy cleared = new_plain_hierarchy(with_rim(a, points, true), (rap_amg_options){0});
    ck_assert(level_report(h.amg, 0).is_aggressive);
    ck_assert_int_le(count_iterations(&h), count_iterations(&cleared) + 2);
    ck_assert_int_le(amg_report(h.amg).bytes, amg_report(cleared.amg).bytes * 11 / 10);
}

void add_fixed_row_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cg_solves_them_about_as_if_the_columns_were_cleared, 0,
                        MAIN_METHODS * test_size(COUNT(FACTORS), 1));
    tcase_add_test(tests, several_columns_and_the_transpose_are_solved);
    tcase_add_test(tests, a_solution_that_is_zero_in_the_free_rows_is_found);
    tcase_add_loop_test(tests, other_asymmetry_gets_gmres, 0, 2);
    tcase_add_loop_test(tests, rows_that_are_fixed_without_an_update_are_solved, 0,
                        test_size(1, 0));
    tcase_add_test(tests, a_solid_on_rollers_gets_cg_and_an_exact_transpose);
    tcase_add_loop_test(tests, a_large_grid_gets_the_levels_of_a_symmetric_one, 0, test_size(1, 0));
}
