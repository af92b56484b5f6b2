/* What is special to SCHUR: its fields, its approximations, and the choice of both. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "coupled/direct.h"
#include "coupled/flows.h"
#include "coupled/suite.h"
#include "support/columns.h"
#include "support/reference.h"

#include <math.h>
#include <string.h>

static const struct {
    flow shape;
    rap_schur_approximation chosen;
    int most_iterations;
} FLOWS[] = {
    {{0}, RAP_SCHUR_DIAGONAL, 32},
    {{.diffusion = 0.05}, RAP_SCHUR_DIAGONAL, 32},
    {{.diffusion = 30}, RAP_SCHUR_FIXED_STRESS, 25},
    {{.mass = 0.05}, RAP_SCHUR_CAHOUET_CHABARD, 25},
    {{.mass = 100}, RAP_SCHUR_CAHOUET_CHABARD, 20},
    {{.wind = 0.3}, RAP_SCHUR_CAHOUET_CHABARD, 45},
    {{.wind = 10}, RAP_SCHUR_COMMUTATOR, 30},
    {{.is_closed = true, .fixes_mean = true}, RAP_SCHUR_DIAGONAL, 32},
    {{.wind = 10, .is_closed = true, .fixes_mean = true}, RAP_SCHUR_COMMUTATOR, 40},
};

static int usual_side(void)
{
    return test_size(20, 10);
}

static coupled_problem without_method(flow shape, int side)
{
    shape.side = side;
    coupled_problem problem = staggered_flow(shape);
    problem.options.method = RAP_METHOD_AUTO;
    return problem;
}

static int64_t rows_of_part(const hierarchy *h, rap_part part)
{
    for (int k = 0; k < amg_report(h->amg).levels; k++)
        if (level_report(h->amg, k).part == part)
            return level_report(h->amg, k).rows;
    return 0;
}

START_TEST(auto_finds_the_method_and_its_approximation)
{
    const hierarchy h = new_plain_coupled_hierarchy(without_method(FLOWS[_i].shape, usual_side()));
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_SCHUR);
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, FLOWS[_i].chosen);
    ck_assert_int_eq(rows_of_part(&h, RAP_PART_FIRST_FIELD), 2 * usual_side() * usual_side());
    ck_assert_int_le(assert_solves_directly(&h, 1e-6), FLOWS[_i].most_iterations);
}

START_TEST(iterations_hardly_grow_with_the_mesh)
{
    const hierarchy h = new_plain_coupled_hierarchy(without_method(FLOWS[_i].shape, 80));
    const solution s = try_solve(&h, noise(&h, 1, 7), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, FLOWS[_i].most_iterations * 3 / 2);
}

/* With as many rows as BiCGStab is chosen for. */
static hierarchy large_flow(rap_amg_options options)
{
    return new_plain_hierarchy(generated("stokes:32"), options);
}

START_TEST(a_large_steady_flow_takes_bicgstab_unless_a_restart_is_set)
{
    const hierarchy h = large_flow((rap_amg_options){0});
    const number *exact = noise(&h, 1, 1);
    const number *b = reference_spmv(h.a, exact);
    const solution usual = try_solve(&h, b, NULL, (rap_solve_options){0});
    const solution restarted = try_solve(&h, b, NULL, (rap_solve_options){.restart = 40});
    ASSERT_OK(h.ctx, usual.status);
    ck_assert_int_eq(usual.report.krylov, RAP_KRYLOV_BICGSTAB);
    ck_assert_int_eq(restarted.report.krylov, RAP_KRYLOV_GMRES);
    ck_assert_int_le(2 * usual.report.iterations, restarted.report.iterations * 3 / 2);
    assert_values_near(usual.x, exact, h.a.rows, 1e-4);
}

START_TEST(slow_bicgstab_gives_way_to_gmres_unless_it_was_asked_for)
{
    const hierarchy h = large_flow((rap_amg_options){.max_levels = 1, .sweeps = 1});
    number *b = new_array(h.a.rows, sizeof *b);
    for (int64_t i = 0; i < h.a.rows; i++)
        b[i] = 1;
    rap_solve_options few = {.max_iterations = 40};
    ck_assert_int_eq(try_solve(&h, b, NULL, few).report.krylov, RAP_KRYLOV_GMRES);
    few.krylov = RAP_KRYLOV_BICGSTAB;
    ck_assert_int_eq(try_solve(&h, b, NULL, few).report.krylov, RAP_KRYLOV_BICGSTAB);
}

