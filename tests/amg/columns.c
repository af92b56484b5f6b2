/* Several right-hand sides in one cycle or solve. */
#include "support/columns.h"
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/variety.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>
#include <string.h>

START_TEST(each_column_gets_the_cycle_of_a_single_vector)
{
    const test_type type = type_at(_i < VARIETIES ? 0 : _i);
    const variety v = variety_at(_i % VARIETIES, type.value);
    generator random = {.state = (uint64_t)_i};
    hierarchy h = new_hierarchy(new_context(), v.a, random_form(&random, type), v.options);
    assert_cycles_as_alone(&h, 3 + _i % 7, _i);
    ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(v.a, 1.7), RAP_REUSE_GALERKIN));
    assert_cycles_as_alone(&h, 3 + _i % 7, _i + 1);
}

START_TEST(any_number_of_columns_may_follow_any_other)
{
    hierarchy h = new_plain_hierarchy(grid(64), (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    const int counts[] = {8, 0, 2, 4, 13, 3};
    for (int k = 0; k < COUNT(counts); k++) {
        const columns b = random_columns(&h, counts[k], k);
        assert_cycles_as_alone(&h, counts[k], k);
        assert_all_solved(&h, h.a, b,
                          solve_columns(&h, b, NULL, (rap_solve_options){.tolerance = 1e-3}), 1e-3);
        if (k == 3)
            ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    }
}

static const rap_solve_options SOLVES[] = {
    {.krylov = RAP_KRYLOV_CG},
    {.krylov = RAP_KRYLOV_GMRES, .restart = 4},
    {.krylov = RAP_KRYLOV_BICGSTAB},
    {.krylov = RAP_KRYLOV_NONE},
    {.norm = RAP_NORM_SCALED},
    {.norm = RAP_NORM_PRECONDITIONED},
    {.krylov = RAP_KRYLOV_GMRES, .norm = RAP_NORM_SCALED},
    {.krylov = RAP_KRYLOV_GMRES, .norm = RAP_NORM_PRECONDITIONED}};

/* The guesses are ever better and the sizes far apart, so no two columns take the same course. */
START_TEST(each_column_stops_by_its_own_residual)
{
    const host_matrix a = diffusion(test_size(30, 8), 0);
    const rap_amg_options options = {.coarse_rows = FEW_COARSE_ROWS,
                                     .mixed_precision = (rap_mixed_precision)(_i % 2)};
    const hierarchy h = new_plain_hierarchy(a, options);
    const int count = _i % 3 ? 6 : 4;
    const number *exact = random_columns(&h, count, _i).values;
    number *b = new_array(count * a.rows, sizeof *b);
    number *guess = new_array(count * a.rows, sizeof *guess);
    for (int64_t column = 0, k = 0; column < count; column++) {
        const number *image = reference_spmv(a, exact + k);
        const double size = pow(1e40, (double)column - 2);
        for (int64_t i = 0; i < a.rows; i++, k++) {
            b[k] = size * image[i];
            guess[k] = size * exact[k] * (1 - pow(0.03, (double)column));
        }
    }
    const solutions s =
        solve_columns(&h, (columns){count, b, (rap_layout)(_i % 2)}, guess, SOLVES[_i]);
    ASSERT_OK(h.ctx, s.status);
    for (int64_t column = 0, k = 0; column < count; column++, k += a.rows) {
        const solution alone = try_solve(&h, b + k, guess + k, SOLVES[_i]);
        ck_assert_int_eq(s.reports[column].iterations, alone.report.iterations);
        ck_assert_double_eq_tol(s.reports[column].residual, alone.report.residual, 1e-12);
        assert_values_near(s.x + k, alone.x, a.rows, 1e-10);
    }
    ck_assert_int_gt(s.reports[0].iterations, s.reports[count - 1].iterations);
}

START_TEST(each_type_solves_several_columns)
{
    const test_type type = sampled_type_at(_i);
    const variety v = variety_at((3 * _i + 1) % VARIETIES, type.value);
    const hierarchy h = new_hierarchy(new_context(), v.a, (matrix_form){.type = type}, v.options);
    const columns b = random_columns(&h, 4 + _i % 2, _i);
    assert_all_solved(&h, h.a, b,
                      solve_columns(&h, b, NULL, (rap_solve_options){.tolerance = 1e-3}), 1.1e-3);
}

START_TEST(a_singular_column_is_left_to_itself)
{
    const host_matrix a = neumann_grid(usual_rows());
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    columns b = random_columns(&h, 4, 0);
    number *consistent = new_array(b.count * a.rows, sizeof *consistent);
    for (int64_t k = 0; k < b.count * a.rows; k += a.rows)
        memcpy(consistent + k, reference_spmv(a, b.values + k),
               (size_t)a.rows * sizeof *consistent);
    number *spoilt = memcpy(new_array(b.count * a.rows, sizeof *spoilt), consistent,
                            (size_t)(b.count * a.rows) * sizeof *spoilt);
    for (int64_t i = 0; i < a.rows; i++)
        spoilt[2 * a.rows + i] += 0.01;
    b.values = spoilt;

    const solutions s = solve_columns(&h, b, NULL, (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "in column 2");
    ck_assert_int_eq(s.reports[2].stop, RAP_STOP_INCONSISTENT);
    ck_assert_double_le(reference_residual(a, s.x + 3 * a.rows, consistent + 3 * a.rows), 1e-8);

    const solutions projected =
        solve_columns(&h, b, NULL, (rap_solve_options){.constant_null_space = 1});
    assert_all_solved(&h, a, (columns){b.count, consistent, b.layout}, projected, 1e-8);
    ck_assert_double_gt(projected.reports[2].removed_share, 1e-4);
    ck_assert_double_lt(projected.reports[1].removed_share, 1e-10);
}

static int stop_the_second(void *calls, int64_t column, int64_t iteration, double residual)
{
    (void)residual;
    ck_assert_int_eq(((int64_t *)calls)[column]++, iteration);
    return column == 1 && iteration == 2;
}

START_TEST(a_monitor_stops_only_its_column)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    int64_t calls[5] = {0};
    columns b = random_columns(&h, COUNT(calls), 0);
    memset((number *)b.values + 3 * h.a.rows, 0, (size_t)h.a.rows * sizeof *b.values);
    const solutions s = solve_columns(
        &h, b, NULL, (rap_solve_options){.column_monitor = stop_the_second, .monitor_user = calls});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "column 1");
    for (int column = 0; column < b.count; column++) {
        ck_assert_int_eq(s.reports[column].stop,
                         column == 1 ? RAP_STOP_MONITOR : RAP_STOP_CONVERGED);
        ck_assert_int_eq(s.reports[column].iterations + 1, calls[column]);
    }
    ck_assert_int_eq(s.reports[3].iterations, 0);
    ck_assert(s.x[3 * h.a.rows] == 0);
}

START_TEST(threads_do_not_change_the_bits)
{
    const host_matrix a = diffusion(test_size(90, 12), 0);
    const number *expected = NULL;
    for (int k = 0; k < test_size(COUNT(THREAD_COUNTS), 2); k++) {
        const hierarchy h = new_hierarchy(new_threaded_context(THREAD_COUNTS[k]), a,
                                          (matrix_form){.type = DOUBLE_32},
                                          (rap_amg_options){.mixed_precision = RAP_MIXED_ON});
        const solutions s = solve_columns(&h, random_columns(&h, 8, 0), NULL,
                                          (rap_solve_options){.tolerance = 1e-4});
        ASSERT_OK(h.ctx, s.status);
        expected = expected ? expected : s.x;
        assert_same_bits(s.x, expected, 8 * a.rows);
    }
}

START_TEST(wrong_columns_are_refused)
{
    const hierarchy h = new_plain_hierarchy(grid(64), (rap_amg_options){0});
    columns b = random_columns(&h, 3, 0);
    rap_dense *good = dense_for(&h, b);
    rap_dense *narrow = dense_for(&h, random_columns(&h, 2, 0));
    rap_dense *low = new_dense(h.ctx, (rap_array){.rows = 5, .cols = 3}, b.values, WRAP_HOST);
    ASSERT_STATUS(h.ctx, rap_amg_solve_many(h.amg, good, narrow, NULL, NULL),
                  RAP_ERROR_SHAPE_MISMATCH, "b has 3 columns, but x has 2");
    ASSERT_STATUS(h.ctx, rap_amg_solve_many(h.amg, low, good, NULL, NULL), RAP_ERROR_SHAPE_MISMATCH,
                  "b has 5 rows");
    ASSERT_STATUS(h.ctx, rap_amg_solve_many(h.amg, good, good, NULL, NULL),
                  RAP_ERROR_INVALID_ARGUMENT, "x");
    ASSERT_STATUS(h.ctx, rap_amg_apply_many(h.amg, RAP_OP_NONE, good, NULL), RAP_ERROR_NULL_HANDLE,
                  "z");
    ASSERT_STATUS(h.ctx, rap_amg_apply_many(h.amg, (rap_op)3, good, narrow), RAP_ERROR_INVALID_ENUM,
                  "op");
    ((number *)b.values)[2 * h.a.rows] = NAN;
    const solutions s = solve_columns(&h, b, ones(3 * h.a.rows), (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_FINITE, "right side");
    assert_same_bits(s.x, ones(3 * h.a.rows), 3 * h.a.rows);
}

void add_column_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_column_gets_the_cycle_of_a_single_vector, 0,
                        VARIETIES * (type_count() > 1 ? 2 : 1));
    tcase_add_test(tests, any_number_of_columns_may_follow_any_other);
    tcase_add_loop_test(tests, each_column_stops_by_its_own_residual, 0,
                        test_size(COUNT(SOLVES), 3));
    tcase_add_loop_test(tests, each_type_solves_several_columns, 0, sampled_type_count());
    tcase_add_test(tests, a_singular_column_is_left_to_itself);
    tcase_add_test(tests, a_monitor_stops_only_its_column);
    tcase_add_test(tests, threads_do_not_change_the_bits);
    tcase_add_test(tests, wrong_columns_are_refused);
}
