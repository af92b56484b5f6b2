/* Success means a right x: for rows of every size, beyond rounding, and for A's current values. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

#include <math.h>

static region rim(void)
{
    return (region){.side = test_size(64, 14), .has_rim = true};
}

static host_matrix penalised(host_matrix (*interior)(int rows), double penalty)
{
    return with_penalty(interior(rim().side * rim().side), rim(), penalty);
}

static host_matrix with_unit_rim(double coefficient)
{
    const host_matrix a = scaled_matrix(neumann_grid(rim().side * rim().side), coefficient);
    return with_identity_rows(a, rim(), false);
}

static number *smooth_solution(int side)
{
    number *x = new_array(side * side, sizeof *x);
    for (int i = 0; i < side * side; i++)
        x[i] = 1 + sin(3.0 * (i % side) / side) * sin(3.0 * i / (side * side));
    return x;
}

static double scaled_residual(host_matrix a, const number *x, const number *b)
{
    const number *ax = reference_spmv(a, x);
    double squares[2] = {0};
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            if (a.columns[k] == i) {
                squares[0] += pow(cabs((b[i] - ax[i]) / a.values[k]), 2);
                squares[1] += pow(cabs(b[i] / a.values[k]), 2);
            }
        }
    }
    return sqrt(squares[0] / squares[1]);
}

static void assert_solves_accurately(host_matrix a, rap_method method, rap_solve_options options)
{
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.method = method});
    const number *exact = smooth_solution(rim().side);
    const number *b = reference_spmv(a, exact);
    const solution s = try_solve(&h, b, NULL, options);
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, 20);
    assert_values_near(s.x, exact, a.rows, 1e-6);
    ck_assert_double_eq_tol(s.report.scaled_residual, scaled_residual(a, s.x, b), 1e-14);
    ck_assert_double_le(s.report.tested_residual, 1e-8);
    ck_assert_str_eq(s.report.advice, "");
}

START_TEST(fixed_rows_do_not_hide_the_others)
{
    const host_matrix inputs[] = {penalised(neumann_grid, 1e30), with_unit_rim(1e-10),
                                  penalised(neumann_grid, 1e8),  penalised(neumann_grid, 1e4),
                                  with_unit_rim(1e-25),          penalised(convection_grid, 1e30)};
    assert_solves_accurately(inputs[_i / MAIN_METHODS], METHODS[_i % MAIN_METHODS],
                             (rap_solve_options){0});
}

START_TEST(each_method_takes_each_norm_that_sees_all_rows)
{
    static const rap_residual_norm norms[] = {RAP_NORM_AUTO, RAP_NORM_SCALED,
                                              RAP_NORM_PRECONDITIONED};
    const rap_solve_options options = {.krylov = (rap_krylov)(1 + _i % 4), .norm = norms[_i / 4]};
    assert_solves_accurately(penalised(neumann_grid, 1e30), RAP_METHOD_CLASSICAL, options);
}

START_TEST(the_plain_norm_stops_early_and_a_guess_from_it_is_not_taken_for_solved)
{
    const hierarchy h = new_plain_hierarchy(penalised(neumann_grid, 1e30), (rap_amg_options){0});
    const number *exact = smooth_solution(rim().side);
    const number *b = reference_spmv(h.a, exact);
    const solution plain = try_solve(&h, b, NULL, (rap_solve_options){.norm = RAP_NORM_PLAIN});
    ASSERT_OK(h.ctx, plain.status);
    ck_assert_int_eq(plain.report.iterations, 1);
    ck_assert_double_gt(plain.report.scaled_residual, 1e-4);

    const solution cut = try_solve(&h, b, plain.x, (rap_solve_options){.max_iterations = 1});
    ASSERT_STATUS(h.ctx, cut.status, RAP_ERROR_NOT_CONVERGED, "iteration limit");
    assert_values_near(try_solve(&h, b, plain.x, (rap_solve_options){0}).x, exact, h.a.rows, 1e-6);
}

START_TEST(the_preconditioned_norm_is_that_of_one_cycle)
{
    const hierarchy h = new_plain_hierarchy(diffusion(rim().side, 0), (rap_amg_options){0});
    const int64_t rows = h.a.rows;
    const rap_solve_options options = {.tolerance = 1e-4, .norm = RAP_NORM_PRECONDITIONED};
    const solution s = try_solve(&h, ones(rows), NULL, options);
    number *r = reference_spmv(h.a, s.x);
    for (int64_t i = 0; i < rows; i++)
        r[i] = 1 - r[i];
    const number *of_r = apply(&h, r);
    const number *of_b = apply(&h, ones(rows));
    const double expected =
        sqrt(creal(reference_dot(of_r, of_r, rows) / reference_dot(of_b, of_b, rows)));
    ck_assert_double_eq_tol(s.report.tested_residual, expected, 1e-6 * expected);
}

START_TEST(a_tolerance_may_be_relative_to_the_first_residual)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    const number *b = ones(h.a.rows);
    rap_solve_options options = {.tolerance = 1e-3};
    const solution first = try_solve(&h, b, NULL, options);
    ck_assert_int_eq(try_solve(&h, b, first.x, options).report.iterations, 0);
    options.relative_to = RAP_BASELINE_FIRST_RESIDUAL;
    const solution second = try_solve(&h, b, first.x, options);
    ASSERT_OK(h.ctx, second.status);
    ck_assert_double_eq_tol(second.report.tested_residual,
                            second.report.residual / first.report.residual, 1e-12);
    ck_assert_double_le(second.report.tested_residual, 1e-3);
}

/* With b = A * 1, the scaled residual of these is far larger than the plain one. */
START_TEST(ordinary_problems_take_at_most_one_more_iteration)
{
    static const char *const names[] = {"1138_bus", "hypre_beam_tet", "pyamg_bar",
                                        "pyamg_ldg_diffusion"};
    host_matrix a;
    if (!read_shared(names[_i / MAIN_METHODS], DOUBLE_32, &a))
        return;
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    const number *b = reference_spmv(a, ones(a.rows));
    const solution plain = try_solve(&h, b, NULL, (rap_solve_options){.norm = RAP_NORM_PLAIN});
    const solution both = try_solve(&h, b, NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, both.status);
    ck_assert_int_le(both.report.iterations, plain.report.iterations + 1);
}

