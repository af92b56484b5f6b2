/* A first guess from earlier solutions. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/columns.h"
#include "support/reference.h"

#include <math.h>
#include <string.h>

static const rap_amg_options FEW_LEVELS = {.coarse_rows = FEW_COARSE_ROWS};

/* Values from 1 to 3, in waves that are far from dependent for different k. */
static number *wave(int64_t length, int k, rap_value_type type)
{
    number *x = new_array(length, sizeof *x);
    for (int64_t i = 0; i < length; i++) {
        const double angle = (0.3 + 0.17 * k) * (double)i + k;
        x[i] = round_to(type, make_number(2 + sin(angle), cos(2 * angle)));
    }
    return x;
}

static number *mix(int64_t length, number alpha, const number *x, number beta, const number *y)
{
    number *sum = new_array(length, sizeof *sum);
    for (int64_t i = 0; i < length; i++)
        sum[i] = alpha * x[i] + beta * y[i];
    return sum;
}

static double norm_of(const number *x, int64_t length)
{
    return sqrt(creal(reference_dot(x, x, length)));
}

static solution solve_well(const hierarchy *h, const number *b, rap_solve_options options)
{
    const solution s = try_solve(h, b, NULL, options);
    ASSERT_OK(h->ctx, s.status);
    return s;
}

static double cosine_of(const number *x, const number *y, int64_t length)
{
    return cabs(reference_dot(x, y, length)) / norm_of(x, length) / norm_of(y, length);
}

/* A solve without iterations returns its start, whose residual is orthogonal to the vectors that it
 * combines, or by least squares to A times them. The oldest solution is not among those. */
START_TEST(the_start_is_the_best_for_the_current_matrix)
{
    const test_type type = sampled_type_at(_i / 3);
    const int length = (int[]){2, 8, 11}[(_i + _i / 3) % 3];
    const bool in_energy = _i % 3 < 2;
    const host_matrix usual = is_complex(type.value) ? hermitian_grid(100) : grid(100);
    const host_matrix a = in_energy ? scaled_matrix(usual, _i % 3 ? -1 : 1) : convection_grid(100);
    hierarchy h = new_hierarchy(new_context(), a, (matrix_form){.type = type}, FEW_LEVELS);
    rap_solve_options options = {.guess_history = length, .tolerance = 1e-3};
    const number *vectors[13];
    for (int k = 0; k <= length; k++)
        vectors[k] = solve_well(&h, reference_spmv(a, wave(a.rows, k, type.value)), options).x;
    vectors[length + 1] = wave(a.rows, 14, type.value);
    ASSERT_OK(h.ctx, update_values(&h, with_entry(a, 0, 0, 4 * a.values[0]), RAP_REUSE_GALERKIN));

    const number *b = reference_spmv(h.a, wave(a.rows, 15, type.value));
    options.max_iterations = RAP_NONE;
    const solution s = try_solve(&h, b, vectors[length + 1], options);
    ck_assert_int_eq(s.report.guess_solutions, length);
    const number *r = mix(a.rows, 1, b, -1, reference_spmv(h.a, s.x));
    for (int k = 0; k <= length + 1; k++) {
        const double cosine =
            cosine_of(in_energy ? vectors[k] : reference_spmv(h.a, vectors[k]), r, a.rows);
        if (k == 0)
            ck_assert_double_gt(cosine, 1e-4);
        else
            ck_assert_double_le(cosine, is_single(type.value) ? 1e-4 : 1e-11);
    }
    ck_assert_double_eq_tol(s.report.guess_reduction,
                            s.report.residual / reference_residual(h.a, vectors[length + 1], b),
                            1e-4);
}

typedef struct product {
    host_matrix a;
} product;

static int multiply(void *user, const void *x, void *y)
{
    const host_matrix a = ((product *)user)->a;
    const number *image = reference_spmv(a, unpack_values(x, a.rows, RAP_VALUE_DOUBLE));
    memcpy(y, pack_values(image, a.rows, RAP_VALUE_DOUBLE), (size_t)a.rows * sizeof(double));
    return 0;
}

static const rap_solve_options SMOOTH_RUNS[] = {{.krylov = RAP_KRYLOV_CG},
                                                {.krylov = RAP_KRYLOV_GMRES},
                                                {.function = multiply},
                                                {.relative_to = RAP_BASELINE_FIRST_RESIDUAL},
                                                {.norm = RAP_NORM_PRECONDITIONED}};

