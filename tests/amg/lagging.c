/* Updates that leave the coarse levels with their old values. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

static int side(void)
{
    return test_size(48, 20);
}

/* Finite volumes on a square, under a smooth coefficient that moves with time. */
typedef struct flow {
    double time;
    bool is_closed; /* else the pressure is given on the left */
    double barrier; /* if not 0, multiplies the faces on the middle line */
    double front;   /* the columns before this conduct 100 times less */
    double storage; /* added to the diagonal */
} flow;

static double conductivity(flow f, int x, int y)
{
    const double smooth = exp(sin(6.0 * x / side() - 6 * f.time) * cos(5.0 * y / side()));
    return x < f.front ? smooth / 100 : smooth;
}

static double face(flow f, int x, int y, int to_x, int to_y)
{
    const double mean = 2 / (1 / conductivity(f, x, y) + 1 / conductivity(f, to_x, to_y));
    return f.barrier > 0 && (x < side() / 2) != (to_x < side() / 2) ? f.barrier * mean : mean;
}

static void add_cell(host_matrix *a, flow f, int x, int y)
{
    static const int neighbours[][2] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    double diagonal = f.storage + (x == 0 && !f.is_closed ? 2 * conductivity(f, x, y) : 0);
    for (int n = 0; n < COUNT(neighbours); n++) {
        const int to_x = x + neighbours[n][0];
        const int to_y = y + neighbours[n][1];
        if (to_x < 0 || to_y < 0 || to_x == side() || to_y == side())
            continue;
        diagonal += face(f, x, y, to_x, to_y);
        add_entry(a, to_y * side() + to_x, -face(f, x, y, to_x, to_y));
    }
    add_entry(a, y * side() + x, diagonal);
    end_row(a);
}

static host_matrix matrix_of(flow f)
{
    const int64_t rows = (int64_t)side() * side();
    host_matrix a = start_matrix(rows, rows, 5 * rows);
    for (int i = 0; i < rows; i++)
        add_cell(&a, f, i % side(), i / side());
    return a;
}

/* Rough, and with a mean of zero. Its halves differ, so that it has a barrier's mode. */
static number *solution_for(const hierarchy *h, uint64_t seed)
{
    generator random = {.state = seed, .type = h->form.type.value, .inexact = true};
    number *x = random_numbers(&random, h->a.rows);
    for (int64_t i = 0; i < h->a.rows; i++)
        x[i] += i % side() < side() / 2 ? 3 : -3;
    const number mean = reference_dot(x, ones(h->a.rows), h->a.rows) / (double)h->a.rows;
    for (int64_t i = 0; i < h->a.rows; i++)
        x[i] -= mean;
    return x;
}

/* As a caller's own loop does, which tells the library nothing. */
static void run_cycles(const hierarchy *h, int count)
{
    const number *r = reference_spmv(h->a, solution_for(h, 1));
    for (int cycle = 0; cycle < count; cycle++)
        (void)apply(h, r);
}

static int64_t lag_after(hierarchy *h, int cycles, host_matrix a)
{
    run_cycles(h, cycles);
    ASSERT_OK(h->ctx, update_values(h, a, RAP_REUSE_AUTO));
    return amg_report(h->amg).coarse_lag;
}

static hierarchy new_lagging_hierarchy_with(host_matrix a, rap_amg_options options)
{
    hierarchy h = new_plain_hierarchy(scaled_matrix(a, 0.98), options);
    ck_assert_int_eq(lag_after(&h, 1, scaled_matrix(a, 0.99)), 0);
    ck_assert_int_eq(lag_after(&h, 1, a), 1);
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
    ck_assert(amg_report(h.amg).numeric_seconds == 0);
    return h;
}

static hierarchy new_lagging_hierarchy(host_matrix a)
{
    return new_lagging_hierarchy_with(a, (rap_amg_options){0});
}

typedef struct run {
    int64_t iterations, lagging_steps, tight_iterations;
} run;

/* Loose solves, and then a tight one on the same levels. */
static run run_steps(int variant, rap_reuse reuse)
{
    const rap_amg_options options = {.method = METHODS[variant == 1],
                                     .smoother = variant == 2 ? RAP_SMOOTHER_GAUSS_SEIDEL
                                                              : RAP_SMOOTHER_AUTO};
    const double sign = variant == 3 ? -0x1p-100 : 1;
    flow f = {.is_closed = variant == 4, .barrier = variant == 5 ? 1e-6 : 0};
    hierarchy h = new_plain_hierarchy(scaled_matrix(matrix_of(f), sign), options);
    rap_solve_options how = {.tolerance = 0.1, .constant_null_space = f.is_closed};
    run total = {0};
    for (uint64_t step = 1; step <= 20; step++) {
        f.time += 0.002;
        ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(matrix_of(f), sign), reuse));
        const solution s = try_solve(&h, reference_spmv(h.a, solution_for(&h, step)), NULL, how);
        ASSERT_OK(h.ctx, s.status);
        total.iterations += s.report.iterations;
        total.lagging_steps += amg_report(h.amg).coarse_lag > 0;
    }
    const number *exact = solution_for(&h, 0);
    how.tolerance = 1e-10;
    const solution tight = try_solve(&h, reference_spmv(h.a, exact), NULL, how);
    ASSERT_OK(h.ctx, tight.status);
    assert_values_near(tight.x, exact, h.a.rows, 1e-6);
    total.tight_iterations = tight.report.iterations;
    return total;
}

