/* Rows and columns in different scales. */
#include "amg/contrast_matrices.h"
#include "amg/hard_matrices.h"
#include "amg/suite.h"

#include <math.h>

static int side(void)
{
    return test_size(100, 20);
}

/* Each unknown in its own unit. */
static void assert_solves(const hierarchy *h, solved_problem p, int64_t most_iterations,
                          double error)
{
    const solution s = try_solve(h, p.b, NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    ck_assert_int_le(s.report.iterations, most_iterations);
    for (int64_t i = 0; i < p.a.rows; i++)
        ck_assert_double_le(cabs(s.x[i] - p.x[i]), error * cabs(p.x[i]));
}

static const scale_pattern PATTERNS[][2] = {{RANDOM_SCALES, UNSCALED},
                                            {UNSCALED, TWO_UNITS},
                                            {TWO_ROOTS, TWO_ROOTS},
                                            {TWO_UNITS, UNSCALED},
                                            {UNSCALED, RANDOM_SCALES}};

/* No scales can be told exactly from these. */
static const scale_pattern TWO_SIDED[][2] = {{OVER_ROOT_OF_DIAGONAL, OVER_ROOT_OF_DIAGONAL},
                                             {RANDOM_SCALES, TWO_UNITS},
                                             {RANDOM_SCALES, RANDOM_SCALES}};

static solved_problem scaled_at(solved_problem p, int i)
{
    return with_scales(p, PATTERNS[i][0], PATTERNS[i][1]);
}

START_TEST(scales_cost_few_iterations)
{
    const host_matrix inputs[] = {diffusion(side(), 0), convection_grid(side() * side()),
                                  generated("mesh:%d", test_size(16, 7))};
    for (int k = 0; k < test_size(COUNT(inputs), 2); k++) {
        const solved_problem p = scaled_at(manufactured(inputs[k]), _i / MAIN_METHODS);
        const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS]};
        const hierarchy plain = new_plain_hierarchy(inputs[k], options);
        const hierarchy h = new_plain_hierarchy(p.a, options);
        ck_assert(!(amg_report(plain.amg).notes & RAP_NOTE_SCALED));
        ck_assert(amg_report(h.amg).notes & RAP_NOTE_SCALED);
        assert_solves(&h, p, 2 * count_iterations(&plain) + 4, 1e-3);
    }
}

/* The coefficient jumps, so the diagonal does not tell the scales. */
START_TEST(a_symmetric_scaling_costs_few_iterations)
{
    const scale_pattern pattern = _i % 2 ? RANDOM_SCALES : OVER_ROOT_OF_DIAGONAL;
    const host_matrix a =
        _i / 2 ? layered_flow((layers){side(), side(), .contrast = 1e3}).a : diffusion(side(), 0);
    const solved_problem p = with_scales(manufactured(a), pattern, pattern);
    const hierarchy plain = new_plain_hierarchy(a, (rap_amg_options){0});
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
    assert_solves(&h, p, count_iterations(&plain) + 4, 1e-3);
}

/* A scale that is only near the right one would hide the middle layer. */
START_TEST(scaled_barriers_are_right)
{
    static const scale_pattern patterns[] = {RANDOM_SCALES, OVER_DIAGONAL, TWO_UNITS};
    const scale_pattern pattern = patterns[_i / 2];
    const solved_problem p = with_scales(layered_flow((layers){side(), side(), .contrast = 1e8}),
                                         _i % 2 ? UNSCALED : pattern, _i % 2 ? pattern : UNSCALED);
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
    assert_solves(&h, p, 30, 0.01);
}

/* With these, many rows have a diagonal that dwarfs their other entries, as a fixed row has. */
START_TEST(scales_of_a_wide_range_hide_no_barrier)
{
    const scale_pattern of_rows = _i ? RANDOM_SCALES : UNSCALED;
    const solved_problem once = with_scales(layered_flow((layers){side(), side(), .contrast = 1e8}),
                                            of_rows, RANDOM_SCALES);
    const solved_problem p = with_scales(once, of_rows, RANDOM_SCALES);
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
    assert_solves(&h, p, 30, 0.01);
}

START_TEST(other_scales_on_each_side_hide_no_barrier)
{
    for (int digits = 8; digits <= 18; digits += test_size(1, 4)) {
        const solved_problem flow = layered_flow((layers){20, 20, .contrast = pow(10, digits)});
        const solved_problem p =
            with_scales(with_scales(flow, RANDOM_SCALES, UNSCALED), RANDOM_SCALES, RANDOM_SCALES);
        const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
        if (digits <= 10 || try_solve(&h, p.b, NULL, (rap_solve_options){0}).status == RAP_SUCCESS)
            assert_solves(&h, p, 100, 0.05);
    }
}

static solved_problem two_sided_barriers(double contrast, int i)
{
    return with_scales(layered_flow((layers){side(), side(), .contrast = contrast}),
                       TWO_SIDED[i][0], TWO_SIDED[i][1]);
}

