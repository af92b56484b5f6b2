/* The defaults that only large levels get: aggressive coarsening, and mixed precision. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>
#include <stdlib.h>

/* A large level has 65,536 entries, and for a copy on the GPU half as many rows. */
static int large_side(void)
{
    return test_size(260, 116);
}

static host_matrix large_grid(void)
{
    return diffusion(large_side(), 0);
}

static bool may_round(void)
{
    return test_backend() == RAP_BACKEND_CPU || !test_is_small();
}

static bool is_mixed(const hierarchy *h)
{
    return level_report(h->amg, 0).is_mixed;
}

static bool is_aggressive(const hierarchy *h)
{
    return level_report(h->amg, 0).is_aggressive;
}

START_TEST(a_large_grid_gets_both_and_converges)
{
    const rap_amg_options neither = {.aggressive_levels = RAP_NONE,
                                     .mixed_precision = RAP_MIXED_OFF};
    const hierarchy h = new_plain_hierarchy(large_grid(), (rap_amg_options){0});
    const hierarchy plain = new_plain_hierarchy(h.a, neither);
    ck_assert(is_aggressive(&h) && !level_report(h.amg, 1).is_aggressive);
    ck_assert_int_eq(is_mixed(&h), may_round());
    ck_assert(!is_aggressive(&plain) && !is_mixed(&plain));
    ck_assert_double_le(amg_report(h.amg).operator_complexity,
                        0.65 * amg_report(plain.amg).operator_complexity);
    ck_assert_int_le(count_iterations(&h), count_iterations(&plain) + 2);
    assert_galerkin_levels(&h);
}

/* Links along the last axis of a cube of this side are 100 times as strong. */
static host_matrix with_strong_lines(host_matrix a, int64_t side)
{
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] += a.columns[k] == i                        ? 198
                           : llabs(a.columns[k] - i) == side * side ? -99
                                                                    : 0;
    return a;
}

START_TEST(a_heavy_second_level_is_coarsened_aggressively_too)
{
    const int side = 24;
    const hierarchy h = new_plain_hierarchy(with_strong_lines(generated("poisson7:%d", side), side),
                                            (rap_amg_options){0});
    const hierarchy one = new_plain_hierarchy(h.a, (rap_amg_options){.aggressive_levels = 1});
    ck_assert(level_report(h.amg, 1).is_aggressive && !level_report(h.amg, 2).is_aggressive);
    ck_assert_int_lt(amg_report(h.amg).bytes, amg_report(one.amg).bytes);
    ck_assert_int_le(count_iterations(&h), count_iterations(&one) + 2);
}

START_TEST(other_problems_are_not_coarsened_aggressively)
{
    const int rows = large_side() * large_side();
    const struct {
        host_matrix a;
        rap_amg_options options;
    } cases[] = {{grid(1600), {0}},
                 {generated("upwind:%d,diffusion=1e-3", large_side()), {0}},
                 {generated("mesh:18"), {0}},
                 {grid_with_linked_hubs(large_side(), 2), {0}},
                 {grid(rows), {.smoother = RAP_SMOOTHER_L1_JACOBI}},
                 {grid(rows), {.sweeps = 1}}};
    const hierarchy h = new_plain_hierarchy(cases[_i].a, cases[_i].options);
    ck_assert(!is_aggressive(&h));
}

START_TEST(mild_convection_is_coarsened_aggressively)
{
    const host_matrix a = convection_grid(large_side() * large_side());
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    const hierarchy plain =
        new_plain_hierarchy(a, (rap_amg_options){.aggressive_levels = RAP_NONE});
    ck_assert(is_aggressive(&h));
    ck_assert_int_le(count_iterations(&h), count_iterations(&plain) * 4 / 3);
}

static void add_multiple(number factor, const number *x, number *y, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        y[i] += factor * x[i];
}

/* The textbook method, which needs a linear and symmetric preconditioner. */
static number *own_cg(const hierarchy *h, const number *b, int iterations)
{
    const int64_t n = h->a.rows;
    number *x = new_array(n, sizeof *x);
    number *r = new_array(n, sizeof *r);
    number *p = new_array(n, sizeof *p);
    number rz = 1;
    add_multiple(1, b, r, n);
    for (int k = 0; k < iterations; k++) {
        const size_t mark = keep_mark();
        const number *z = apply(h, r);
        const number previous = rz;
        rz = reference_dot(r, z, n);
        for (int64_t i = 0; i < n; i++)
            p[i] = z[i] + rz / previous * p[i];
        const number *q = reference_spmv(h->a, p);
        const number alpha = rz / reference_dot(p, q, n);
        add_multiple(alpha, p, x, n);
        add_multiple(-alpha, q, r, n);
        release_to(mark);
    }
    return x;
}

