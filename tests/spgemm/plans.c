/* What a plan holds, and how it is reused. */
#include "spgemm/product.h"
#include "spgemm/suite.h"
#include "support/log.h"

#include <stdlib.h>

static product square_product(generator *random, int rows)
{
    const host_matrix a = random_matrix(random, rows, rows, 30, ROWS_SHUFFLED);
    const host_matrix b = random_matrix(random, rows, rows, 30, ROWS_SORTED);
    return product_of(random, DOUBLE_32, a, b);
}

static rap_csrgemm_report report_under(rap_context *ctx, generator *random, const product *p,
                                       int64_t budget)
{
    rap_csrgemm_info *info = new_plan(ctx, budget);
    assert_matrix_near(read_matrix(take_route(ctx, random, p, info, ROUTE_ONE_CALL)), expected_c(p),
                       0);
    return plan_report(info);
}

START_TEST(schedule_is_stored_only_within_the_budget)
{
    rap_context *ctx = new_context();
    generator random = {.state = 1, .inexact = true};
    const product p = square_product(&random, test_size(500, 60));
    const rap_csrgemm_report full = report_under(ctx, &random, &p, 0);
    const rap_csrgemm_report lean = report_under(ctx, &random, &p, RAP_NONE);
    ck_assert_int_gt(full.schedule_bytes, 0);
    ck_assert_int_ge(full.plan_bytes, full.schedule_bytes);
    ck_assert_int_eq(lean.schedule_bytes, 0);
    ck_assert_int_lt(lean.plan_bytes, full.plan_bytes);

    ck_assert_int_eq(report_under(ctx, &random, &p, 1).schedule_bytes, 0);
    ck_assert_int_lt(report_under(ctx, &random, &p, full.plan_bytes - 1).plan_bytes,
                     full.plan_bytes);
    ck_assert_int_eq(report_under(ctx, &random, &p, 2 * full.plan_bytes).schedule_bytes,
                     full.schedule_bytes);
}

START_TEST(plan_bytes_are_what_the_plan_holds)
{
    rap_context *ctx = new_context();
    generator random = {.state = 2};
    product p = square_product(&random, test_size(2000, 100));
    p.op_a = p.op_b = RAP_OP_TRANSPOSE;
    rap_csrgemm_info *info = new_plan(ctx, BUDGETS[_i]);
    const int64_t before = context_report(ctx).bytes;
    const size_t mark = keep_mark();
    (void)take_route(ctx, &random, &p, info, ROUTE_ONE_CALL);
    release_to(mark);
    const int64_t bookkeeping = 2048;
    ck_assert_int_le(llabs(context_report(ctx).bytes - before - plan_report(info).plan_bytes),
                     bookkeeping);
}

START_TEST(a_product_used_once_keeps_nothing_and_builds_no_schedule)
{
    int64_t peaks[2];
    for (int planned = 0; planned < 2; planned++) {
        rap_context *ctx = new_context();
        generator random = {.state = 3, .inexact = true};
        /* Many products for few entries, so that a schedule would be the largest thing held. */
        const host_matrix a = random_matrix(&random, test_size(400, 40), 64, 64, ROWS_SORTED);
        const host_matrix b = random_matrix(&random, 64, 64, 64, ROWS_SORTED);
        const product p = product_of(&random, DOUBLE_32, a, b);
        rap_csrgemm_info *info = planned ? new_plan(ctx, 0) : NULL;
        const rap_matrix *c = take_route(ctx, &random, &p, info, ROUTE_ONE_CALL);
        assert_matrix_near(read_matrix(c), expected_c(&p), 0);
        peaks[planned] = context_report(ctx).peak_bytes;
    }
    ck_assert_int_lt(peaks[0], peaks[1]);
}

START_TEST(a_plan_can_start_afresh_and_outlives_its_operands)
{
    rap_context *ctx = new_context();
    generator random = {.state = 4, .inexact = true};
    rap_csrgemm_info *info = new_plan(ctx, BUDGETS[_i]);
    for (route way = 0; way < ROUTES; way++) {
        product p = square_product(&random, 50 - 15 * (int)way);
        p.op_a = random_op(&random);
        const size_t mark = keep_mark();
        (void)take_route(ctx, &random, &p, info, way);
        release_to(mark);

        const host_matrix expected = expected_c(&p);
        const rap_csrgemm_terms terms = new_terms(ctx, &random, &p);
        rap_matrix *c =
            new_matrix(ctx, scaled_matrix(expected, 0), random_form(&random, DOUBLE_32));
        ASSERT_OK(ctx, rap_csrgemm_numeric(info, &terms, c));
        assert_matrix_near(read_matrix(c), expected, 0);
    }
}