/* A time step for the concentration and the chemical potential, node by node. */
static coupled_problem phase_field(int side)
{
    const host_matrix k = generated("poisson5:%d", side);
    const double mass = 1e-3;
    entry_list list = new_entry_list(2 * (k.offsets[k.rows] + k.rows));
    for (int64_t i = 0; i < k.rows; i++) {
        put_entry(&list, 2 * i, 2 * i, mass);
        put_entry(&list, 2 * i + 1, 2 * i + 1, mass);
        for (int64_t at = k.offsets[i]; at < k.offsets[i + 1]; at++) {
            put_entry(&list, 2 * i, 2 * k.columns[at] + 1, 1e-3 * k.values[at]);
            put_entry(&list, 2 * i + 1, 2 * k.columns[at], -1e-2 * k.values[at]);
        }
    }
    return (coupled_problem){.a = matrix_of_entries(list, 2 * k.rows, 2 * k.rows),
                             .options = {.block_size = 2}};
}

START_TEST(a_slow_phase_field_is_advised_the_method_that_solves_it)
{
    const rap_solve_options few = {.max_iterations = 50};
    coupled_problem problem = phase_field(usual_side());
    coupled_problem smoothed = problem;
    smoothed.options.method = RAP_METHOD_CLASSICAL;
    smoothed.options.max_levels = 1;
    const hierarchy plain = new_plain_coupled_hierarchy(smoothed);
    const solution slow = try_solve(&plain, noise(&plain, 1, 7), NULL, few);
    ck_assert_int_eq(slow.status, RAP_ERROR_NOT_CONVERGED);
    ck_assert_ptr_nonnull(strstr(slow.report.advice, "the schur method"));
    problem.options.method = RAP_METHOD_SCHUR;
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_le(assert_solves_directly(&h, 1e-6), few.max_iterations);
}

START_TEST(each_approximation_can_be_asked_for)
{
    const flow shape = {.side = usual_side() / 2, .mass = 0.1, .diffusion = 0.02};
    coupled_problem problem = without_method(shape, shape.side);
    problem.options.schur_approximation = (rap_schur_approximation)_i;
    if (_i == RAP_SCHUR_GIVEN)
        problem.schur_matrix = pressure_mass(shape);
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, _i);
    ck_assert_int_eq(amg_report(h.amg).parts, _i == RAP_SCHUR_DIAGONAL ? 1 : 2);
    assert_solves_directly(&h, 1e-6);
}

/* With K diagonal, SIMPLE has the exact complement, and the preconditioned matrix T has
 * (T - I)^2 = 0. */
START_TEST(an_exact_complement_takes_two_iterations)
{
    const host_matrix k = with_uneven_diagonal(identity_matrix(24));
    coupled_problem problem = with_ties(k, 6);
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, RAP_SCHUR_SIMPLE);
    ck_assert_int_eq(assert_solves_directly(&h, 1e-12), 2);
}

START_TEST(a_solid_with_ties_is_coarsened_by_unknown)
{
    const host_matrix k = generated("elasticity:%dx3x3", test_size(12, 9));
    const hierarchy h = new_plain_coupled_hierarchy(with_ties(k, 48));
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, RAP_SCHUR_SIMPLE);
    assert_solves_directly(&h, 1e-6);
    const host_matrix p = read_matrix(level_report(h.amg, 1).p);
    const rap_amg_options by_unknown = {.method = RAP_METHOD_CLASSICAL, .block_size = 3};
    assert_same_pattern(p, read_matrix(level_report(new_plain_hierarchy(k, by_unknown).amg, 0).p));
}

START_TEST(components_are_found_without_whole_blocks)
{
    const host_matrix by_node = without_zeros(generated("elasticity:%d", test_size(7, 6)));
    const host_matrix k = _i ? by_component(by_node, 3) : by_node;
    int32_t *kinds = new_array(k.rows, sizeof *kinds);
    for (int64_t i = 0; i < k.rows; i++)
        kinds[i] = (int32_t)(_i ? i / (k.rows / 3) : i % 3);
    const hierarchy h = new_plain_coupled_hierarchy(with_ties(k, 48));
    const hierarchy by_unknown = new_plain_hierarchy(k, (rap_amg_options){.row_kinds = kinds});
    assert_same_pattern(read_matrix(level_report(h.amg, 1).p),
                        read_matrix(level_report(by_unknown.amg, 0).p));
}