/* When the plain residual of these is met, x is still off by 1e-4 and by 1e-2. */
START_TEST(stiff_structures_go_on_until_x_is_right)
{
    host_matrix a;
    if (!read_shared(_i / MAIN_METHODS ? "bcsstk18" : "bcsstk15", DOUBLE_32, &a))
        return;
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    const solution s = try_solve(&h, reference_spmv(a, ones(a.rows)), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, ones(a.rows), a.rows, _i / MAIN_METHODS ? 1e-4 : 1e-5);
}

/* For some tolerance, the last restart has next to nothing left to gain in the plain norm. */
START_TEST(a_short_last_restart_is_no_stagnation)
{
    const hierarchy h = new_plain_hierarchy(penalised(convection_grid, 1e6), (rap_amg_options){0});
    const number *b = reference_spmv(h.a, smooth_solution(rim().side));
    for (int trial = 0; trial < test_size(40, 10); trial++) {
        const size_t mark = keep_mark();
        const rap_solve_options options = {.tolerance = 1e-6 * pow(0.8, trial), .restart = 2};
        ASSERT_OK(h.ctx, try_solve(&h, b, NULL, options).status);
        release_to(mark);
    }
}

/* On the larger grid, rounding x alone leaves a residual above 1e-5. */
START_TEST(the_default_tolerance_follows_the_type)
{
    const matrix_form form = {.type = type_at(_i / 2)};
    const host_matrix a = grid(_i % 2 ? test_size(40000, 2500) : 100);
    const hierarchy exact = new_plain_hierarchy(a, (rap_amg_options){0});
    const hierarchy h = new_hierarchy(new_context(), a, form, (rap_amg_options){0});
    const solution s = try_solve(&h, ones(a.rows), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, try_solve(&exact, ones(a.rows), NULL, (rap_solve_options){0}).x, a.rows,
                       1e-4);
}

/* Nearly singular. An x near 1e15 is spaced too widely to solve it, though rounding may cancel. */
START_TEST(a_residual_that_is_only_rounding_is_no_success)
{
    const double links[] = {0.2, 0.6, 0.3};
    const host_matrix a = scaled_matrix(chain(4), 0);
    for (int i = 0; i < COUNT(links); i++) {
        number *edge = a.values + a.offsets[i + 1];
        edge[-2] += links[i];
        edge[-1] = edge[0] = -links[i];
        edge[1] = links[i];
    }
    a.values[0] += (1 + _i) * 1e-15;
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    const solution s = try_solve(&h, ones(4), NULL, (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "singular");
    ck_assert_double_gt(s.report.residual, 1e-4);
}

/* 3 x is not 1, but rounds to it. */
START_TEST(a_residual_that_rounds_to_zero_is_summed_again)
{
    const test_type type = type_at(_i);
    const number entry = is_complex(type.value) ? make_number(0, 3) : 3;
    const hierarchy h = new_hierarchy(new_context(), scaled_matrix(identity_matrix(1), entry),
                                      (matrix_form){.type = type}, (rap_amg_options){0});
    const solution s = try_solve(&h, ones(1), NULL, (rap_solve_options){.tolerance = 1e-20});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "rounding");
    ck_assert_double_eq(s.report.residual, is_single(type.value) ? 0x1p-25 : 0x1p-54);
}

