/* Holds every smoother that has a name to the contract of src/amg/smooth/smoother.h. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

/* Sweeps from 1 to 3 are odd and even, and the third is the first to read an earlier x. */
static const rap_mixed_precision PRECISIONS[] = {RAP_MIXED_OFF, RAP_MIXED_ON, RAP_MIXED_SHORT};

enum { STORAGES = COUNT(PRECISIONS), MOST_SWEEPS = 3, CASES_PER_SMOOTHER = STORAGES * MOST_SWEEPS };

/* Mixed precision forces SELL copies onto small levels, if the smoother reads them. */
static rap_amg_options case_at(int i)
{
    return (rap_amg_options){.smoother = (rap_smoother)(1 + i / CASES_PER_SMOOTHER),
                             .sweeps = 1 + i / STORAGES % MOST_SWEEPS,
                             .mixed_precision = PRECISIONS[i % STORAGES],
                             .coarse_rows = FEW_COARSE_ROWS};
}

static void assert_right_x(const hierarchy *h, rap_op op)
{
    const number *exact = noise(h, 1, 4);
    const columns b = {.count = 1, .values = reference_spmv(reference_op(h->a, op), exact)};
    const solutions s =
        solve_columns(h, b, NULL, (rap_solve_options){.op = op, .tolerance = 1e-10});
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, exact, h->a.rows, 1e-7);
}

static void assert_right_solves(const hierarchy *h)
{
    assert_right_x(h, RAP_OP_NONE);
    assert_right_x(h, RAP_OP_CONJUGATE_TRANSPOSE);
}

static void assert_transposes(const hierarchy *h)
{
    assert_transposed_cycle(h, RAP_OP_TRANSPOSE, 1);
    assert_transposed_cycle(h, RAP_OP_CONJUGATE_TRANSPOSE, 3);
}

static void assert_columns(const hierarchy *h)
{
    assert_cycles_as_alone(h, 5, 1);
}

static void assert_hermitian_under_cg(const hierarchy *h)
{
    const int64_t rows = h->a.rows;
    const solution s = try_solve(h, ones(rows), NULL, (rap_solve_options){.max_iterations = 1});
    if (s.report.krylov != RAP_KRYLOV_CG)
        return;
    const number *u = noise(h, 1, 5);
    const number *v = noise(h, 1, 6);
    const number *of_u = apply(h, u);
    const number *of_v = apply(h, v);
    const double energy = creal(reference_dot(u, of_u, rows));
    ck_assert_double_gt(energy, 0);
    ck_assert_double_le(cabs(reference_dot(u, of_v, rows) - reference_dot(of_u, v, rows)),
                        1e-11 * energy);
}

/* After the setup, and after an update. */
static void check_on(host_matrix a, test_type type, rap_amg_options options,
                     void (*check)(const hierarchy *))
{
    const size_t mark = keep_mark();
    hierarchy h = new_hierarchy(new_context(), a, (matrix_form){.type = type}, options);
    ck_assert_int_eq(amg_report(h.amg).smoother, options.smoother);
    check(&h);
    const rap_context_report before = context_report(h.ctx);
    const host_matrix next = scaled_matrix(with_uneven_diagonal(a), 8);
    ASSERT_OK(h.ctx, update_values(&h, next, RAP_REUSE_GALERKIN));
    assert_only_numeric_work(h.ctx, before);
    check(&h);
    release_to(mark);
}

static void check_on_each_matrix(rap_amg_options options, void (*check)(const hierarchy *))
{
    const int rows = usual_rows();
    check_on(grid(rows), DOUBLE_32, options, check);
    check_on(convection_grid(rows), DOUBLE_32, options, check);
    for (int i = 0; i < type_count(); i++) {
        const test_type type = type_at(i);
        if (is_complex(type.value) && !is_single(type.value)) {
            check_on(hermitian_grid(rows), type, options, check);
            check_on(shifted_grid(rows, make_number(0, 0.25)), type, options, check);
            break;
        }
    }
    /* Only AIR tells the smoother which points are coarse. */
    options.method = RAP_METHOD_AIR;
    check_on(convection_grid(rows), DOUBLE_32, options, check);
}

START_TEST(a_solve_gives_the_right_x)
{
    check_on_each_matrix(case_at(_i), assert_right_solves);
}

START_TEST(the_transposed_cycle_is_the_transpose)
{
    check_on_each_matrix(case_at(_i), assert_transposes);
}

START_TEST(columns_get_the_cycle_of_a_single_vector)
{
    check_on_each_matrix(case_at(_i), assert_columns);
}

START_TEST(a_cycle_that_gets_cg_is_hermitian)
{
    check_on_each_matrix(case_at(_i), assert_hermitian_under_cg);
}

/* A Krylov method hides a smoother that keeps old values. Doubling them must halve the cycle. */
START_TEST(an_update_reaches_the_smoother)
{
    const host_matrix a = convection_grid(usual_rows());
    hierarchy h = new_plain_hierarchy(a, case_at(_i));
    const number *r = noise(&h, 1, 7);
    const number *first = apply(&h, r);
    ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(a, 2), RAP_REUSE_GALERKIN));
    number *second = apply(&h, r);
    for (int64_t i = 0; i < a.rows; i++)
        second[i] *= 2;
    assert_values_near(second, first, a.rows, 1e-11);
}

void add_smoother_tests(TCase *tests)
{
    const int cases = smoother_count() * CASES_PER_SMOOTHER;
    tcase_add_loop_test(tests, a_solve_gives_the_right_x, 0, cases);
    tcase_add_loop_test(tests, the_transposed_cycle_is_the_transpose, 0, cases);
    tcase_add_loop_test(tests, columns_get_the_cycle_of_a_single_vector, 0, cases);
    tcase_add_loop_test(tests, a_cycle_that_gets_cg_is_hermitian, 0, cases);
    tcase_add_loop_test(tests, an_update_reaches_the_smoother, 0, cases);
}