START_TEST(barriers_scaled_on_both_sides_are_right)
{
    for (int digits = 0; digits <= 10; digits += test_size(2, 8)) {
        const solved_problem p = two_sided_barriers(pow(10, digits), _i / MAIN_METHODS);
        const hierarchy h =
            new_plain_hierarchy(p.a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
        assert_solves(&h, p, 60, 0.01);
    }
}

/* A wind along the layers leaves x as it is. It varies, so that no scales make A symmetric. */
static solved_problem windy_barriers(int side, double contrast, scale_pattern rows,
                                     scale_pattern columns)
{
    const solved_problem p = layered_flow((layers){side, side, .contrast = contrast});
    for (int64_t i = 0; i < p.a.rows; i++) {
        for (int64_t k = p.a.offsets[i]; k < p.a.offsets[i + 1]; k++) {
            if (p.a.columns[k] != i - 1)
                continue;
            const number wind = p.a.values[k] * (0.1 + 0.2 * (double)i / (double)p.a.rows);
            p.a.values[k] += wind;
            p.a.values[k + 1] -= wind;
        }
    }
    return with_scales(p, rows, columns);
}

static const scale_pattern IN_A_WIND[][2] = {{RANDOM_SCALES, UNSCALED},
                                             {OVER_DIAGONAL, UNSCALED},
                                             {UNSCALED, RANDOM_SCALES},
                                             {RANDOM_SCALES, TWO_UNITS}};

/* Weaker options than the defaults may take all the iterations that a solve has. */
static void assert_right_or_fails(solved_problem p, rap_amg_options options, bool may_fail)
{
    const hierarchy h = new_plain_hierarchy(p.a, options);
    if (!may_fail || try_solve(&h, p.b, NULL, (rap_solve_options){0}).status == RAP_SUCCESS)
        assert_solves(&h, p, options.max_levels || options.method ? 1000 : 100, 0.05);
}

START_TEST(scaled_barriers_in_a_wind_are_right_or_fail)
{
    for (int k = 0; k < test_size(48, 2); k++) {
        const int digits = 6 + 3 * (k % 3);
        assert_right_or_fails(
            windy_barriers(16 + k, pow(10, digits), IN_A_WIND[_i][0], IN_A_WIND[_i][1]),
            (rap_amg_options){0}, digits > 6);
    }
}

/* The rows are scaled twice, so that no scales make the two sides alike. */
START_TEST(other_random_scales_on_each_side_go_with_a_wind)
{
    for (int digits = 0; digits <= 12; digits += test_size(3, 9)) {
        const solved_problem p =
            windy_barriers(test_size(32, 16), pow(10, digits), RANDOM_SCALES, RANDOM_SCALES);
        assert_right_or_fails(with_scales(p, RANDOM_SCALES, UNSCALED), (rap_amg_options){0},
                              digits > 9);
    }
}

/* Neither AIR's P nor a last level that is only smoothed fits a barrier. */
START_TEST(barriers_are_right_or_fail_under_weak_options)
{
    const rap_amg_options options[] = {
        {.method = RAP_METHOD_AIR}, {.max_levels = 2}, {.max_levels = 1}};
    const int side = test_size(48, 20);
    for (int digits = 8; digits <= test_size(10, 8); digits += 2) {
        const double contrast = pow(10, digits);
        assert_right_or_fails(layered_flow((layers){side, side, .contrast = contrast}), options[_i],
                              true);
        assert_right_or_fails(
            windy_barriers(side, contrast, OVER_ROOT_OF_DIAGONAL, OVER_ROOT_OF_DIAGONAL),
            options[_i], true);
    }
}

START_TEST(the_blind_spot_makes_up_for_what_the_cycle_hides)
{
    const solved_problem p = windy_barriers(48, 1e8, OVER_ROOT_OF_DIAGONAL, OVER_ROOT_OF_DIAGONAL);
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
    const hierarchy plain = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    double factor = 0;
    ASSERT_OK(plain.ctx, rap_amg_find_blind_spot(plain.amg, &factor));
    ck_assert_double_eq(factor, 1);
    ASSERT_STATUS(h.ctx, rap_amg_find_blind_spot(h.amg, NULL), RAP_ERROR_NULL_POINTER, "factor");
    ASSERT_OK(h.ctx, rap_amg_find_blind_spot(h.amg, &factor));
    ck_assert(factor > 1e6 && factor < 1e9);
    const rap_solve_options options = {.norm = RAP_NORM_PRECONDITIONED, .tolerance = 1e-3 / factor};
    const solution s = try_solve(&h, p.b, NULL, options);
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, p.x, p.a.rows, 0.01);
}

