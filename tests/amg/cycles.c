/* The preconditioner alone, and every symmetric smoother, cycle and type. smoothers.c has what
 * holds for any smoother. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

enum { SMOOTHERS = 3, CYCLES = 3 };

static rap_amg_options variant(int i)
{
    return (rap_amg_options){.smoother = (rap_smoother)(1 + i % SMOOTHERS),
                             .method = METHODS[i / SMOOTHERS % MAIN_METHODS],
                             .cycle = (rap_cycle)(i / SMOOTHERS / MAIN_METHODS),
                             .coarse_rows = FEW_COARSE_ROWS};
}

/* Tests the cycle on the span of random vectors, which in full size is the whole space. */
static void assert_hermitian_positive_definite(const hierarchy *h)
{
    const int64_t rows = h->a.rows;
    const int n = test_size((int)rows, 3);
    generator random = {.type = h->form.type.value, .inexact = true};
    const number *vectors = random_numbers(&random, n * rows);
    number *gram = new_array(n * n, sizeof *gram);
    number *adjoint = new_array(n * n, sizeof *adjoint);
    for (int j = 0; j < n; j++) {
        const number *z = apply(h, vectors + j * rows);
        for (int i = 0; i < n; i++) {
            gram[i * n + j] = reference_dot(vectors + i * rows, z, rows);
            adjoint[j * n + i] = conj(gram[i * n + j]);
        }
    }
    assert_values_near(adjoint, gram, n * n, 1e-11);
    ck_assert(is_positive_definite(gram, n));
}

START_TEST(v_and_w_cycles_are_symmetric_positive_definite)
{
    rap_amg_options options = variant(_i);
    options.sweeps = _i % 4;
    const hierarchy h = new_plain_hierarchy(generated("diffusion2d:11,contrast=10"), options);
    ck_assert_int_ge(amg_report(h.amg).levels, 3);
    assert_hermitian_positive_definite(&h);
}

START_TEST(the_default_cycle_is_symmetric_positive_definite)
{
    const hierarchy scalar = new_plain_hierarchy(generated("mesh:5"), (rap_amg_options){0});
    assert_hermitian_positive_definite(&scalar);
    const hierarchy blocks =
        elasticity_hierarchy(new_context(), DOUBLE_32, 3, (rap_amg_options){0});
    ck_assert_int_eq(amg_report(blocks.amg).method, RAP_METHOD_AGGREGATION);
    assert_hermitian_positive_definite(&blocks);
}

START_TEST(each_smoother_and_cycle_converges)
{
    const rap_amg_options options = variant(_i);
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), options);
    ck_assert_int_eq(amg_report(h.amg).smoother, options.smoother);
    const solution s = try_solve(&h, ones(h.a.rows), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, 30);
    ck_assert_int_eq(s.report.krylov,
                     options.cycle == RAP_CYCLE_F ? RAP_KRYLOV_GMRES : RAP_KRYLOV_CG);
}

/* (e, E e) in the energy product, for the cycle's error operator E. A better cycle lowers it. */
static double error_after_one_cycle(host_matrix a, rap_amg_options options)
{
    const hierarchy h = new_plain_hierarchy(a, options);
    generator random = {.inexact = true};
    const number *exact = random_numbers(&random, a.rows);
    number *error = apply(&h, reference_spmv(a, exact));
    for (int64_t i = 0; i < a.rows; i++)
        error[i] = exact[i] - error[i];
    return creal(reference_dot(exact, reference_spmv(a, error), a.rows));
}

START_TEST(more_sweeps_and_deeper_cycles_leave_less_error)
{
    const host_matrix a = grid(usual_rows());
    rap_amg_options options = variant(_i);
    options.sweeps = 1;
    const double energy = error_after_one_cycle(a, options);
    for (options.cycle = RAP_CYCLE_W; options.cycle <= RAP_CYCLE_F; options.cycle++)
        ck_assert_double_lt(error_after_one_cycle(a, options), energy);
    options.cycle = RAP_CYCLE_V;
    options.sweeps = test_size(16, 4);
    ck_assert_double_lt(error_after_one_cycle(a, options), energy);
}

static void check_type(test_type type, host_matrix a, rap_amg_options options, generator *random)
{
    const rap_solve_options solve = {.tolerance = is_single(type.value) ? 1e-3 : 1e-8,
                                     .krylov = random_below(random, 2) ? RAP_KRYLOV_AUTO
                                                                       : RAP_KRYLOV_BICGSTAB};
    options.smoother = (rap_smoother)(1 + random_below(random, SMOOTHERS));
    hierarchy h = new_hierarchy(new_context(), a, random_form(random, type), options);
    ck_assert_int_ge(amg_report(h.amg).levels, 2);
    assert_galerkin_levels(&h);
    ck_assert_int_le(solve_ones(&h, solve), 40);
    const bool classical = amg_report(h.amg).method == RAP_METHOD_CLASSICAL;
    ASSERT_OK(h.ctx, update_values(&h, with_entry(a, 17, 17, 9),
                                   classical ? RAP_REUSE_GALERKIN : RAP_REUSE_WEIGHTS));
    assert_galerkin_levels(&h);
    ck_assert_int_le(solve_ones(&h, solve), 40);
}

START_TEST(each_type_sets_up_updates_and_solves)
{
    const test_type type = type_at(_i);
    const int rows = usual_rows();
    generator random = {.state = (uint64_t)_i};
    const rap_amg_options aggregation = {.method = RAP_METHOD_AGGREGATION};
    if (is_complex(type.value)) {
        check_type(type, hermitian_grid(rows), (rap_amg_options){0}, &random);
        check_type(type, shifted_grid(rows, make_number(0, 0.25)), aggregation, &random);
    } else {
        check_type(type, grid(rows), (rap_amg_options){0}, &random);
        check_type(type, convection_grid(rows), aggregation, &random);
    }
}

START_TEST(a_complex_cycle_is_hermitian_and_a_real_one_solves_elasticity)
{
    const test_type type = type_at(_i);
    const rap_amg_options options = {.smoother = (rap_smoother)(1 + _i % SMOOTHERS)};
    if (!is_complex(type.value)) {
        const hierarchy h = elasticity_hierarchy(new_context(), type, test_size(5, 2), options);
        ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-3}), 25);
        return;
    }
    const hierarchy h =
        new_hierarchy(new_context(), hermitian_grid(64), (matrix_form){.type = type}, options);
    const rap_solve_options solve = {.tolerance = 1e-4};
    ck_assert_int_eq(try_solve(&h, ones(64), NULL, solve).report.krylov, RAP_KRYLOV_CG);
    if (!is_single(type.value))
        assert_hermitian_positive_definite(&h);
}

void add_cycle_tests(TCase *tests)
{
    const int per_cycle = SMOOTHERS * MAIN_METHODS;
    tcase_add_loop_test(tests, v_and_w_cycles_are_symmetric_positive_definite, 0, 2 * per_cycle);
    tcase_add_test(tests, the_default_cycle_is_symmetric_positive_definite);
    tcase_add_loop_test(tests, each_smoother_and_cycle_converges, 0, CYCLES * per_cycle);
    tcase_add_loop_test(tests, more_sweeps_and_deeper_cycles_leave_less_error, 0,
                        test_size(per_cycle, SMOOTHERS));
    tcase_add_loop_test(tests, each_type_sets_up_updates_and_solves, 0, type_count());
    tcase_add_loop_test(tests, a_complex_cycle_is_hermitian_and_a_real_one_solves_elasticity, 0,
                        type_count());
}