START_TEST(components_are_found_in_uneven_nodes)
{
    const host_matrix whole = generated("elasticity:6");
    int32_t *kinds = new_array(whole.rows, sizeof *kinds);
    const host_matrix k = with_rollers(whole, 36, kinds);
    const hierarchy h = new_plain_coupled_hierarchy(with_ties(k, 48));
    const hierarchy by_unknown = new_plain_hierarchy(k, (rap_amg_options){.row_kinds = kinds});
    assert_same_pattern(read_matrix(level_report(h.amg, 1).p),
                        read_matrix(level_report(by_unknown.amg, 0).p));
}

/* The diagonal is a poor approximation under convection. */
START_TEST(only_the_default_restart_grows)
{
    coupled_problem problem = without_method((flow){.wind = 10}, 20);
    problem.options.schur_approximation = RAP_SCHUR_DIAGONAL;
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    const int64_t iterations = assert_solves_directly(&h, 1e-6);
    const rap_solve_options fixed = {.restart = 30, .max_iterations = iterations * 5 / 4};
    ck_assert_int_eq(try_solve(&h, noise(&h, 1, 7), NULL, fixed).status, RAP_ERROR_NOT_CONVERGED);

    const columns b = {.count = 4, .values = noise(&h, 4, 7)};
    const solutions together = solve_columns(&h, b, NULL, (rap_solve_options){0});
    assert_all_solved(&h, h.a, b, together, 1e-8);
    for (int col = 0; col < b.count; col++)
        ck_assert_int_le(together.reports[col].iterations, fixed.max_iterations);
}