START_TEST(a_solve_without_an_update_is_for_the_current_values)
{
    const int rows = usual_rows();
    host_matrix (*const form)(host_matrix) = _i % 2 ? disordered : without_zeros;
    const matrix_form place = {DOUBLE_32, (placement)(_i / 2), 0};
    const rap_amg_options options = {.smoother = (rap_smoother)(_i % 4)};
    hierarchy h = new_hierarchy(new_context(), form(grid(rows)), place, options);
    const int64_t first = count_iterations(&h);
    const host_matrix steps[] = {scaled_matrix(grid(rows), 5), convection_grid(rows), grid(rows)};
    for (int step = 0; step < COUNT(steps); step++) {
        h.a = form(steps[step]);
        write_values(h.matrix, h.a.values);
        const solution s = try_solve(&h, ones(rows), NULL, (rap_solve_options){0});
        ASSERT_OK(h.ctx, s.status);
        ck_assert_int_eq(s.report.krylov, step == 1 ? RAP_KRYLOV_GMRES : RAP_KRYLOV_CG);
        ck_assert_int_le(s.report.iterations, step == 2 ? first : 8 * first);
    }
}

START_TEST(bad_values_without_an_update_are_refused_until_they_are_mended)
{
    const hierarchy h = new_plain_hierarchy(grid(100), (rap_amg_options){0});
    const int64_t first = count_iterations(&h);
    write_values(h.matrix, with_entry(h.a, 55, 56, NAN).values);
    for (int repeat = 0; repeat < 2; repeat++) {
        const solution s = try_solve(&h, ones(100), ones(100), (rap_solve_options){0});
        ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_FINITE, "row 55");
        assert_same_bits(s.x, ones(100), 100);
    }
    write_values(h.matrix, h.a.values);
    ck_assert_int_eq(count_iterations(&h), first);
}

START_TEST(a_solution_may_not_lie_in_the_matrix)
{
    const hierarchy h = new_plain_hierarchy(grid(100), (rap_amg_options){0});
    const rap_csr csr = csr_of(h.matrix);
    const rap_vector *b = vector_for(&h, ones(100));
    rap_vector *x = NULL;
    ASSERT_OK(h.ctx, rap_vector_wrap(h.ctx, RAP_VALUE_DOUBLE, 100, csr.values, csr.memory, &x));
    ASSERT_STATUS(h.ctx, rap_amg_solve(h.amg, b, keep_dense(x), NULL, NULL),
                  RAP_ERROR_INVALID_ARGUMENT, "shares");
    ASSERT_STATUS(h.ctx, rap_amg_apply(h.amg, b, x), RAP_ERROR_INVALID_ARGUMENT, "shares");
}

void add_success_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fixed_rows_do_not_hide_the_others, 0,
                        test_size(6, 2) * MAIN_METHODS);
    tcase_add_loop_test(tests, each_method_takes_each_norm_that_sees_all_rows, 0, 12);
    tcase_add_test(tests, the_plain_norm_stops_early_and_a_guess_from_it_is_not_taken_for_solved);
    tcase_add_test(tests, the_preconditioned_norm_is_that_of_one_cycle);
    tcase_add_test(tests, a_tolerance_may_be_relative_to_the_first_residual);
    tcase_add_loop_test(tests, ordinary_problems_take_at_most_one_more_iteration, 0,
                        test_size(4 * MAIN_METHODS, 0));
    tcase_add_loop_test(tests, stiff_structures_go_on_until_x_is_right, 0,
                        test_size(2 * MAIN_METHODS, 0));
    tcase_add_test(tests, a_short_last_restart_is_no_stagnation);
    tcase_add_loop_test(tests, the_default_tolerance_follows_the_type, 0, 2 * type_count());
    tcase_add_loop_test(tests, a_residual_that_is_only_rounding_is_no_success, 0, 12);
    tcase_add_loop_test(tests, a_residual_that_rounds_to_zero_is_summed_again, 0, type_count());
    tcase_add_loop_test(tests, a_solve_without_an_update_is_for_the_current_values, 0,
                        test_size(2 * PLACEMENTS, 4));
    tcase_add_test(tests, bad_values_without_an_update_are_refused_until_they_are_mended);
    tcase_add_test(tests, a_solution_may_not_lie_in_the_matrix);
}
