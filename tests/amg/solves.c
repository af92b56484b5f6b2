/* The Krylov methods and their options. Loop indices are rap_krylov values. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

/* Nonsymmetric, except for CG. */
static hierarchy hierarchy_for(int krylov)
{
    const int rows = usual_rows();
    return new_plain_hierarchy(krylov == RAP_KRYLOV_CG ? grid(rows) : convection_grid(rows),
                               (rap_amg_options){0});
}

static solution solve_with(const hierarchy *h, int krylov, rap_solve_options options)
{
    options.krylov = (rap_krylov)krylov;
    return try_solve(h, ones(h->a.rows), NULL, options);
}

START_TEST(each_method_finds_the_solution_and_then_allocates_nothing)
{
    const hierarchy h = hierarchy_for(_i);
    generator random = {.state = 1, .inexact = true};
    const number *exact = random_numbers(&random, h.a.rows);
    const number *b = reference_spmv(h.a, exact);
    const rap_solve_options options = {sizeof options, (rap_krylov)_i, .tolerance = 1e-11};
    const solution s = try_solve(&h, b, NULL, options);
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_eq(s.report.krylov, _i == RAP_KRYLOV_AUTO ? RAP_KRYLOV_GMRES : _i);
    ck_assert(s.report.iterations <= 40 && s.report.seconds > 0);
    assert_values_near(s.x, exact, h.a.rows, 1e-7);

    const rap_vector *right_hand_side = vector_for(&h, b);
    rap_vector *x = vector_for(&h, NULL);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, rap_amg_solve(h.amg, right_hand_side, x, &options, NULL));
    assert_only_numeric_work(h.ctx, before);
    assert_same_bits(read_dense(x), s.x, h.a.rows);
}

START_TEST(an_initial_guess_is_used)
{
    const hierarchy h = hierarchy_for(_i);
    const rap_solve_options options = {.krylov = (rap_krylov)_i};
    const number *b = ones(h.a.rows);
    const solution rough = solve_with(&h, _i, (rap_solve_options){.tolerance = 1e-5});
    const solution resumed = try_solve(&h, b, rough.x, options);
    ASSERT_OK(h.ctx, resumed.status);
    ck_assert_int_lt(resumed.report.iterations, solve_ones(&h, options));

    const solution again = try_solve(&h, b, resumed.x, options);
    ASSERT_OK(h.ctx, again.status);
    ck_assert_int_eq(again.report.iterations, 0);
    assert_same_bits(again.x, resumed.x, h.a.rows);
}

typedef struct monitor {
    int64_t stop_at;
    int64_t calls;
    bool in_order;
    double first, last;
} monitor;

static int watch(void *user, int64_t iteration, double residual)
{
    monitor *seen = user;
    seen->in_order &= iteration == seen->calls++;
    seen->first = iteration == 0 ? residual : seen->first;
    seen->last = residual;
    return iteration == seen->stop_at;
}

START_TEST(monitor_sees_every_iteration_and_can_stop)
{
    static const int64_t stops[] = {-1, 0, 2};
    const hierarchy h = hierarchy_for(_i);
    for (int i = 0; i < COUNT(stops); i++) {
        monitor seen = {.stop_at = stops[i], .in_order = true};
        const solution s = solve_with(
            &h, _i, (rap_solve_options){.restart = 3, .monitor = watch, .monitor_user = &seen});
        ck_assert(seen.in_order && seen.calls == s.report.iterations + 1);
        ck_assert_double_eq_tol(seen.first, 1, 1e-12);
        ck_assert_double_eq_tol(seen.last, s.report.residual, 0.01 * s.report.residual);
        ck_assert_int_eq(s.report.stop, i ? RAP_STOP_MONITOR : RAP_STOP_CONVERGED);
        ck_assert(i == 0 || s.report.iterations == stops[i]);
    }
}

START_TEST(iteration_limit_returns_what_was_reached)
{
    const hierarchy h = hierarchy_for(_i);
    const solution two = solve_with(&h, _i, (rap_solve_options){.max_iterations = 2});
    ASSERT_STATUS(h.ctx, two.status, RAP_ERROR_NOT_CONVERGED, "not converged");
    ck_assert(two.report.stop == RAP_STOP_MAX_ITERATIONS && two.report.iterations == 2);
    ck_assert_double_lt(two.report.residual, 1);

    const solution none = solve_with(&h, _i, (rap_solve_options){.max_iterations = RAP_NONE});
    ck_assert(none.report.stop == RAP_STOP_MAX_ITERATIONS && none.report.iterations == 0);
    ck_assert_double_eq_tol(none.report.residual, 1, 1e-12);
}

START_TEST(absolute_tolerance_is_enough)
{
    const hierarchy h = hierarchy_for(_i);
    const rap_solve_options relative = {.krylov = (rap_krylov)_i, .tolerance = 1e-4};
    const rap_solve_options absolute = {.krylov = (rap_krylov)_i,
                                        .tolerance = RAP_NONE,
                                        .absolute_tolerance = 1e-4 * sqrt((double)h.a.rows)};
    ck_assert_int_eq(solve_ones(&h, absolute), solve_ones(&h, relative));
}

