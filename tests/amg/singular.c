/* Null spaces, given and not, and rows that are wholly zero. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>
#include <stdio.h>

static const double DEFECT = 1e-6;

static int side(void)
{
    return test_size(32, 10);
}

static double norm_of(const number *x, int64_t length)
{
    return sqrt(creal(reference_dot(x, x, length)));
}

static const number *consistent_b(host_matrix a)
{
    generator random = {.state = 3, .inexact = true};
    return reference_spmv(a, random_numbers(&random, a.rows));
}

/* Adds `fraction` of b's norm, spread evenly over the first `rows` rows. */
static number *with_defect(const number *b, int64_t length, int64_t rows, double fraction)
{
    const double defect = fraction * norm_of(b, length) / sqrt((double)rows);
    number *result = new_array(length, sizeof *result);
    for (int64_t i = 0; i < length; i++)
        result[i] = b[i] + (i < rows ? defect : 0);
    return result;
}

static void assert_bounded(const number *x, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        ck_assert_double_lt(cabs(x[i]), 100);
}

START_TEST(an_inconsistent_b_gives_the_least_residual_and_names_the_cause)
{
    const host_matrix a = floating_grids(side(), _i < 5 ? 1 : 3);
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    const number *b = with_defect(consistent_b(a), a.rows, side() * side(), DEFECT);
    rap_solve_options options = {.krylov = (rap_krylov)(_i % 5)};
    const solution s = try_solve(&h, b, NULL, options);
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "null space");
    ck_assert_int_eq(s.report.stop, RAP_STOP_INCONSISTENT);
    ck_assert_double_lt(s.report.residual, 1.1 * DEFECT);
    assert_bounded(s.x, a.rows);

    options.tolerance = 3 * DEFECT;
    ASSERT_OK(h.ctx, try_solve(&h, b, NULL, options).status);
}

static void remove_mean(number *x, int64_t length)
{
    number sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += x[i];
    for (int64_t i = 0; i < length; i++)
        x[i] -= sum / (double)length;
}

/* The cycle magnifies the defect, which must not pass for an error in x. */
START_TEST(a_defect_within_the_tolerance_is_solved_for_any_b)
{
    const host_matrix a = floating_grids(side(), 1);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i]});
    for (int seed = 0; seed < test_size(24, 3); seed++) {
        generator random = {.state = (uint64_t)seed, .inexact = true};
        number *x = random_numbers(&random, a.rows);
        const number *b = with_defect(reference_spmv(a, x), a.rows, a.rows, DEFECT);
        const solution s = try_solve(&h, b, NULL, (rap_solve_options){.tolerance = 3 * DEFECT});
        ASSERT_OK(h.ctx, s.status);
        for (int64_t i = 0; i < a.rows; i++)
            x[i] -= s.x[i];
        remove_mean(x, a.rows);
        ck_assert_double_lt(norm_of(x, a.rows), 3e-3 * norm_of(s.x, a.rows));
    }
}