START_TEST(most_loose_steps_lag_and_take_hardly_more_iterations)
{
    const run chosen = run_steps(_i, RAP_REUSE_AUTO);
    const run fresh = run_steps(_i, RAP_REUSE_GALERKIN);
    ck_assert_int_eq(fresh.lagging_steps, 0);
    ck_assert_int_ge(chosen.lagging_steps, 15);
    ck_assert_int_le(10 * chosen.iterations, 11 * fresh.iterations);
    ck_assert_int_le(chosen.tight_iterations, fresh.tight_iterations + 2);
}

/* The first three leave every diagonal entry within a millionth of itself. */
START_TEST(a_change_in_any_modes_energy_ends_the_lag)
{
    const flow changes[][2] = {{{.barrier = 1e-7}, {.barrier = 2e-7}},
                               {{.barrier = 1e-7}, {.barrier = 4e-8}},
                               {{.is_closed = true}, {.is_closed = true, .storage = 1e-9}},
                               {{.storage = 1e-3}, {.storage = 3e-4}},
                               {{.is_closed = false}, {.is_closed = true}},
                               {{.front = 5}, {.front = 6}},
                               {{.time = 0}, {.time = 0.2}}};
    hierarchy h = new_lagging_hierarchy(matrix_of(changes[_i][0]));
    ck_assert_int_eq(lag_after(&h, 1, matrix_of(changes[_i][1])), 0);
    assert_galerkin_levels(&h);
}

START_TEST(max_drift_moves_the_end_of_the_lag_and_x_stays_right)
{
    const double factors[] = {20, 1.0 / 28, 26, 1.0 / 36};
    hierarchy h = new_lagging_hierarchy_with(matrix_of((flow){.barrier = 1e-5}),
                                             (rap_amg_options){.max_drift = 32});
    const host_matrix moved = matrix_of((flow){.barrier = 1e-5 * factors[_i]});
    ck_assert_int_eq(lag_after(&h, 1, moved), _i < 2 ? 2 : 0);
    const number *exact = solution_for(&h, 4);
    const solution s =
        try_solve(&h, reference_spmv(moved, exact), NULL, (rap_solve_options){.tolerance = 1e-11});
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, exact, h.a.rows, 1e-5);
}

START_TEST(a_higher_max_drift_lets_longer_steps_lag)
{
    const rap_amg_options options = {.max_drift = _i ? 4 : 2};
    hierarchy h = new_plain_hierarchy(matrix_of((flow){0}), options);
    (void)lag_after(&h, 10, scaled_matrix(h.a, 1.001));
    ck_assert_int_eq(lag_after(&h, 10, scaled_matrix(h.a, 1.001)), _i);
}

/* One cycle shows as much of an error as one on current levels does. */
START_TEST(small_changes_that_add_up_hide_no_error)
{
    const host_matrix first = matrix_of((flow){.barrier = 1e-6});
    hierarchy h = new_lagging_hierarchy(first);
    hierarchy fresh = new_plain_hierarchy(first, (rap_amg_options){0});
    const number *error = solution_for(&h, 2);
    int lagging_steps = 0;
    for (int step = 1; step <= 30; step++) {
        const double factor = pow(_i % 2 ? 1.04 : 0.96, step);
        const host_matrix a =
            _i / 2 ? scaled_matrix(first, factor) : matrix_of((flow){.barrier = 1e-6 * factor});
        lagging_steps += lag_after(&h, 0, a) > 0;
        ASSERT_OK(fresh.ctx, update_values(&fresh, a, RAP_REUSE_GALERKIN));
        const number *r = reference_spmv(a, error);
        const double ratio = creal(reference_dot(error, apply(&h, r), a.rows) /
                                   reference_dot(error, apply(&fresh, r), a.rows));
        ck_assert_msg(ratio > 0.5 && ratio < 1.5, "step %d shows %g of the error", step, ratio);
    }
    ck_assert_int_ge(lagging_steps, 10);
}