/* The solutions are so nearly dependent that their own Gram matrix would be singular. */
START_TEST(smooth_change_leaves_few_iterations_and_no_allocation)
{
    hierarchy h = new_plain_hierarchy(shifted_grid(usual_rows(), 0.1), FEW_LEVELS);
    const int64_t rows = h.a.rows;
    const int64_t unaided = count_iterations(&h);
    product p;
    rap_solve_options options = SMOOTH_RUNS[_i];
    options.guess_history = 8;
    options.function_user = &p;
    for (int step = 0; step < test_size(24, 11); step++) {
        p.a = shifted_grid(usual_rows(), 0.1 + 0.0005 * step);
        ASSERT_OK(h.ctx, update_values(&h, p.a, RAP_REUSE_AUTO));
        ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
        const number *exact = wave(rows, 0, RAP_VALUE_DOUBLE);
        for (int64_t i = 0; i < rows; i++)
            ((number *)exact)[i] = cexp(0.02 * step * exact[i]);
        const rap_vector *b = vector_for(&h, reference_spmv(p.a, exact));
        rap_vector *x = vector_for(&h, NULL);
        rap_solve_report report = {.struct_size = sizeof report};
        options.struct_size = sizeof options;
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, rap_amg_solve(h.amg, b, x, &options, &report));
        assert_values_near(read_dense(x), exact, rows, 1e-6);
        if (step < 9)
            continue;
        ck_assert_int_le(3 * report.iterations, unaided);
        ck_assert_double_ge(report.saved_iterations, 0.5 * (double)unaided);
        if (!options.function)
            assert_only_numeric_work(h.ctx, before);
    }
}

START_TEST(it_pauses_where_it_does_not_pay_and_tries_again)
{
    const hierarchy h = new_plain_hierarchy(grid(64), FEW_LEVELS);
    const rap_solve_options options = {.guess_history = 2};
    char used[40] = "";
    for (int k = 0; k < 36; k++) {
        /* No two of the first 14 solutions overlap, and the rest are all alike. */
        number *x = new_array(h.a.rows, sizeof *x);
        x[k < 14 ? 27 * k % 64 : 0] = 1 + k;
        used[k] = "-+"[solve_well(&h, reference_spmv(h.a, x), options).report.guess_solutions > 0];
    }
    ck_assert_str_eq(used, "-++---------++-----------------+++++");
}

START_TEST(only_converged_solves_of_the_same_kind_are_kept)
{
    const host_matrix a = convection_grid(usual_rows());
    hierarchy h = new_plain_hierarchy(a, FEW_LEVELS);
    const number *b = wave(a.rows, 0, RAP_VALUE_DOUBLE);
    const number *other = wave(a.rows, 1, RAP_VALUE_DOUBLE);
    const rap_solve_options on = {.guess_history = 1};
    const rap_solve_options transposed = {.guess_history = 1, .op = RAP_OP_TRANSPOSE};
    const columns one = {.count = 1, .values = b};
    (void)solve_well(&h, b, (rap_solve_options){.guess_history = 1, .tolerance = 1e-10});
    ck_assert_int_eq(solve_columns(&h, one, NULL, transposed).reports->guess_solutions, 0);
    ck_assert_int_eq(solve_well(&h, other, (rap_solve_options){0}).report.guess_solutions, 0);
    const rap_solve_options longer = {.guess_history = 8, .max_iterations = 1};
    ck_assert_int_eq(try_solve(&h, other, NULL, longer).status, RAP_ERROR_NOT_CONVERGED);
    (void)solve_well(&h, new_array(a.rows, sizeof *b), on);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));

    const solution again =
        solve_well(&h, mix(a.rows, 1e100, b, 0, b), (rap_solve_options){.guess_history = 8});
    ck_assert_int_eq(again.report.guess_solutions, 1);
    ck_assert_int_eq(again.report.iterations, 0);
    const solutions adjoint = solve_columns(&h, one, NULL, transposed);
    assert_all_solved(&h, reference_op(a, RAP_OP_TRANSPOSE), one, adjoint, 1e-8);
    ck_assert_int_eq(adjoint.reports->iterations, 0);

    h.a = grid(64);
    h.matrix = new_plain_matrix(h.ctx, h.a);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    ck_assert_int_eq(solve_well(&h, b, on).report.guess_solutions, 0);
    ck_assert_int_eq(solve_well(&h, b, on).report.guess_solutions, 1);
    ASSERT_STATUS(h.ctx, try_solve(&h, b, NULL, (rap_solve_options){.guess_history = 33}).status,
                  RAP_ERROR_INVALID_ARGUMENT, "guess_history");
}

