/* The 1-norm and the least number of iterations. Loop indices are rap_krylov values. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/columns.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

typedef struct known_system {
    hierarchy h;
    const number *x, *b;
} known_system;

static known_system with_solution(host_matrix a)
{
    generator random = {.state = 1, .inexact = true};
    const number *x = random_numbers(&random, a.rows);
    return (known_system){new_plain_hierarchy(a, (rap_amg_options){0}), x, reference_spmv(a, x)};
}

/* Nonsymmetric, except for CG. */
static known_system system_for(int krylov)
{
    const int rows = usual_rows();
    return with_solution(krylov == RAP_KRYLOV_CG ? grid(rows) : convection_grid(rows));
}

/* x may be NULL, for zeros. */
static double l1_residual(host_matrix a, const number *x, const number *b)
{
    const number *image = x ? reference_spmv(a, x) : NULL;
    double sum = 0;
    for (int64_t i = 0; i < a.rows; i++)
        sum += cabs(b[i] - (image ? image[i] : 0));
    return sum;
}

static double l1_reduction(host_matrix a, const number *x, const number *b)
{
    return l1_residual(a, x, b) / l1_residual(a, NULL, b);
}

static int note_residual(void *user, int64_t iteration, double residual)
{
    (void)iteration;
    *(double *)user = residual;
    return 0;
}

START_TEST(the_solve_ends_at_the_first_iterate_within_the_l1_tolerance)
{
    const known_system s = system_for(_i);
    double believed = 0;
    rap_solve_options options = {.krylov = (rap_krylov)_i,
                                 .tolerance = 1e-9,
                                 .restart = 4,
                                 .monitor = note_residual,
                                 .monitor_user = &believed,
                                 .norm = RAP_NORM_L1};
    const solution found = try_solve(&s.h, s.b, NULL, options);
    const double reduction = l1_reduction(s.h.a, found.x, s.b);
    ASSERT_OK(s.h.ctx, found.status);
    assert_values_near(found.x, s.x, s.h.a.rows, 1e-5);
    ck_assert_double_eq_tol(found.report.tested_residual, reduction, 1e-3 * reduction);
    ck_assert_double_eq_tol(believed, reduction, 1e-3 * reduction);

    options.max_iterations = found.report.iterations - 1;
    const solution cut = try_solve(&s.h, s.b, NULL, options);
    ck_assert_int_eq(cut.report.stop, RAP_STOP_MAX_ITERATIONS);
    ck_assert_double_gt(l1_reduction(s.h.a, cut.x, s.b), options.tolerance);
}

START_TEST(the_l1_norm_serves_both_other_tolerances)
{
    const known_system s = system_for(_i);
    const number *guess = ones(s.h.a.rows);
    const double first = l1_residual(s.h.a, guess, s.b);
    const solution relative =
        try_solve(&s.h, s.b, guess,
                  (rap_solve_options){.krylov = (rap_krylov)_i,
                                      .tolerance = 1e-5,
                                      .norm = RAP_NORM_L1,
                                      .relative_to = RAP_BASELINE_FIRST_RESIDUAL});
    const solutions absolute =
        solve_columns(&s.h, (columns){1, s.b, RAP_LAYOUT_COLUMN_MAJOR}, guess,
                      (rap_solve_options){.krylov = (rap_krylov)_i,
                                          .tolerance = RAP_NONE,
                                          .absolute_tolerance = 1e-5 * first,
                                          .norm = RAP_NORM_L1});
    ASSERT_OK(s.h.ctx, absolute.status);
    ASSERT_OK(s.h.ctx, relative.status);
    ck_assert_double_le(l1_residual(s.h.a, relative.x, s.b), 1e-5 * first);
    ck_assert_int_eq(absolute.reports->iterations, relative.report.iterations);
}

