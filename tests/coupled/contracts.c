/* What every coupled method promises, on each variety of problem. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "coupled/direct.h"
#include "coupled/problem.h"
#include "coupled/suite.h"
#include "support/allocator.h"
#include "support/reference.h"

#include <math.h>

static hierarchy hierarchy_for(int variety)
{
    return new_plain_coupled_hierarchy(coupled_variety(variety, 0));
}

/* A complex one is turned, so that a missing conjugation shows. */
static hierarchy typed_hierarchy(int i)
{
    coupled_problem problem = coupled_variety(i % coupled_count(), 0);
    const matrix_form form = {sampled_type_at(i / coupled_count()), (placement)(i % PLACEMENTS),
                              i % 2};
    if (is_complex(form.type.value) && i % 2)
        problem.a = scaled_matrix(problem.a, make_number(0.96, 0.28));
    return new_coupled_hierarchy(new_context(), problem, form);
}

START_TEST(x_is_that_of_a_direct_solve)
{
    const hierarchy h = typed_hierarchy(_i);
    assert_solves_directly(&h, is_single(h.form.type.value) ? 2e-3 : 1e-6);
}

START_TEST(the_other_forms_are_those_of_the_plain_one)
{
    hierarchy h = typed_hierarchy(_i);
    assert_cycles_as_alone(&h, 3 + _i % 2 * 6, _i);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
    ASSERT_OK(h.ctx, update_values(&h, with_uneven_diagonal(h.a), RAP_REUSE_GALERKIN));
    assert_transposed_cycle(&h, RAP_OP_CONJUGATE_TRANSPOSE, 4);
}

START_TEST(transposed_columns_are_solved)
{
    const hierarchy h = hierarchy_for(_i);
    const columns b = random_columns(&h, 3, _i);
    const solutions s = solve_columns(&h, b, NULL, (rap_solve_options){.op = RAP_OP_TRANSPOSE});
    ASSERT_OK(h.ctx, s.status);
    const number *last = direct_solve(reference_op(h.a, RAP_OP_TRANSPOSE), b.values + 2 * h.a.rows);
    assert_values_near(s.x + 2 * h.a.rows, last, h.a.rows, 1e-6);
}

START_TEST(an_update_does_only_numeric_work)
{
    hierarchy h = hierarchy_for(_i);
    const uint64_t first = fingerprint(&h);
    const int64_t iterations = assert_solves_directly(&h, 1e-6);
    for (rap_reuse reuse = RAP_REUSE_GALERKIN; reuse <= RAP_REUSE_WEIGHTS; reuse++) {
        const host_matrix later = coupled_variety(_i, 0.5 + reuse).a;
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, update_values(&h, later, reuse));
        assert_only_numeric_work(h.ctx, before);
        ck_assert_int_le(amg_report(h.amg).reuse, reuse);
        ck_assert_int_le(assert_solves_directly(&h, 1e-6), iterations + 3 + iterations / 4);
        ASSERT_OK(h.ctx, update_values(&h, coupled_variety(_i, 0).a, reuse));
        ck_assert_uint_eq(fingerprint(&h), first);
    }
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_REBUILD);
    ck_assert_uint_eq(fingerprint(&h), first);
}

START_TEST(a_solve_follows_values_that_have_changed)
{
    hierarchy h = hierarchy_for(_i);
    h.a = coupled_variety(_i, 1).a;
    write_values(h.matrix, h.a.values);
    assert_solves_directly(&h, 1e-6);
}

START_TEST(another_pattern_is_a_subset_or_is_rebuilt)
{
    coupled_problem problem = coupled_variety(_i, 0);
    const host_matrix lean = without_zeros(problem.a);
    problem.a = disordered(problem.a);
    hierarchy h = new_plain_coupled_hierarchy(problem);
    assert_solves_directly(&h, 1e-6);
    const rap_matrix *full = h.matrix;
    h.matrix = new_plain_matrix(h.ctx, lean);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    assert_solves_directly(&h, 1e-6);

    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    ASSERT_STATUS(h.ctx, rap_amg_update(h.amg, full, RAP_REUSE_GALERKIN),
                  RAP_ERROR_PATTERN_MISMATCH, "pattern");
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, full, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_REBUILD);
    assert_solves_directly(&h, 1e-6);
}

START_TEST(bad_values_are_refused_until_an_update_succeeds)
{
    hierarchy h = hierarchy_for(_i);
    const host_matrix good = h.a;
    const uint64_t first = fingerprint(&h);
    const host_matrix bad = with_entry(good, 20, good.columns[good.offsets[20]], NAN);
    ASSERT_STATUS(h.ctx, update_values(&h, bad, RAP_REUSE_GALERKIN), RAP_ERROR_NOT_FINITE,
                  "row 20 ");
    ASSERT_STATUS(h.ctx, rap_amg_apply(h.amg, vector_for(&h, NULL), vector_for(&h, NULL)),
                  RAP_ERROR_STAGE_ORDER, "update");
    ASSERT_OK(h.ctx, update_values(&h, good, RAP_REUSE_GALERKIN));

    write_values(h.matrix, bad.values);
    ASSERT_STATUS(h.ctx, try_solve(&h, ones(good.rows), NULL, (rap_solve_options){0}).status,
                  RAP_ERROR_NOT_FINITE, "row 20 ");
    write_values(h.matrix, good.values);
    assert_solves_directly(&h, 1e-6);
    ck_assert_uint_eq(fingerprint(&h), first);
    ASSERT_STATUS(h.ctx, rap_amg_update(h.amg, level_report(h.amg, 1).a, RAP_REUSE_REBUILD),
                  RAP_ERROR_INVALID_ARGUMENT, "own matrices");
}