/* A recurrence's residual would reach this tolerance. The true one cannot. */
START_TEST(a_tolerance_below_the_precision_is_not_reported_as_met)
{
    const hierarchy h = hierarchy_for(_i);
    const solution s = solve_with(&h, _i, (rap_solve_options){.tolerance = 1e-19});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "not converged");
    ck_assert_int_eq(s.report.stop, RAP_STOP_STAGNATED);
    ck_assert_double_lt(s.report.residual, 1e-11);
}

START_TEST(right_side_may_be_zero_tiny_or_huge)
{
    static const double sizes[] = {1, 0, 0x1p-100, 0x1p100};
    const hierarchy h = hierarchy_for(_i);
    number *b = ones(h.a.rows);
    int64_t iterations = 0;
    for (int i = 0; i < COUNT(sizes); i++) {
        for (int64_t k = 0; k < h.a.rows; k++)
            b[k] = sizes[i];
        const rap_solve_options options = {.krylov = (rap_krylov)_i, .tolerance = 1e-4};
        const solution s = try_solve(&h, b, sizes[i] == 0 ? ones(h.a.rows) : NULL, options);
        ASSERT_OK(h.ctx, s.status);
        iterations = i ? iterations : s.report.iterations;
        ck_assert_int_eq(s.report.iterations, sizes[i] == 0 ? 0 : iterations);
        if (sizes[i] == 0)
            assert_values_near(s.x, b, h.a.rows, 0);
    }
}

START_TEST(gmres_takes_any_restart_in_any_order)
{
    static const int64_t restarts[] = {1, 1000, 4};
    const hierarchy h = hierarchy_for(RAP_KRYLOV_GMRES);
    int64_t iterations[COUNT(restarts)];
    for (int i = 0; i < COUNT(restarts); i++)
        iterations[i] = solve_ones(&h, (rap_solve_options){.restart = restarts[i]});
    ck_assert(iterations[1] <= iterations[0] && iterations[1] <= iterations[2]);
}

START_TEST(cg_names_an_indefinite_matrix_and_auto_goes_on_with_gmres)
{
    const hierarchy h = new_plain_hierarchy(
        shifted_grid(100, -0.5), (rap_amg_options){.method = METHODS[_i], .coarse_rows = 40});
    const solution cg = solve_with(&h, RAP_KRYLOV_CG, (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, cg.status, RAP_ERROR_INDEFINITE, "indefinite");
    ck_assert_int_eq(cg.report.stop, RAP_STOP_INDEFINITE);

    const solution chosen = solve_with(&h, RAP_KRYLOV_AUTO, (rap_solve_options){.restart = 100});
    ASSERT_OK(h.ctx, chosen.status);
    ck_assert_int_eq(chosen.report.krylov, RAP_KRYLOV_GMRES);
}

START_TEST(auto_follows_the_symmetry_of_the_current_values)
{
    const host_matrix symmetric = grid(usual_rows());
    hierarchy h = new_plain_hierarchy(symmetric, (rap_amg_options){0});
    const host_matrix steps[] = {symmetric, with_entry(symmetric, 40, 41, -0.5), symmetric};
    for (int i = 0; i < COUNT(steps); i++) {
        ASSERT_OK(h.ctx, update_values(&h, steps[i], RAP_REUSE_GALERKIN));
        ck_assert_int_eq(solve_with(&h, RAP_KRYLOV_AUTO, (rap_solve_options){0}).report.krylov,
                         i == 1 ? RAP_KRYLOV_GMRES : RAP_KRYLOV_CG);
    }
}

START_TEST(plain_cycling_stops_when_it_diverges)
{
    const hierarchy h =
        new_plain_hierarchy(shifted_grid(400, -2.5), (rap_amg_options){.max_levels = 1});
    const solution s = solve_with(&h, RAP_KRYLOV_NONE, (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "not converged");
    ck_assert_int_lt(s.report.iterations, 1000);
}

START_TEST(each_stop_has_its_own_text)
{
    for (int i = 0; i <= RAP_STOP_INCONSISTENT + 1; i++)
        for (int j = 0; j < i; j++)
            ck_assert_str_ne(rap_stop_string((rap_stop)i), rap_stop_string((rap_stop)j));
}

void add_solve_tests(TCase *tests)
{
    const int first = RAP_KRYLOV_CG;
    const int end = RAP_KRYLOV_NONE + 1;
    tcase_add_loop_test(tests, each_method_finds_the_solution_and_then_allocates_nothing, 0, end);
    tcase_add_loop_test(tests, an_initial_guess_is_used, first, end);
    tcase_add_loop_test(tests, monitor_sees_every_iteration_and_can_stop, first, end);
    tcase_add_loop_test(tests, iteration_limit_returns_what_was_reached, first, end);
    tcase_add_loop_test(tests, absolute_tolerance_is_enough, first, end);
    tcase_add_loop_test(tests, a_tolerance_below_the_precision_is_not_reported_as_met, first, end);
    tcase_add_loop_test(tests, right_side_may_be_zero_tiny_or_huge, first, end);
    tcase_add_test(tests, gmres_takes_any_restart_in_any_order);
    tcase_add_loop_test(tests, cg_names_an_indefinite_matrix_and_auto_goes_on_with_gmres, 0,
                        MAIN_METHODS);
    tcase_add_test(tests, auto_follows_the_symmetry_of_the_current_values);
    tcase_add_test(tests, plain_cycling_stops_when_it_diverges);
    tcase_add_test(tests, each_stop_has_its_own_text);
}
