/* What is special to AMS: its spaces, regions that do not conduct, and complex matrices. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "coupled/direct.h"
#include "coupled/edges.h"
#include "coupled/suite.h"
#include "support/reference.h"

#include <math.h>

static const struct {
    double conductor, air;
} MASSES[] = {{1, 1}, {1, 1e-6}, {1e4, 1e-2}, {1, 0}, {0, 0}};

enum { REGULAR_MASSES = 3 };

static coupled_problem usual_edges(int dimensions, number conductor, number air)
{
    const int side = dimensions == 3 ? test_size(8, 7) : test_size(24, 10);
    return eddy_currents((edge_grid){dimensions, side, conductor, air});
}

/* For b = A y with a seeded y. A x is unique also where x is not. */
static solution solve_consistent(const hierarchy *h)
{
    const solution s =
        try_solve(h, reference_spmv(h->a, noise(h, 1, 2)), NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    return s;
}

START_TEST(x_is_right_also_where_little_conducts)
{
    coupled_problem problem = usual_edges(2 + _i % 2, MASSES[_i / 2].conductor, MASSES[_i / 2].air);
    problem.options.method = RAP_METHOD_AUTO;
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_AMS);
    ck_assert_int_eq(amg_report(h.amg).parts, 1 + problem.dimensions);
    const solution s = solve_consistent(&h);
    ck_assert_int_eq(s.report.krylov, RAP_KRYLOV_CG);
    ck_assert_int_le(s.report.iterations, 18);
    assert_values_near(s.x, direct_solve(h.a, reference_spmv(h.a, noise(&h, 1, 2))), h.a.rows,
                       1e-4);
}

/* Without a mass term, A x - A y is the curl of the curl of the error. */
START_TEST(air_needs_no_further_input)
{
    const int dimensions = 2 + _i % 2;
    const double conductor = MASSES[REGULAR_MASSES + _i / 2].conductor;
    const hierarchy h = new_plain_coupled_hierarchy(usual_edges(dimensions, conductor, 0));
    const solution s = solve_consistent(&h);
    ck_assert_int_le(s.report.iterations, 15);
    const number *y = noise(&h, 1, 2);
    number *error = new_array(h.a.rows, sizeof *error);
    for (int64_t i = 0; i < h.a.rows; i++)
        error[i] = s.x[i] - y[i];
    ck_assert_double_lt(cabs(reference_dot(error, error, h.a.rows)), 10 * (double)h.a.rows);
    ck_assert_double_lt(cabs(reference_dot(error, reference_spmv(h.a, error), h.a.rows)),
                        1e-12 * (double)h.a.rows);
    ck_assert_int_ne(try_solve(&h, y, NULL, (rap_solve_options){.max_iterations = 50}).status,
                     RAP_SUCCESS);
}

/* Fixes the edges of a perfect conductor that floats, by identity rows whose columns stay, or by
 * penalties. The other rows have a unit of their own. */
static coupled_problem with_fixed_edges(coupled_problem problem, double penalty)
{
    const double reluctivity = 1e6;
    const host_matrix a = problem.a;
    const host_matrix g = problem.gradient;
    for (int64_t i = 0; i < a.rows; i++) {
        bool is_fixed = g.offsets[i + 1] - g.offsets[i] == 2;
        for (int64_t at = g.offsets[i]; at < g.offsets[i + 1]; at++)
            is_fixed &= g.columns[at] < g.cols / 4;
        for (int64_t at = a.offsets[i]; at < a.offsets[i + 1]; at++) {
            a.values[at] *= is_fixed && penalty == 1 ? 0 : reluctivity;
            a.values[at] += is_fixed && a.columns[at] == i ? penalty : 0;
        }
    }
    return problem;
}

START_TEST(fixed_edges_may_be_identity_rows_or_penalties)
{
    const int dimensions = 2 + _i / 2;
    const double mass = 1e-3;
    hierarchy h = new_plain_coupled_hierarchy(usual_edges(dimensions, mass, mass));
    const host_matrix a =
        with_fixed_edges(usual_edges(dimensions, mass, mass), _i % 2 ? 1e30 : 1).a;
    ASSERT_OK(h.ctx, update_values(&h, a, RAP_REUSE_AUTO));
    const number *exact = noise(&h, 1, 2);
    const number *b = reference_spmv(usual_edges(dimensions, mass, mass).a, exact);
    const solution s = try_solve(&h, b, NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, 45);
    assert_values_near(s.x, direct_solve(a, b), a.rows, 1e-4);

    ASSERT_OK(h.ctx, update_values(&h, usual_edges(dimensions, mass, mass).a, RAP_REUSE_AUTO));
    assert_values_near(solve_consistent(&h).x, exact, a.rows, 1e-4);
}

START_TEST(iterations_hardly_grow_with_the_mesh)
{
    const edge_grid shape = {3, 20, MASSES[_i].conductor, MASSES[_i].air};
    const hierarchy h = new_plain_coupled_hierarchy(eddy_currents(shape));
    ck_assert_int_le(solve_consistent(&h).report.iterations, 18);
}