START_TEST(a_free_constant_pressure_leaves_the_rest_right)
{
    flow shape = FLOWS[3 * _i].shape;
    shape.is_closed = true;
    const hierarchy h = new_plain_coupled_hierarchy(without_method(shape, usual_side()));
    const number *exact = noise(&h, 1, 5);
    const solution s = try_solve(&h, reference_spmv(h.a, exact), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    number *x = new_array(h.a.rows, sizeof *x);
    for (int64_t i = 0; i < h.a.rows; i++)
        x[i] = s.x[i] - (i % CELL_UNKNOWNS == PRESSURE ? s.x[PRESSURE] - exact[PRESSURE] : 0);
    assert_values_near(x, exact, h.a.rows, 1e-5);
}

/* With the pressure's rows negated, all diagonals are positive. */
START_TEST(kinds_or_nodes_give_the_fields_where_signs_do_not)
{
    coupled_problem problem = staggered_flow((flow){.side = usual_side(), .diffusion = 1});
    int32_t *kinds = new_array(problem.a.rows, sizeof *kinds);
    for (int64_t i = 0; i < problem.a.rows; i++) {
        kinds[i] = i % CELL_UNKNOWNS == PRESSURE ? -4 : -9;
        for (int64_t k = problem.a.offsets[i]; kinds[i] == -4 && k < problem.a.offsets[i + 1]; k++)
            problem.a.values[k] *= -1;
    }
    assert_refused(problem, RAP_ERROR_INVALID_ARGUMENT, "no second field");
    problem.options.row_kinds = _i ? kinds : NULL;
    problem.options.block_size = _i ? 0 : CELL_UNKNOWNS;
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(rows_of_part(&h, RAP_PART_SCHUR), usual_side() * usual_side());
    ck_assert_int_le(assert_solves_directly(&h, 1e-6), 25);
}

START_TEST(auto_follows_a_flow_that_speeds_up)
{
    const int side = usual_side();
    hierarchy h = new_plain_coupled_hierarchy(without_method((flow){0}, side));
    const host_matrix fast = without_method((flow){.wind = 10}, side).a;
    ASSERT_OK(h.ctx, update_values(&h, fast, RAP_REUSE_GALERKIN));
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, RAP_SCHUR_DIAGONAL);
    ASSERT_OK(h.ctx, update_values(&h, fast, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, RAP_SCHUR_COMMUTATOR);
    ck_assert_int_le(assert_solves_directly(&h, 1e-6), 30);
    ASSERT_OK(h.ctx, update_values(&h, without_method((flow){.wind = 9}, side).a, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
}

START_TEST(an_update_reads_the_schur_matrix_again)
{
    const flow shape = {.side = usual_side()};
    rap_context *ctx = new_context();
    rap_matrix *mass = new_plain_matrix(ctx, pressure_mass(shape));
    hierarchy h = new_hierarchy(ctx, staggered_flow(shape).a, (matrix_form){.type = DOUBLE_32},
                                (rap_amg_options){.schur_matrix = mass});
    const number *before = apply(&h, ones(h.a.rows));
    write_values(mass, scaled_matrix(pressure_mass(shape), -4).values);
    ASSERT_OK(ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    ck_assert_double_lt(creal(before[PRESSURE]), 0);
    ck_assert_double_eq_tol(creal(apply(&h, ones(h.a.rows))[PRESSURE] / before[PRESSURE]), 0.25,
                            1e-12);
}

/* A row of K that all constraints refer to would make L dense. */
START_TEST(a_hub_in_the_first_field_keeps_the_diagonal)
{
    const int rows = 400;
    entry_list list = new_entry_list(5 * (int64_t)rows);
    for (int i = 0; i < rows; i++) {
        put_entry(&list, i, i, 1 + i % 3);
        for (int end = 0; i > 0 && end < 2; end++) {
            put_entry(&list, rows + i - 1, (int64_t)end * i, end ? 1 : -1);
            put_entry(&list, (int64_t)end * i, rows + i - 1, end ? 1 : -1);
        }
    }
    coupled_problem problem = {.a = matrix_of_entries(list, 2 * rows - 1, 2 * rows - 1)};
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(amg_report(h.amg).schur_approximation, RAP_SCHUR_DIAGONAL);
    assert_solves_directly(&h, 1e-6);
    problem.options.schur_approximation = RAP_SCHUR_SIMPLE;
    assert_refused(problem, RAP_ERROR_UNSUPPORTED, "dense");
}

START_TEST(other_matrices_keep_their_method)
{
    const host_matrix flipped = scaled_matrix(grid(100), 1);
    for (int64_t i = 0; i < flipped.rows; i += 3)
        for (int64_t k = flipped.offsets[i]; k < flipped.offsets[i + 1]; k++)
            flipped.values[k] *= -1;
    const host_matrix negative = scaled_matrix(dirichlet_grid(100), 1);
    for (int64_t k = 0; k < negative.nnz; k++)
        negative.values[k] *= negative.values[k] == 1 ? 1 : -1;
    const hierarchy h = new_plain_hierarchy(_i ? flipped : negative, (rap_amg_options){0});
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_CLASSICAL);
    ck_assert_int_eq(amg_report(h.amg).parts, 0);
}

/* [K I; I -K] */
START_TEST(the_real_form_of_a_complex_problem_keeps_its_method)
{
    const host_matrix k = grid(100);
    entry_list list = new_entry_list(3 * k.nnz);
    for (int64_t row = 0; row < 2 * k.rows; row++) {
        put_entry(&list, row, row ^ 1, 0.01);
        for (int64_t at = k.offsets[row / 2]; at < k.offsets[row / 2 + 1]; at++)
            put_entry(&list, row, 2 * k.columns[at] + row % 2,
                      row % 2 ? -k.values[at] : k.values[at]);
    }
    const hierarchy h = new_plain_hierarchy(matrix_of_entries(list, 2 * k.rows, 2 * k.rows),
                                            (rap_amg_options){.block_size = 2});
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_AGGREGATION);
}

START_TEST(mistakes_are_named)
{
    const flow shape = {.side = 6};
    const coupled_problem good = staggered_flow(shape);
    coupled_problem bad = good;
    bad.schur_matrix = identity_matrix(35);
    assert_refused(bad, RAP_ERROR_SHAPE_MISMATCH, "second field has 36 rows");
    bad.schur_matrix = with_entry(pressure_mass(shape), 3, 3, INFINITY);
    assert_refused(bad, RAP_ERROR_NOT_FINITE, "in the part schur");
    bad.options.schur_approximation = RAP_SCHUR_SIMPLE;
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "uses no schur_matrix");
    bad.options.method = RAP_METHOD_CLASSICAL;
    assert_refused(bad, RAP_ERROR_UNSUPPORTED, "is for the method schur");

    bad = good;
    bad.options.schur_approximation = RAP_SCHUR_GIVEN;
    assert_refused(bad, RAP_ERROR_NULL_HANDLE, "schur_matrix");
    bad.options.schur_approximation = RAP_SCHUR_FIXED_STRESS;
    assert_refused(bad, RAP_ERROR_UNSUPPORTED, "fixed-stress");
    bad.options = (rap_amg_options){.method = RAP_METHOD_SCHUR, .prolongator_count = 1};
    assert_refused(bad, RAP_ERROR_UNSUPPORTED, "prolongators");

    bad = with_translations(good, false);
    bad.mode_rows--;
    assert_refused(bad, RAP_ERROR_SHAPE_MISMATCH, "its first field 72");
    bad = with_translations(good, true);
    bad.a = with_entry(good.a, 21, 21, 0);
    assert_refused(bad, RAP_ERROR_ZERO_DIAGONAL, "first field in row 21 ");
    bad = (coupled_problem){.a = with_entry(grid(100), 71, 71, 0)};
    assert_refused(bad, RAP_ERROR_ZERO_DIAGONAL,
                   "row 71 (counting from 0) on level 0; if such rows are constraints");
    bad = with_ties(grid(100), 2);
    bad.a = with_entry(with_entry(bad.a, 99, 100, 0), 97, 100, 0);
    assert_refused(bad, RAP_ERROR_ZERO_DIAGONAL, "no unknown in row 100 ");
}

START_TEST(a_real_saddle_point_is_solved)
{
    host_matrix a;
    if (!read_shared("tuma1", DOUBLE_32, &a))
        return;
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    const number *exact = noise(&h, 1, 1);
    const solution s = try_solve(&h, reference_spmv(a, exact), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, 35);
    assert_values_near(s.x, exact, a.rows, 1e-4);
}

void add_saddle_point_tests(TCase *tests)
{
    tcase_add_loop_test(tests, auto_finds_the_method_and_its_approximation, 0, COUNT(FLOWS));
    tcase_add_loop_test(tests, iterations_hardly_grow_with_the_mesh, 0, test_size(COUNT(FLOWS), 0));
    tcase_add_loop_test(tests, a_large_steady_flow_takes_bicgstab_unless_a_restart_is_set, 0,
                        test_size(1, 0));
    tcase_add_loop_test(tests, slow_bicgstab_gives_way_to_gmres_unless_it_was_asked_for, 0,
                        test_size(1, 0));
    tcase_add_test(tests, a_slow_phase_field_is_advised_the_method_that_solves_it);
    tcase_add_loop_test(tests, each_approximation_can_be_asked_for, RAP_SCHUR_DIAGONAL,
                        RAP_SCHUR_GIVEN + 1);
    tcase_add_test(tests, an_exact_complement_takes_two_iterations);
    tcase_add_test(tests, a_solid_with_ties_is_coarsened_by_unknown);
    tcase_add_loop_test(tests, components_are_found_without_whole_blocks, 0, 2);
    tcase_add_test(tests, components_are_found_in_uneven_nodes);
    tcase_add_test(tests, only_the_default_restart_grows);
    tcase_add_loop_test(tests, a_free_constant_pressure_leaves_the_rest_right, 0, 3);
    tcase_add_loop_test(tests, kinds_or_nodes_give_the_fields_where_signs_do_not, 0, 2);
    tcase_add_test(tests, auto_follows_a_flow_that_speeds_up);
    tcase_add_test(tests, an_update_reads_the_schur_matrix_again);
    tcase_add_test(tests, a_hub_in_the_first_field_keeps_the_diagonal);
    tcase_add_loop_test(tests, other_matrices_keep_their_method, 0, 2);
    tcase_add_test(tests, the_real_form_of_a_complex_problem_keeps_its_method);
    tcase_add_test(tests, mistakes_are_named);
    tcase_add_loop_test(tests, a_real_saddle_point_is_solved, 0, test_size(1, 0));
}