START_TEST(more_null_vectors_than_are_searched_for_still_leave_the_best_iterate)
{
    const host_matrix a = floating_grids(test_size(16, 4), 20);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    const solution s = try_solve(&h, with_defect(consistent_b(a), a.rows, a.rows, DEFECT), NULL,
                                 (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "singular");
    ck_assert_double_lt(s.report.residual, 100 * DEFECT);
    assert_bounded(s.x, a.rows);
}

/* Solves with a defect along the null space, which must come off again. */
static void assert_removes(const hierarchy *h, const number *consistent, int64_t defect_rows,
                           rap_solve_options options)
{
    const int64_t rows = h->a.rows;
    const double tolerance = is_single(h->form.type.value) ? 1e-4 : 1e-8;
    const number *b = with_defect(consistent, rows, defect_rows, 0.75);
    options.tolerance = tolerance;
    const solution s = try_solve(h, b, ones(rows), options);
    ASSERT_OK(h->ctx, s.status);
    ck_assert_int_le(s.report.iterations, 25);
    ck_assert_double_lt(reference_residual(h->a, s.x, consistent), 5 * tolerance);
    ck_assert_double_eq_tol(s.report.removed_share,
                            0.75 * norm_of(consistent, rows) / norm_of(b, rows), 5 * tolerance);
    ck_assert_double_lt(cabs(reference_dot(ones(rows), s.x, defect_rows)),
                        tolerance * (double)rows);
}

START_TEST(the_constant_is_removed_from_b_and_x)
{
    const host_matrix a = floating_grids(side(), 1);
    const hierarchy h =
        new_hierarchy(new_context(), a, (matrix_form){.type = type_at(_i)}, (rap_amg_options){0});
    const rap_solve_options options = {.krylov = (rap_krylov)(_i % 4), .constant_null_space = 1};
    assert_removes(&h, consistent_b(a), a.rows, options);
}

/* The vectors are not orthogonal, one is repeated, and the constant completes them. */
START_TEST(vectors_in_any_scale_and_layout_are_removed)
{
    const int64_t piece = side() * side();
    const host_matrix a = floating_grids(side(), 3);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    const rap_array shape = {.rows = a.rows, .cols = 3, .layout = (rap_layout)(_i % 2)};
    number *vectors = new_array(array_extent(shape), sizeof *vectors);
    for (int64_t i = 0; i < 2 * piece; i++) {
        vectors[array_index(shape, i, 0)] = 1e-40;
        vectors[array_index(shape, i, 1)] = vectors[array_index(shape, i, 2)] = i < piece ? 7 : 0;
    }
    const rap_solve_options options = {
        .null_space = new_dense(h.ctx, shape, vectors, (placement)_i), .constant_null_space = 1};
    assert_removes(&h, consistent_b(a), piece, options);
}

static number scale_row(int64_t row, int64_t col, number value, const void *user)
{
    (void)col;
    (void)user;
    return value * (2 + sin(0.01 * (double)row));
}

/* The left null vector is not the constant, so an orthogonal projection would spoil a good b. */
START_TEST(a_nonsymmetric_matrix_needs_only_its_right_null_space)
{
    const host_matrix a = changed(floating_grids(side(), 1), scale_row, NULL);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    const rap_solve_options options = {.constant_null_space = 1};
    ck_assert_double_lt(try_solve(&h, consistent_b(a), NULL, options).report.removed_share, 1e-8);
    assert_removes(&h, consistent_b(a), a.rows, options);
}

static void assert_solve_fails(const hierarchy *h, rap_solve_options options, rap_status status,
                               const char *cause)
{
    const number *b = ones(h->a.rows);
    const solution s = try_solve(h, b, b, options);
    ASSERT_STATUS(h->ctx, s.status, status, cause);
    assert_same_bits(s.x, b, h->a.rows);
}

START_TEST(a_wrong_null_space_is_refused)
{
    const hierarchy h =
        new_plain_hierarchy(with_entry(neumann_grid(100), 37, 37, 5), (rap_amg_options){0});
    const struct {
        const rap_dense *vectors;
        rap_status status;
        const char *cause;
    } cases[] = {
        {vector_for(&h, ones(100)), RAP_ERROR_INVALID_ARGUMENT, "row 37"},
        {vector_for(&h, NULL), RAP_ERROR_NOT_FINITE, "null space"},
        {new_vector(h.ctx, RAP_VALUE_DOUBLE, 99, NULL, WRAP_HOST), RAP_ERROR_SHAPE_MISMATCH, "99"},
        {new_vector(h.ctx, RAP_VALUE_FLOAT, 100, NULL, WRAP_HOST), RAP_ERROR_TYPE_MISMATCH,
         "float"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        assert_solve_fails(&h, (rap_solve_options){.null_space = cases[i].vectors}, cases[i].status,
                           cases[i].cause);
    assert_solve_fails(&h, (rap_solve_options){.constant_null_space = 1},
                       RAP_ERROR_INVALID_ARGUMENT, "row 37");
}

START_TEST(a_null_space_is_refused_for_a_matrix_that_is_only_nearly_singular)
{
    const host_matrix floating = floating_grids(side(), 1);
    const region all = {.side = side(), .radius = 1};
    const region one = {.side = side(), .radius = 0.01};
    const host_matrix inputs[] = {with_penalty(floating, all, 1e-4),
                                  with_penalty(floating, all, 1e-11),
                                  with_penalty(floating, one, 1e-7)};
    const hierarchy h = new_plain_hierarchy(inputs[_i], (rap_amg_options){0});
    assert_solve_fails(&h, (rap_solve_options){.constant_null_space = 1},
                       RAP_ERROR_INVALID_ARGUMENT, "mass term");
    assert_solve_fails(&h, (rap_solve_options){.null_space = vector_for(&h, ones(h.a.rows))},
                       RAP_ERROR_INVALID_ARGUMENT, "vector 0");
}

static number blur(int64_t row, int64_t col, number value, const void *fraction)
{
    return value * (1 + *(const double *)fraction * sin((double)(row * row + col * col)));
}

/* As in a file with fewer digits. */
START_TEST(errors_of_both_signs_leave_a_matrix_singular)
{
    const double fraction = pow(10, -6 - 2 * _i);
    const host_matrix a = floating_grids(side(), 1);
    const hierarchy h = new_plain_hierarchy(changed(a, blur, &fraction), (rap_amg_options){0});
    const hierarchy clean = new_plain_hierarchy(a, (rap_amg_options){0});
    const rap_solve_options options = {.constant_null_space = 1};
    const solution s = try_solve(&h, consistent_b(a), NULL, options);
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, try_solve(&clean, consistent_b(a), NULL, options).x, a.rows, 1e-4);
    ASSERT_OK(h.ctx, try_solve(&h, consistent_b(h.a), NULL, (rap_solve_options){0}).status);
}

static void assert_leaves_out(const hierarchy *h, region inactive, rap_solve_options options)
{
    const solution s = try_solve(h, consistent_b(h->a), ones(h->a.rows), options);
    ASSERT_OK(h->ctx, s.status);
    ck_assert_int_le(s.report.iterations, 20);
    ck_assert(amg_report(h->amg).notes & RAP_NOTE_ZERO_ROWS);
    for (int64_t i = 0; i < h->a.rows; i++)
        ck_assert(!is_in_region(inactive, i) || s.x[i] == 0);
}

START_TEST(inactive_cells_are_left_out)
{
    const region hole = {.side = side(), .radius = 0.2};
    const host_matrix stored = with_inactive_cells(hole, _i < 4 ? 0.01 : 0);
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .smoother = (rap_smoother)(_i % 4)};
    const hierarchy h = new_plain_hierarchy(_i / 2 % 2 ? without_zeros(stored) : stored, options);
    assert_leaves_out(&h, hole, (rap_solve_options){.constant_null_space = _i >= 4});
    int first = 0;
    while (!is_in_region(hole, first))
        first++;
    char cause[32];
    (void)snprintf(cause, sizeof cause, "row %d ", first);
    assert_solve_fails(&h, (rap_solve_options){0}, RAP_ERROR_ZERO_DIAGONAL, cause);
}

START_TEST(cells_may_become_inactive_in_an_update)
{
    const region none = {.side = side()};
    const region hole = {.side = side(), .radius = 0.3};
    hierarchy h = new_plain_hierarchy(with_inactive_cells(none, 0.01),
                                      (rap_amg_options){.method = METHODS[_i]});
    ASSERT_OK(h.ctx, update_values(&h, with_inactive_cells(hole, 0.01),
                                   _i ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN));
    assert_leaves_out(&h, hole, (rap_solve_options){0});
    ASSERT_OK(h.ctx, update_values(&h, with_inactive_cells(none, 0.01), RAP_REUSE_GALERKIN));
    ck_assert_uint_eq(amg_report(h.amg).notes, 0);
}

START_TEST(a_zero_row_whose_column_is_not_zero_is_refused)
{
    const host_matrix good = with_inactive_cells((region){.side = 10, .radius = 0.05}, 0.01);
    hierarchy h = new_plain_hierarchy(good, (rap_amg_options){.method = METHODS[_i]});
    ASSERT_STATUS(h.ctx, update_values(&h, with_entry(good, 54, 55, -1), RAP_REUSE_GALERKIN),
                  RAP_ERROR_ZERO_DIAGONAL, "row 55");
}

void add_singular_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_inconsistent_b_gives_the_least_residual_and_names_the_cause, 0,
                        test_size(10, 2));
    tcase_add_loop_test(tests, a_defect_within_the_tolerance_is_solved_for_any_b, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, more_null_vectors_than_are_searched_for_still_leave_the_best_iterate,
                        0, test_size(1, 0));
    tcase_add_loop_test(tests, the_constant_is_removed_from_b_and_x, 0, type_count());
    tcase_add_loop_test(tests, vectors_in_any_scale_and_layout_are_removed, 0,
                        test_size(PLACEMENTS, 2));
    tcase_add_test(tests, a_nonsymmetric_matrix_needs_only_its_right_null_space);
    tcase_add_test(tests, a_wrong_null_space_is_refused);
    tcase_add_loop_test(tests, a_null_space_is_refused_for_a_matrix_that_is_only_nearly_singular, 0,
                        3);
    tcase_add_loop_test(tests, errors_of_both_signs_leave_a_matrix_singular, 0, 5);
    tcase_add_loop_test(tests, inactive_cells_are_left_out, 0, 6);
    tcase_add_loop_test(tests, cells_may_become_inactive_in_an_update, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, a_zero_row_whose_column_is_not_zero_is_refused, 0, MAIN_METHODS);
}