START_TEST(gmres_follows_a_complex_residual)
{
    const matrix_form form = {.type = {RAP_VALUE_COMPLEX_DOUBLE, RAP_INDEX_32}};
    if (!has_type(form.type))
        return;
    const host_matrix a = shifted_grid(usual_rows(), 0.3 * I);
    const hierarchy h = new_hierarchy(new_context(), a, form, (rap_amg_options){0});
    double believed = 0;
    const solution found = try_solve(&h, ones(a.rows), NULL,
                                     (rap_solve_options){.krylov = RAP_KRYLOV_GMRES,
                                                         .monitor = note_residual,
                                                         .monitor_user = &believed,
                                                         .norm = RAP_NORM_L1});
    const double reduction = l1_reduction(a, found.x, ones(a.rows));
    ASSERT_OK(h.ctx, found.status);
    ck_assert_double_eq_tol(believed, reduction, 1e-3 * reduction);
}

START_TEST(each_column_has_its_own_l1_norm_and_least_iterations)
{
    enum { COLUMNS = 4, LEAST = 5 };
    const known_system s = system_for(_i);
    const int64_t rows = s.h.a.rows;
    generator random = {.state = 2, .inexact = true};
    const columns b = {COLUMNS, random_numbers(&random, COLUMNS * rows), RAP_LAYOUT_ROW_MAJOR};
    const rap_solve_options options = {.krylov = (rap_krylov)_i,
                                       .tolerance = _i % 2 ? 0.5 : 1e-7,
                                       .norm = RAP_NORM_L1,
                                       .min_iterations = LEAST};
    const solutions all = solve_columns(&s.h, b, NULL, options);
    ASSERT_OK(s.h.ctx, all.status);
    for (int col = 0; col < COLUMNS; col++) {
        const number *side = b.values + col * rows;
        const double reduction = l1_reduction(s.h.a, all.x + col * rows, side);
        ck_assert_double_eq_tol(all.reports[col].tested_residual, reduction, 1e-3 * reduction);
        ck_assert_int_ge(all.reports[col].iterations, LEAST);
        ck_assert_int_eq(all.reports[col].iterations,
                         try_solve(&s.h, side, NULL, options).report.iterations);
    }
}

START_TEST(least_iterations_are_made_from_a_guess_that_is_good_enough)
{
    const known_system s = system_for(_i);
    rap_solve_options options = {.krylov = (rap_krylov)_i, .tolerance = 1e-2, .restart = 2};
    const solution rough = try_solve(&s.h, s.b, NULL, options);
    for (int64_t least = 0; least <= 3; least++) {
        options.min_iterations = least;
        options.max_iterations = 3;
        const solution found = try_solve(&s.h, s.b, rough.x, options);
        ASSERT_OK(s.h.ctx, found.status);
        ck_assert_int_eq(found.report.iterations, least);
        ck_assert(least == 0 || found.report.residual < rough.report.residual);
    }
}

START_TEST(least_iterations_end_at_rounding)
{
    const known_system s = system_for(_i);
    const rap_solve_options options = {.krylov = (rap_krylov)_i, .min_iterations = 1000};
    const solution found = try_solve(&s.h, s.b, NULL, options);
    ASSERT_OK(s.h.ctx, found.status);
    ck_assert_int_lt(found.report.iterations, options.min_iterations);
    assert_values_near(found.x, s.x, s.h.a.rows, 1e-11);

    const solution zero = try_solve(&s.h, new_array(s.h.a.rows, sizeof(number)), NULL, options);
    ASSERT_OK(s.h.ctx, zero.status);
    ck_assert_int_eq(zero.report.iterations, 0);
}

void add_stopping_tests(TCase *tests)
{
    const int methods = RAP_KRYLOV_NONE + 1;
    tcase_add_loop_test(tests, the_solve_ends_at_the_first_iterate_within_the_l1_tolerance, 0,
                        methods);
    tcase_add_loop_test(tests, the_l1_norm_serves_both_other_tolerances, 0, methods);
    tcase_add_test(tests, gmres_follows_a_complex_residual);
    tcase_add_loop_test(tests, each_column_has_its_own_l1_norm_and_least_iterations, 0, methods);
    tcase_add_loop_test(tests, least_iterations_are_made_from_a_guess_that_is_good_enough, 0,
                        methods);
    tcase_add_loop_test(tests, least_iterations_end_at_rounding, 0, methods);
}