START_TEST(threads_budgets_and_scales_change_no_bits)
{
    coupled_problem problem = coupled_variety(_i, 0);
    const hierarchy usual = new_plain_coupled_hierarchy(problem);
    const number *r = noise(&usual, 1, 3);
    const number *z = apply(&usual, r);
    problem.options.plan_budget = RAP_NONE;
    const hierarchy lean = new_coupled_hierarchy(new_threaded_context(5), problem, usual.form);
    assert_same_bits(apply(&lean, r), z, problem.a.rows);

    const double factor = -0x1p-100;
    problem.a = scaled_matrix(problem.a, factor);
    if (problem.schur_matrix.rows > 0)
        problem.schur_matrix = scaled_matrix(problem.schur_matrix, -factor);
    const hierarchy scaled = new_plain_coupled_hierarchy(problem);
    number *found = apply(&scaled, r);
    for (int64_t i = 0; i < problem.a.rows; i++)
        found[i] *= factor;
    assert_values_near(found, z, problem.a.rows, 1e-10);
}

START_TEST(the_report_has_each_part_with_its_levels)
{
    rap_context *ctx = new_context();
    const coupled_problem problem = coupled_variety(_i, 0);
    const operand_maker maker = whole_operands(ctx, (matrix_form){.type = DOUBLE_32});
    const rap_amg_options options = options_for(&maker, problem);
    const rap_matrix *a = new_plain_matrix(ctx, problem.a);
    const int64_t before = context_report(ctx).bytes;
    rap_amg *amg = NULL;
    ASSERT_OK(ctx, rap_amg_setup(ctx, a, &options, &amg));
    const rap_amg_report report = amg_report(keep_amg(amg));
    ck_assert_int_eq(report.method, problem.options.method);
    ck_assert_double_eq_tol((double)report.bytes / (double)(context_report(ctx).bytes - before), 1,
                            0.1);

    rap_level_report finer = level_report(amg, 0);
    ck_assert(finer.a == a && !finer.p && finer.part == RAP_PART_WHOLE);
    int parts = 0;
    int64_t entries = finer.nnz;
    for (int k = 1; k < report.levels; k++) {
        const rap_level_report level = level_report(amg, k);
        ck_assert_int_eq(level.level_in_part, finer.p ? finer.level_in_part + 1 : 0);
        ck_assert(finer.p ? level.part == finer.part : level.part > finer.part);
        parts += !finer.p;
        entries += level.nnz;
        finer = level;
    }
    ck_assert_int_eq(report.parts, parts);
    ck_assert_double_eq_tol(report.operator_complexity, (double)entries / (double)problem.a.nnz,
                            1e-12);
}

/* A setup, and then a transposed cycle on columns, which makes all that a setup does not. */
static rap_status set_up_and_transpose(hierarchy *h, const rap_amg_options *options,
                                       const rap_dense *r, rap_dense *z)
{
    const rap_status status = rap_amg_setup(h->ctx, h->matrix, options, &h->amg);
    return status ? status : rap_amg_apply_many(h->amg, RAP_OP_TRANSPOSE, r, z);
}

START_TEST(each_allocation_may_fail)
{
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_context_with(allocator_options(allocator));
    const coupled_problem problem = coupled_variety(_i, 0);
    const operand_maker maker = whole_operands(ctx, (matrix_form){.type = DOUBLE_32});
    const rap_amg_options options = options_for(&maker, problem);
    hierarchy h = {ctx, maker.form, problem.a, new_plain_matrix(ctx, problem.a), NULL};
    const rap_dense *r = dense_for(&h, random_columns(&h, 3, 0));
    rap_dense *z = dense_for(&h, (columns){.count = 3});
    ASSERT_OK(ctx, set_up_and_transpose(&h, &options, r, z));
    const number *expected = read_columns(z);
    rap_amg_destroy(h.amg);

    const int64_t held = bytes_held(allocator);
    for (int n = 1; n == 1 || allocator->refusals > 0; n += test_size(3, 23)) {
        allocator->refusals = 0;
        allocator->failing_request = allocator->requests + n;
        const rap_status status = set_up_and_transpose(&h, &options, r, z);
        allocator->failing_request = 0;
        ASSERT_STATUS(ctx, status, allocator->refusals ? RAP_ERROR_OUT_OF_MEMORY : RAP_SUCCESS, "");
        if (h.amg) {
            ASSERT_OK(ctx, rap_amg_apply_many(h.amg, RAP_OP_TRANSPOSE, r, z));
            assert_same_bits(read_columns(z), expected, 3 * problem.a.rows);
        }
        rap_amg_destroy(h.amg);
        ck_assert_int_eq(bytes_held(allocator), held);
    }
}

void add_contract_tests(TCase *tests)
{
    const int varieties = coupled_count();
    tcase_add_loop_test(tests, x_is_that_of_a_direct_solve, 0, varieties * sampled_type_count());
    tcase_add_loop_test(tests, the_other_forms_are_those_of_the_plain_one, 0,
                        varieties * sampled_type_count());
    tcase_add_loop_test(tests, transposed_columns_are_solved, 0, varieties);
    tcase_add_loop_test(tests, an_update_does_only_numeric_work, 0, varieties);
    tcase_add_loop_test(tests, a_solve_follows_values_that_have_changed, 0, varieties);
    tcase_add_loop_test(tests, another_pattern_is_a_subset_or_is_rebuilt, 0, varieties);
    tcase_add_loop_test(tests, bad_values_are_refused_until_an_update_succeeds, 0, varieties);
    tcase_add_loop_test(tests, threads_budgets_and_scales_change_no_bits, 0, varieties);
    tcase_add_loop_test(tests, the_report_has_each_part_with_its_levels, 0, varieties);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, varieties);
}
