/* What is special to CPR: its cells, its weights and its sweeps. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "coupled/direct.h"
#include "coupled/reservoirs.h"
#include "coupled/suite.h"
#include "support/reference.h"

static coupled_problem usual_reservoir(reservoir shape)
{
    shape.side = test_size(20, 8);
    shape.step = 2;
    return reservoir_jacobian(shape);
}

/* The sum of a cell's rows for the phases, in the pressure's columns. */
static host_matrix total_balance(host_matrix a, int unknowns)
{
    entry_list list = new_entry_list(a.nnz);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; i % unknowns < 2 && k < a.offsets[i + 1]; k++)
            if (a.columns[k] % unknowns == 0)
                put_entry(&list, i / unknowns, a.columns[k] / unknowns, a.values[k]);
    return matrix_of_entries(list, a.rows / unknowns, a.rows / unknowns);
}

/* The cells at the outlet, whose fluxes do not cancel, are left out. */
START_TEST(the_weights_give_the_total_balance)
{
    const coupled_problem problem = usual_reservoir((reservoir){.has_volume_balance = _i});
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    const host_matrix found = read_matrix(level_report(h.amg, 1).a);
    const host_matrix expected = total_balance(h.a, problem.options.block_size);
    assert_same_pattern(found, expected);
    assert_values_near(found.values, expected.values, expected.offsets[expected.rows / 2], 1e-6);
}

START_TEST(iterations_hardly_grow_with_the_mesh)
{
    int64_t iterations[2];
    for (int k = 0; k < 2; k++) {
        const reservoir shape = {.side = k ? 80 : 20,
                                 .step = 2,
                                 .has_volume_balance = _i == 1,
                                 .wells = _i == 2 ? 3 : 0};
        const hierarchy h = new_plain_coupled_hierarchy(reservoir_jacobian(shape));
        const solution s = try_solve(&h, noise(&h, 1, 7), NULL, (rap_solve_options){0});
        ASSERT_OK(h.ctx, s.status);
        iterations[k] = s.report.iterations;
    }
    ck_assert_int_le(iterations[0], 20);
    ck_assert_int_le(2 * iterations[1], 3 * iterations[0]);
}

START_TEST(more_sweeps_take_fewer_iterations)
{
    coupled_problem problem = usual_reservoir((reservoir){0});
    problem.options.sweeps = 1;
    const hierarchy one = new_plain_coupled_hierarchy(problem);
    problem.options.sweeps = 5;
    const hierarchy five = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(level_report(five.amg, 0).sweeps, 5);
    ck_assert_int_lt(assert_solves_directly(&five, 1e-6), assert_solves_directly(&one, 1e-6));
}

START_TEST(auto_takes_it_for_a_volume_balance)
{
    coupled_problem problem = usual_reservoir((reservoir){.has_volume_balance = _i});
    problem.options.method = RAP_METHOD_AUTO;
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    ck_assert_int_eq(amg_report(h.amg).method, _i ? RAP_METHOD_CPR : RAP_METHOD_CLASSICAL);
    assert_solves_directly(&h, 1e-6);
}

START_TEST(an_update_reads_the_weights_again)
{
    const coupled_problem problem = usual_reservoir((reservoir){0});
    rap_context *ctx = new_context();
    const int64_t rows = problem.a.rows;
    rap_vector *weights = new_vector(ctx, RAP_VALUE_DOUBLE, rows, ones(rows), WRAP_HOST);
    const hierarchy h =
        new_hierarchy(ctx, problem.a, (matrix_form){.type = DOUBLE_32},
                      (rap_amg_options){.block_size = 2, .pressure_weights = weights});
    for (int64_t i = 0; i < rows; i++)
        ((double *)array_of(weights).values)[i] = 4;
    ASSERT_OK(ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    assert_matrix_near(read_matrix(level_report(h.amg, 1).a),
                       scaled_matrix(total_balance(h.a, 2), 4), 1e-14);
}

START_TEST(an_inactive_cell_is_left_out)
{
    coupled_problem problem = usual_reservoir((reservoir){0});
    const host_matrix a = problem.a;
    const int64_t cell = a.rows / 4 + 3;
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] *= i / 2 != cell && a.columns[k] / 2 != cell;
    const hierarchy h = new_plain_coupled_hierarchy(problem);
    number *exact = ones(a.rows);
    exact[2 * cell] = exact[2 * cell + 1] = 0;
    const solution s = try_solve(&h, reference_spmv(a, exact), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, exact, a.rows, 1e-6);
}

START_TEST(mistakes_are_named)
{
    const coupled_problem good = usual_reservoir((reservoir){0});
    coupled_problem bad = good;
    bad.options.block_size = 0;
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "give a block size");
    int32_t *kinds = new_array(good.a.rows, sizeof *kinds);
    bad.options.row_kinds = kinds;
    for (int64_t i = 0; i < good.a.rows; i++)
        kinds[i] = i >= good.a.rows / 2;
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "over 32 rows");
    kinds[0] = 1;
    assert_refused(bad, RAP_ERROR_INVALID_ARGUMENT, "row 0 ");

    bad = good;
    bad.options.block_size = 7;
    assert_refused(bad, RAP_ERROR_SHAPE_MISMATCH, "block");
    bad = good;
    bad.a = with_entry(with_entry(good.a, 10, 11, 0), 11, 11, 0);
    assert_refused(bad, RAP_ERROR_ZERO_DIAGONAL,
                   "singular diagonal block of the cell that begins in row 10 ");
    bad = good;
    bad.pressure_weights = ones(good.a.rows);
    bad.options.method = RAP_METHOD_SCHUR;
    assert_refused(bad, RAP_ERROR_UNSUPPORTED, "is for the method cpr");

    const hierarchy h = new_plain_coupled_hierarchy(good);
    const rap_amg_options options = {
        .struct_size = sizeof options,
        .block_size = 2,
        .pressure_weights = new_vector(h.ctx, RAP_VALUE_DOUBLE, 3, ones(3), WRAP_HOST)};
    rap_amg *amg = NULL;
    ASSERT_STATUS(h.ctx, rap_amg_setup(h.ctx, h.matrix, &options, &amg), RAP_ERROR_SHAPE_MISMATCH,
                  "pressure_weights");
}

START_TEST(a_real_jacobian_is_solved)
{
    host_matrix a;
    if (!read_shared("geos_dead_oil", DOUBLE_32, &a))
        return;
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.block_size = 3});
    number *exact = ones(a.rows);
    for (int64_t i = 0; i < a.rows; i += 3)
        exact[i] = 1e5 * (double)(1 + i % 7);
    const solution s = try_solve(&h, reference_spmv(a, exact), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, 12);
    assert_values_near(s.x, exact, a.rows, 1e-5);
}

void add_pressure_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_weights_give_the_total_balance, 0, 2);
    tcase_add_loop_test(tests, iterations_hardly_grow_with_the_mesh, 0, test_size(3, 0));
    tcase_add_test(tests, more_sweeps_take_fewer_iterations);
    tcase_add_loop_test(tests, auto_takes_it_for_a_volume_balance, 0, 2);
    tcase_add_test(tests, an_update_reads_the_weights_again);
    tcase_add_test(tests, an_inactive_cell_is_left_out);
    tcase_add_test(tests, mistakes_are_named);
    tcase_add_loop_test(tests, a_real_jacobian_is_solved, 0, test_size(1, 0));
}