START_TEST(long_steps_neither_lag_nor_take_memory_for_it)
{
    hierarchy h = new_plain_hierarchy(matrix_of((flow){0}), (rap_amg_options){0});
    for (int step = 0; step < 3; step++) {
        (void)count_iterations(&h);
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(h.a, 1.001), RAP_REUSE_AUTO));
        assert_only_numeric_work(h.ctx, before);
        ck_assert_int_eq(amg_report(h.amg).coarse_lag, 0);
    }
    assert_galerkin_levels(&h);
}

START_TEST(more_cycles_end_the_lag_once_they_have_cost_an_update)
{
    hierarchy h = new_lagging_hierarchy(matrix_of((flow){0}));
    for (int step = 2; step < 10; step++)
        ck_assert_int_eq(lag_after(&h, 1, scaled_matrix(h.a, 1.001)), step);
    int steps = 0;
    while (lag_after(&h, 2, scaled_matrix(h.a, 1.001)) > 0)
        ck_assert_int_lt(++steps, 8);
    ck_assert_int_gt(steps, 0);
    assert_galerkin_levels(&h);
}

START_TEST(the_levels_catch_up_with_values_that_stay)
{
    hierarchy h = new_lagging_hierarchy(matrix_of((flow){0}));
    ck_assert_int_eq(lag_after(&h, 1, h.a), 1);
    if (_i == 0)
        ck_assert_int_eq(lag_after(&h, 20, h.a), 0);
    else
        ASSERT_OK(h.ctx, update_values(&h, h.a, RAP_REUSE_GALERKIN));
    assert_galerkin_levels(&h);
}

/* Nonsymmetric; with positive links; and not dominant. */
START_TEST(matrices_without_a_bound_on_their_energy_never_lag)
{
    const int rows = side() * side();
    const host_matrix matrices[] = {convection_grid(rows),
                                    with_entry(with_entry(grid(rows), 0, 1, 0.1), 1, 0, 0.1),
                                    shifted_grid(rows, -1e-4)};
    hierarchy h = new_plain_hierarchy(matrices[_i], (rap_amg_options){0});
    for (int step = 0; step < 5; step++)
        ck_assert_int_eq(lag_after(&h, 1, scaled_matrix(h.a, 1.001)), 0);
}

START_TEST(a_bad_value_is_found_while_the_levels_lag)
{
    const host_matrix good = matrix_of((flow){0});
    hierarchy h = new_lagging_hierarchy(good);
    run_cycles(&h, 1);
    ASSERT_STATUS(h.ctx, update_values(&h, with_entry(good, 5, 6, NAN), RAP_REUSE_AUTO),
                  RAP_ERROR_NOT_FINITE, "row 5");
    ck_assert_int_eq(lag_after(&h, 0, good), 0);
    assert_galerkin_levels(&h);
}

START_TEST(values_that_lose_their_symmetry_get_gmres_and_then_new_levels)
{
    hierarchy h = new_lagging_hierarchy(grid(side() * side()));
    const host_matrix skew = with_entry(with_entry(h.a, 0, 1, -1.2), 0, 0, 4.2);
    ck_assert_int_eq(lag_after(&h, 1, skew), 2);
    const solution s = try_solve(&h, reference_spmv(skew, solution_for(&h, 3)), NULL,
                                 (rap_solve_options){.tolerance = 0.1});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_eq(s.report.krylov, RAP_KRYLOV_GMRES);
    ck_assert_int_eq(lag_after(&h, 0, scaled_matrix(skew, 1.001)), 0);
}

void add_lagging_tests(TCase *tests)
{
    tcase_add_loop_test(tests, most_loose_steps_lag_and_take_hardly_more_iterations, 0,
                        test_size(6, 1));
    tcase_add_loop_test(tests, a_change_in_any_modes_energy_ends_the_lag, 0, 7);
    tcase_add_loop_test(tests, max_drift_moves_the_end_of_the_lag_and_x_stays_right, 0, 4);
    tcase_add_loop_test(tests, a_higher_max_drift_lets_longer_steps_lag, 0, 2);
    tcase_add_loop_test(tests, small_changes_that_add_up_hide_no_error, 0, test_size(4, 0));
    tcase_add_test(tests, long_steps_neither_lag_nor_take_memory_for_it);
    tcase_add_test(tests, more_cycles_end_the_lag_once_they_have_cost_an_update);
    tcase_add_loop_test(tests, the_levels_catch_up_with_values_that_stay, 0, 2);
    tcase_add_loop_test(tests, matrices_without_a_bound_on_their_energy_never_lag, 0, 3);
    tcase_add_test(tests, a_bad_value_is_found_while_the_levels_lag);
    tcase_add_test(tests, values_that_lose_their_symmetry_get_gmres_and_then_new_levels);
}