/* The second b is a combination of the first one's columns, plus a part that has no solution. */
START_TEST(columns_share_the_history_under_a_null_space)
{
    enum { COLUMNS = 5 };
    const host_matrix a = neumann_grid(usual_rows());
    const hierarchy h = new_plain_hierarchy(a, FEW_LEVELS);
    const size_t bytes = (size_t)a.rows * sizeof(number);
    number *first = new_array(COLUMNS * a.rows, sizeof *first);
    for (int k = 0; k < COLUMNS; k++)
        memcpy(first + k * a.rows, reference_spmv(a, wave(a.rows, k, RAP_VALUE_DOUBLE)), bytes);
    rap_solve_options options = {.krylov = _i ? RAP_KRYLOV_GMRES : RAP_KRYLOV_CG,
                                 .constant_null_space = 1,
                                 .guess_history = 8,
                                 .tolerance = 1e-11};
    ASSERT_OK(
        h.ctx,
        solve_columns(&h, (columns){.count = COLUMNS, .values = first}, NULL, options).status);
    const columns second = {.count = COLUMNS - 1,
                            .values = mix((COLUMNS - 1) * a.rows, 2, first, -1, first + a.rows)};
    columns spoilt = second;
    spoilt.values = mix(second.count * a.rows, 1, second.values, 1, ones(second.count * a.rows));
    options.tolerance = 1e-8;
    const solutions s = solve_columns(&h, spoilt, NULL, options);
    assert_all_solved(&h, a, second, s, 1e-8);
    for (int k = 0; k < second.count; k++) {
        ck_assert_int_eq(s.reports[k].iterations, 0);
        ck_assert_double_le(cosine_of(s.x + k * a.rows, ones(a.rows), a.rows), 1e-12);
    }
}

START_TEST(the_tolerance_stays_relative_to_the_callers_guess)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), FEW_LEVELS);
    const number *b = ones(h.a.rows);
    const number *x = solve_well(&h, b, (rap_solve_options){.guess_history = 4}).x;
    const number *guess = mix(h.a.rows, 1, x, 1e-3, wave(h.a.rows, 3, RAP_VALUE_DOUBLE));
    const rap_solve_options options = {
        .guess_history = 4, .relative_to = RAP_BASELINE_FIRST_RESIDUAL, .tolerance = 0.01};
    const solution s = try_solve(&h, b, guess, options);
    ck_assert_int_eq(s.report.iterations, 0);
    ck_assert_double_eq_tol(s.report.tested_residual * reference_residual(h.a, guess, b),
                            reference_residual(h.a, s.x, b), 1e-12);
}

START_TEST(threads_do_not_change_the_bits_of_a_guess)
{
    const host_matrix a = diffusion(test_size(48, 12), 0);
    const number *expected = NULL;
    for (int k = 0; k < test_size(COUNT(THREAD_COUNTS), 2); k++) {
        const hierarchy h = new_hierarchy(new_threaded_context(THREAD_COUNTS[k]), a,
                                          (matrix_form){.type = DOUBLE_32}, FEW_LEVELS);
        const rap_solve_options options = {.guess_history = 4, .tolerance = 1e-3};
        const number *x = NULL;
        for (int step = 0; step < 3; step++)
            x = solve_well(&h, wave(a.rows, step, RAP_VALUE_DOUBLE), options).x;
        expected = expected ? expected : x;
        assert_same_bits(x, expected, a.rows);
    }
}

void add_guess_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_start_is_the_best_for_the_current_matrix, 0,
                        3 * sampled_type_count());
    tcase_add_loop_test(tests, smooth_change_leaves_few_iterations_and_no_allocation, 0,
                        test_size(COUNT(SMOOTH_RUNS), 3));
    tcase_add_test(tests, it_pauses_where_it_does_not_pay_and_tries_again);
    tcase_add_test(tests, only_converged_solves_of_the_same_kind_are_kept);
    tcase_add_loop_test(tests, columns_share_the_history_under_a_null_space, 0, 2);
    tcase_add_test(tests, the_tolerance_stays_relative_to_the_callers_guess);
    tcase_add_test(tests, threads_do_not_change_the_bits_of_a_guess);
}