START_TEST(updates_follow_air_that_begins_and_ceases_to_conduct)
{
    hierarchy h = new_plain_coupled_hierarchy(usual_edges(3, 1, 0));
    for (int step = 1; step <= 2; step++) {
        ASSERT_OK(h.ctx, update_values(&h, usual_edges(3, 1, step % 2).a, RAP_REUSE_AUTO));
        ck_assert_int_le(solve_consistent(&h).report.iterations, 15);
    }
}

START_TEST(a_sweep_over_frequencies_is_a_series_of_updates)
{
    const matrix_form form = {.type = type_at(_i)};
    if (form.type.value != RAP_VALUE_COMPLEX_DOUBLE)
        return;
    hierarchy h = new_coupled_hierarchy(new_context(), usual_edges(3, I, 1e-4 * I), form);
    for (int decade = -1; decade <= 2; decade++) {
        const number mass = make_number(0, pow(10, decade));
        const host_matrix a = usual_edges(3, mass, 1e-4 * mass).a;
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, update_values(&h, a, RAP_REUSE_GALERKIN));
        assert_only_numeric_work(h.ctx, before);
        ck_assert_int_le(assert_solves_directly(&h, 1e-5), 30);
    }
}

START_TEST(the_parts_are_galerkin_products)
{
    const coupled_problem given = with_interpolations(usual_edges(3, 1, 1));
    const hierarchy h = new_plain_coupled_hierarchy(usual_edges(3, 1, 1));
    for (int k = 1; k < amg_report(h.amg).levels; k++) {
        const rap_level_report level = level_report(h.amg, k);
        if (level.level_in_part > 0)
            continue;
        const host_matrix p = level.part == RAP_PART_GRADIENT
                                  ? given.gradient
                                  : given.interpolations[level.part - RAP_PART_VECTOR_X];
        assert_matrix_near(
            read_matrix(level.a),
            reference_galerkin(RAP_VALUE_DOUBLE, reference_op(p, RAP_OP_TRANSPOSE), h.a, p), 1e-9);
    }
}

START_TEST(each_smoother_serves)
{
    coupled_problem problem = usual_edges(2, 1, 1);
    problem.options.smoother = (rap_smoother)(1 + _i);
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_le(assert_solves_directly(&h, 1e-6), 30);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 3);
}

START_TEST(mistakes_are_named)
{
    const coupled_problem good = eddy_currents((edge_grid){2, 5, 1, 1});
    coupled_problem bad = good;
    bad.vertices = NULL;
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "either the coordinates");
    bad = good;
    bad.gradient.rows = 0;
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "needs the gradient");
    bad.gradient = eddy_currents((edge_grid){2, 4, 1, 1}).gradient;
    assert_refused(bad, RAP_ERROR_SHAPE_MISMATCH, "the gradient has 32 rows");
    bad.gradient = reference_product(RAP_VALUE_DOUBLE, good.a, good.gradient);
    bad.gradient.values = ones(bad.gradient.nnz);
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "higher order");

    bad = good;
    bad.dimensions = 1;
    assert_refused(bad, RAP_ERROR_SHAPE_MISMATCH, "2 or 3");
    bad = good;
    number *points = ones(good.a.rows);
    points[7] = NAN;
    bad.vertices = points;
    assert_refused(bad, RAP_ERROR_NOT_FINITE, "coordinates");
    bad = good;
    bad.a = with_entry(good.a, 9, 9, 0);
    assert_refused(bad, RAP_ERROR_ZERO_DIAGONAL, "row 9 ");
    bad = good;
    bad.options.method = RAP_METHOD_AGGREGATION;
    assert_refused(bad, RAP_ERROR_UNSUPPORTED, "gradient is for the method ams");

    hierarchy h = new_plain_coupled_hierarchy(good);
    ASSERT_STATUS(h.ctx,
                  rap_amg_update(h.amg, new_plain_matrix(h.ctx, grid(16)), RAP_REUSE_REBUILD),
                  RAP_ERROR_SHAPE_MISMATCH, "edges");
}

void add_curl_tests(TCase *tests)
{
    tcase_add_loop_test(tests, x_is_right_also_where_little_conducts, 0, 2 * REGULAR_MASSES);
    tcase_add_loop_test(tests, air_needs_no_further_input, 0, 2 * (COUNT(MASSES) - REGULAR_MASSES));
    tcase_add_loop_test(tests, iterations_hardly_grow_with_the_mesh, 0,
                        test_size(COUNT(MASSES), 0));
    tcase_add_loop_test(tests, fixed_edges_may_be_identity_rows_or_penalties, 0, test_size(4, 2));
    tcase_add_test(tests, updates_follow_air_that_begins_and_ceases_to_conduct);
    tcase_add_loop_test(tests, a_sweep_over_frequencies_is_a_series_of_updates, 0, type_count());
    tcase_add_test(tests, the_parts_are_galerkin_products);
    tcase_add_loop_test(tests, each_smoother_serves, 0, smoother_count());
    tcase_add_test(tests, mistakes_are_named);
}