START_TEST(the_cycle_serves_a_callers_cg_to_twelve_digits)
{
    const hierarchy h = new_plain_hierarchy(large_grid(), (rap_amg_options){.method = METHODS[_i]});
    generator random = {.inexact = true};
    const number *b = reference_spmv(h.a, random_numbers(&random, h.a.rows));
    const number *other = random_numbers(&random, h.a.rows);
    ck_assert_int_eq(is_mixed(&h), may_round());
    const number forth = reference_dot(other, apply(&h, b), h.a.rows);
    const number back = reference_dot(apply(&h, other), b, h.a.rows);
    assert_values_near(&forth, &back, 1, 1e-10);
    ck_assert_double_le(reference_residual(h.a, own_cg(&h, b, 20), b), 1e-12);
}

/* Their columns remain, and their ones are as large as the other rows' diagonals. */
START_TEST(the_cycle_serves_a_callers_cg_beside_identity_rows)
{
    const region rim = {.side = large_side(), .has_rim = true};
    const host_matrix a =
        with_identity_rows(scaled_matrix(generated("poisson5:%d", rim.side), 0.25), rim, false);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    number *b = new_array(a.rows, sizeof *b);
    for (int64_t i = 0; i < a.rows; i++)
        b[i] = is_in_region(rim, i) ? 1 : 1 / (double)a.rows;
    ck_assert_double_le(reference_residual(a, own_cg(&h, b, 20), b), 1e-8);
}

/* The factors are beyond a float's range. */
START_TEST(scale_and_sign_do_not_change_the_cycle)
{
    const double factors[] = {-0x1p-200, 0x1p+200};
    const hierarchy h = new_plain_hierarchy(large_grid(), (rap_amg_options){0});
    const hierarchy scaled =
        new_plain_hierarchy(scaled_matrix(h.a, factors[_i]), (rap_amg_options){0});
    number *expected = apply(&h, ones(h.a.rows));
    for (int64_t i = 0; i < h.a.rows; i++)
        expected[i] /= factors[_i];
    assert_values_near(apply(&scaled, ones(h.a.rows)), expected, h.a.rows, 0);
}

START_TEST(threads_and_the_budget_do_not_change_the_solution)
{
    const host_matrix a = _i == 0 ? large_grid() : generated("mesh:%d", test_size(42, 18));
    const number *first = NULL;
    for (int k = 0; k < test_size(COUNT(THREAD_COUNTS), 2); k++) {
        const hierarchy h = new_hierarchy(new_threaded_context(THREAD_COUNTS[k]), a,
                                          (matrix_form){.type = DOUBLE_32},
                                          (rap_amg_options){.plan_budget = k == 0 ? RAP_NONE : 0});
        const rap_solve_options solve = {.max_iterations = test_size(30, 2)};
        const number *x = try_solve(&h, ones(a.rows), NULL, solve).x;
        first = first ? first : x;
        assert_same_bits(x, first, a.rows);
    }
}

START_TEST(steps_allocate_nothing_after_the_first_solve)
{
    hierarchy h = new_plain_hierarchy(large_grid(), (rap_amg_options){0});
    const rap_vector *b = vector_for(&h, ones(h.a.rows));
    rap_vector *x = vector_for(&h, NULL);
    for (int step = 0; step < test_size(2, 1); step++) {
        ASSERT_OK(h.ctx, rap_amg_solve(h.amg, b, x, NULL, NULL));
        const rap_context_report before = context_report(h.ctx);
        const host_matrix later = diffusion(large_side(), 0.001 * (step + 1));
        ASSERT_OK(h.ctx, update_values(&h, later, RAP_REUSE_GALERKIN));
        ASSERT_OK(h.ctx, rap_amg_solve(h.amg, b, x, NULL, NULL));
        assert_only_numeric_work(h.ctx, before);
        ck_assert_double_le(reference_residual(later, read_dense(x), ones(h.a.rows)), 1.01e-8);
        ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    }
}

/* Rows that sum to `shift`, with entries that are not exact in 32 bits. */
static host_matrix floating_grid(double shift)
{
    const host_matrix a = with_inactive_cells((region){.side = large_side()}, shift);
    return scaled_matrix(a, 1.0 / 3);
}