START_TEST(a_unit_diagonal_is_right_or_fails_at_any_contrast)
{
    const test_type type = type_at(_i);
    for (int digits = 2; digits <= 20; digits += test_size(2, 6)) {
        const size_t mark = keep_mark();
        const solved_problem p = two_sided_barriers(pow(10, digits), 0);
        const hierarchy h =
            new_hierarchy(new_context(), p.a, (matrix_form){.type = type}, (rap_amg_options){0});
        const solution s = try_solve(&h, p.b, NULL, (rap_solve_options){0});
        if (s.status == RAP_SUCCESS)
            assert_values_near(s.x, p.x, p.a.rows, 0.05);
        else
            ck_assert(digits > (is_single(type.value) ? 4 : 10) && *s.report.advice);
        release_to(mark);
    }
}

START_TEST(a_scaled_singular_matrix_needs_no_null_space)
{
    for (int m = side(); m >= test_size(12, side()); m -= 4) {
        const solved_problem p =
            with_scales(manufactured(neumann_grid(m * m)), TWO_SIDED[_i][0], TWO_SIDED[_i][1]);
        const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
        ASSERT_OK(h.ctx, try_solve(&h, p.b, NULL, (rap_solve_options){0}).status);
    }
}

START_TEST(constraint_rows_may_have_any_scale)
{
    static const double scales[] = {40, 1e-3, 1, 1e6};
    const solved_problem p =
        manufactured(with_hanging_points(grid(side() * side()), side(), scales[_i / MAIN_METHODS]));
    const hierarchy h =
        new_plain_hierarchy(p.a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    assert_solves(&h, p, 30, 1e-4);
}

START_TEST(every_type_is_scaled)
{
    const test_type type = type_at(_i);
    const solved_problem p = scaled_at(manufactured(grid(usual_rows())), _i % 2);
    const hierarchy h =
        new_hierarchy(new_context(), p.a, (matrix_form){type, (placement)(_i % PLACEMENTS), 0},
                      (rap_amg_options){0});
    assert_solves(&h, p, 20, is_single(type.value) ? 1e-2 : 1e-5);
}

START_TEST(a_scaled_hierarchy_follows_its_values)
{
    const solved_problem first = scaled_at(manufactured(diffusion(side(), 0)), _i);
    const solved_problem later = scaled_at(manufactured(diffusion(side(), 0.005)), _i);
    hierarchy h = new_plain_hierarchy(first.a, (rap_amg_options){0});
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, later.a, RAP_REUSE_AUTO));
    assert_only_numeric_work(h.ctx, before);
    assert_solves(&h, later, 30, 1e-3);
    h.a = first.a;
    write_values(h.matrix, first.a.values);
    assert_solves(&h, first, 30, 1e-3);
}

START_TEST(fixed_rows_go_with_scaled_columns)
{
    const region rim = {.side = side(), .has_rim = true};
    const host_matrix a =
        with_identity_rows(scaled_matrix(neumann_grid(side() * side()), 1e6), rim, false);
    const solved_problem p = with_scales(manufactured(a), UNSCALED, TWO_UNITS);
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
    assert_solves(&h, p, 30, 1e-3);
}

void add_scale_tests(TCase *tests)
{
    tcase_add_loop_test(tests, scales_cost_few_iterations, 0,
                        test_size(COUNT(PATTERNS), 3) * MAIN_METHODS);
    tcase_add_loop_test(tests, a_symmetric_scaling_costs_few_iterations, 0, test_size(4, 1));
    tcase_add_loop_test(tests, scaled_barriers_are_right, 0, test_size(6, 2));
    tcase_add_loop_test(tests, scales_of_a_wide_range_hide_no_barrier, 0, 2);
    tcase_add_test(tests, other_scales_on_each_side_hide_no_barrier);
    tcase_add_loop_test(tests, barriers_scaled_on_both_sides_are_right, 0,
                        test_size(COUNT(TWO_SIDED), 2) * MAIN_METHODS);
    tcase_add_loop_test(tests, scaled_barriers_in_a_wind_are_right_or_fail, 0, COUNT(IN_A_WIND));
    tcase_add_test(tests, other_random_scales_on_each_side_go_with_a_wind);
    tcase_add_loop_test(tests, barriers_are_right_or_fail_under_weak_options, 0, test_size(3, 1));
    tcase_add_test(tests, the_blind_spot_makes_up_for_what_the_cycle_hides);
    tcase_add_loop_test(tests, a_unit_diagonal_is_right_or_fails_at_any_contrast, 0, type_count());
    tcase_add_loop_test(tests, a_scaled_singular_matrix_needs_no_null_space, 0, COUNT(TWO_SIDED));
    tcase_add_loop_test(tests, constraint_rows_may_have_any_scale, 0,
                        test_size(4, 1) * MAIN_METHODS);
    tcase_add_loop_test(tests, every_type_is_scaled, 0, type_count());
    tcase_add_loop_test(tests, a_scaled_hierarchy_follows_its_values, 0, 2);
    tcase_add_test(tests, fixed_rows_go_with_scaled_columns);
}