START_TEST(values_a_b_a_in_the_same_arrays_give_the_first_bits_again)
{
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .inexact = true};
    product p = square_product(&random, 40);
    p.alpha = 1;
    p.b = p.a;
    p.op_b = RAP_OP_TRANSPOSE;
    rap_matrix *a = new_matrix(ctx, p.a, (matrix_form){.place = (placement)_i});
    rap_csrgemm_terms terms = plain_terms(a, a);
    terms.op_b = p.op_b;
    rap_csrgemm_info *info = new_plan(ctx, 0);
    rap_matrix *c = NULL;
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, info, &c));
    const host_matrix first = read_matrix(keep_matrix(c));

    const host_matrix versions[] = {with_random_values(&random, p.a), p.a};
    for (int i = 0; i < COUNT(versions); i++) {
        p.a = p.b = versions[i];
        write_values(a, p.a.values);
        ASSERT_OK(ctx, rap_csrgemm_numeric(info, &terms, c));
        assert_matrix_near(read_matrix(c), expected_c(&p), 0);
    }
    assert_same_bits(read_matrix(c).values, first.values, first.nnz);
}

START_TEST(beta_d_runs_in_place_without_a_stage)
{
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .type = type_at(_i).value};
    for (row_order order = 0; order < ROW_ORDERS; order++) {
        product p = with_d(&random, (product){.type = type_at(_i)},
                           random_matrix(&random, 20, 30, 9, order));
        const rap_csrgemm_terms terms = new_terms(ctx, &random, &p);
        rap_csrgemm_info *info = new_plan(ctx, 0);
        const rap_context_report before = context_report(ctx);
        ASSERT_OK(ctx, rap_csrgemm_numeric(info, &terms, (rap_matrix *)terms.d));
        assert_only_numeric_work(ctx, before);
        assert_matrix_near(read_matrix(terms.d), scaled_matrix(p.d, p.beta), 0);
    }
}

START_TEST(without_terms_or_matrices_the_shape_comes_from_the_csr_or_is_empty)
{
    rap_context *ctx = new_context();
    const rap_csrgemm_terms nothing = {.struct_size = sizeof nothing};
    rap_csrgemm_info *info = new_plan(ctx, 0);
    rap_matrix *c = NULL;
    ASSERT_OK(ctx, rap_csrgemm(ctx, &nothing, NULL, &c));
    assert_same_pattern(read_matrix(keep_matrix(c)), empty_matrix(0, 0));

    rap_csr csr = new_csr(identity_matrix(4), (matrix_form){.base = 1});
    ASSERT_OK(ctx, rap_csrgemm_nnz(info, &nothing, NULL, &csr, &csr.nnz));
    ASSERT_OK(ctx, rap_csrgemm_symbolic_numeric(info, &nothing, NULL, &csr, &c));
    assert_same_pattern(read_matrix(keep_matrix(c)), empty_matrix(4, 4));
}

START_TEST(trace_names_each_stage_with_its_arguments)
{
    static const char *const stages[] = {"rap_csrgemm_nnz(", "rap_csrgemm_symbolic(",
                                         "rap_csrgemm_numeric(", "37x37"};
    test_log *log = NULL;
    rap_context *ctx = new_context_with(log_options(RAP_LOG_TRACE, &log));
    generator random = {.state = 5};
    const product p = square_product(&random, 37);
    (void)take_route(ctx, &random, &p, new_plan(ctx, 0), ROUTE_STAGES);
    assert_logged(log, stages[_i]);
}

void add_plan_tests(TCase *tests)
{
    const int budgets = COUNT(BUDGETS);
    tcase_add_test(tests, schedule_is_stored_only_within_the_budget);
    tcase_add_loop_test(tests, plan_bytes_are_what_the_plan_holds, 0, budgets);
    tcase_add_test(tests, a_product_used_once_keeps_nothing_and_builds_no_schedule);
    tcase_add_loop_test(tests, a_plan_can_start_afresh_and_outlives_its_operands, 0, budgets);
    tcase_add_loop_test(tests, values_a_b_a_in_the_same_arrays_give_the_first_bits_again, 0,
                        PLACEMENTS);
    tcase_add_loop_test(tests, beta_d_runs_in_place_without_a_stage, 0, type_count());
    tcase_add_test(tests, without_terms_or_matrices_the_shape_comes_from_the_csr_or_is_empty);
    tcase_add_loop_test(tests, trace_names_each_stage_with_its_arguments, 0, 4);
}