static int64_t iterations_for_smooth_x(const hierarchy *h)
{
    number *x = new_array(h->a.rows, sizeof *x);
    for (int64_t i = 0; i < h->a.rows; i++)
        x[i] = cos(7 * (double)i / (double)h->a.rows);
    const solution s = try_solve(h, reference_spmv(h->a, x), NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    return s.report.iterations;
}

START_TEST(ill_conditioning_costs_no_iterations)
{
    const double shifts[] = {1e-11, 1e-3, 1e-13, 1e-9, 1e-7, 0};
    hierarchy h = new_plain_hierarchy(floating_grid(1e-3), (rap_amg_options){0});
    hierarchy exact = new_plain_hierarchy(h.a, (rap_amg_options){.mixed_precision = RAP_MIXED_OFF});
    for (int k = 0; k < test_size(COUNT(shifts), 2); k++) {
        ASSERT_OK(h.ctx, update_values(&h, floating_grid(shifts[k]), RAP_REUSE_GALERKIN));
        ASSERT_OK(exact.ctx, update_values(&exact, h.a, RAP_REUSE_GALERKIN));
        ck_assert_int_le(iterations_for_smooth_x(&h), iterations_for_smooth_x(&exact) + 1);
    }
}

START_TEST(rounding_follows_the_current_values)
{
    const region disc = {.side = large_side(), .radius = 0.2};
    const host_matrix mild = grid(large_side() * large_side());
    const host_matrix stiff = with_stiff_inclusion(mild, disc, 1e8);
    hierarchy h = new_plain_hierarchy(stiff, (rap_amg_options){0});
    ck_assert(!is_mixed(&h));
    ASSERT_OK(h.ctx, update_values(&h, mild, RAP_REUSE_GALERKIN));
    ck_assert_int_eq(is_mixed(&h), may_round());
    ASSERT_OK(h.ctx, update_values(&h, stiff, RAP_REUSE_GALERKIN));
    ck_assert(!is_mixed(&h));
}

START_TEST(high_contrast_costs_no_iterations)
{
    const host_matrix a = generated("diffusion2d:%d,contrast=1e%d", large_side(), 12 - 3 * _i);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    const hierarchy exact =
        new_plain_hierarchy(a, (rap_amg_options){.mixed_precision = RAP_MIXED_OFF});
    ck_assert_int_le(iterations_for_smooth_x(&h), iterations_for_smooth_x(&exact) + 1);
}

static host_matrix bilinear_grid(double height)
{
    return multilinear((box){.side = large_side(), .dimensions = 2, .sizes = {1, height}});
}

START_TEST(flat_elements_keep_32_bits)
{
    const hierarchy square = new_plain_hierarchy(bilinear_grid(1), (rap_amg_options){0});
    const hierarchy flat = new_plain_hierarchy(bilinear_grid(1e-3), (rap_amg_options){0});
    ck_assert_int_eq(level_report(square.amg, 0).entry_bits, may_round() ? 16 : 64);
    ck_assert_int_eq(level_report(flat.amg, 0).entry_bits, may_round() ? 32 : 64);
}

START_TEST(short_words_cost_at_most_an_iteration)
{
    const int64_t side = test_size(42, 22);
    const host_matrix a = _i == 0   ? with_strong_lines(generated("poisson7:%d", (int)side), side)
                          : _i == 1 ? generated("diffusion2d:%d,contrast=1e6", large_side())
                                    : generated("mesh:%d", (int)side);
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.mixed_precision = RAP_MIXED_SHORT});
    const hierarchy exact =
        new_plain_hierarchy(a, (rap_amg_options){.mixed_precision = RAP_MIXED_OFF});
    ck_assert_int_le(iterations_for_smooth_x(&h), iterations_for_smooth_x(&exact) + 1);
}

START_TEST(long_uneven_rows_get_three_entries_in_p)
{
    const rap_amg_options options = {.interpolation_entries = _i == 0 ? 0 : 4};
    const hierarchy h = new_plain_hierarchy(generated("mesh:18"), options);
    ck_assert_int_eq(longest_row(read_matrix(level_report(h.amg, 0).p)), _i == 0 ? 3 : 4);
    ck_assert_int_le(count_iterations(&h), 11);
}

START_TEST(scaled_corrections_for_a_sparser_p_leave_the_cycle_convergent)
{
    const hierarchy h =
        new_plain_hierarchy(generated("mesh:%d", test_size(50, 18)), (rap_amg_options){0});
    ck_assert_int_le(count_iterations(&h), 11);
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.krylov = RAP_KRYLOV_NONE}), 20);
}

enum { CUBE_SIDE = 24 };

static number make_seven_point(int64_t row, int64_t col, number value, const void *user)
{
    const int64_t distance = llabs(row - col);
    (void)value, (void)user;
    if (distance == 0)
        return 6;
    return -(distance == 1 || distance == CUBE_SIDE || distance == (int64_t)CUBE_SIDE * CUBE_SIDE);
}

/* Seven points in a pattern of 27 make long rows whose spectrum reaches 1. */
START_TEST(the_smoother_sees_where_the_spectrum_ends)
{
    const rap_amg_options options = {.aggressive_levels = 1};
    const host_matrix full = generated("poisson27:%d", CUBE_SIDE);
    const host_matrix padded = changed(full, make_seven_point, NULL);
    const hierarchy bare = new_plain_hierarchy(without_zeros(padded), options);
    hierarchy h = new_plain_hierarchy(_i == 0 ? padded : full, options);
    if (_i == 1) {
        ck_assert_int_le(count_iterations(&h), 9);
        ASSERT_OK(h.ctx, update_values(&h, padded, RAP_REUSE_GALERKIN));
        ck_assert_int_le(count_iterations(&h), 4 * count_iterations(&bare));
        ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    }
    ck_assert_int_le(count_iterations(&h), count_iterations(&bare) + 1);
}

START_TEST(a_w_cycle_is_not_rounded)
{
    const hierarchy h = new_plain_hierarchy(large_grid(), (rap_amg_options){.cycle = RAP_CYCLE_W});
    ck_assert(!is_mixed(&h));
    ck_assert_int_le(count_iterations(&h), 14);
}

START_TEST(the_peak_is_a_few_times_the_matrix)
{
    const host_matrix a = _i < 2 ? generated("poisson7:%d", 64) : generated("poisson5:%d", 600);
    const rap_amg_options options = {.plan_budget = _i % 2 ? RAP_NONE : 0};
    const hierarchy h = new_hierarchy(
        new_threaded_context(2), a, (matrix_form){.type = DOUBLE_32, .place = COPY_HOST}, options);
    (void)count_iterations(&h);
    const int64_t bytes_of_a = 12 * a.nnz + 4 * a.rows;
    ck_assert_int_le(context_report(h.ctx).peak_bytes, (_i % 2 ? 5 : 7) * bytes_of_a);
}

void add_large_level_tests(TCase *tests)
{
    tcase_add_test(tests, a_large_grid_gets_both_and_converges);
    tcase_add_loop_test(tests, a_heavy_second_level_is_coarsened_aggressively_too, 0,
                        test_size(1, 0));
    tcase_add_loop_test(tests, other_problems_are_not_coarsened_aggressively, 0, test_size(6, 2));
    tcase_add_loop_test(tests, mild_convection_is_coarsened_aggressively, 0, test_size(1, 0));
    tcase_add_test(tests, the_cycle_serves_a_callers_cg_beside_identity_rows);
    tcase_add_loop_test(tests, the_cycle_serves_a_callers_cg_to_twelve_digits, 0,
                        test_size(MAIN_METHODS, 1));
    tcase_add_loop_test(tests, scale_and_sign_do_not_change_the_cycle, 0, test_size(2, 1));
    tcase_add_loop_test(tests, threads_and_the_budget_do_not_change_the_solution, 0, 2);
    tcase_add_test(tests, steps_allocate_nothing_after_the_first_solve);
    tcase_add_test(tests, ill_conditioning_costs_no_iterations);
    tcase_add_loop_test(tests, high_contrast_costs_no_iterations, 0, test_size(3, 1));
    tcase_add_test(tests, rounding_follows_the_current_values);
    tcase_add_test(tests, flat_elements_keep_32_bits);
    tcase_add_loop_test(tests, short_words_cost_at_most_an_iteration, 0, test_size(3, 0));
    tcase_add_loop_test(tests, long_uneven_rows_get_three_entries_in_p, 0, test_size(2, 1));
    tcase_add_test(tests, scaled_corrections_for_a_sparser_p_leave_the_cycle_convergent);
    tcase_add_loop_test(tests, the_smoother_sees_where_the_spectrum_ends, 0, test_size(2, 1));
    tcase_add_test(tests, a_w_cycle_is_not_rounded);
    tcase_add_loop_test(tests, the_peak_is_a_few_times_the_matrix, 0, test_size(4, 0));
}
