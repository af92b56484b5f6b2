#include "spgemm/product.h"
#include "spgemm/suite.h"
#include "support/log.h"

enum { R, A, P, FACTORS };

typedef struct galerkin_case {
    test_type type;
    bool has_r; /* else R is P's conjugate transpose */
    host_matrix factors[FACTORS];
    rap_matrix *matrices[FACTORS];
} galerkin_case;

/* With its own R, neither A nor the result is square. */
static galerkin_case new_case(rap_context *ctx, generator *random, test_type type, bool has_r,
                              int fine, int coarse)
{
    const int a_rows = fine + 3 * has_r;
    galerkin_case t = {.type = type, .has_r = has_r};
    t.factors[R] = random_operand(random, RAP_OP_NONE, coarse + 2, a_rows, 16);
    t.factors[A] = random_operand(random, RAP_OP_NONE, a_rows, fine, 14);
    t.factors[P] = random_operand(random, RAP_OP_NONE, fine, coarse, 5);
    for (int i = has_r ? R : A; i < FACTORS; i++)
        t.matrices[i] = new_matrix(ctx, t.factors[i], random_form(random, type));
    return t;
}

static host_matrix restriction(const galerkin_case *t)
{
    return t->has_r ? t->factors[R] : reference_op(t->factors[P], RAP_OP_CONJUGATE_TRANSPOSE);
}

static void assert_is_product(const rap_matrix *ac, const galerkin_case *t)
{
    assert_matrix_near(
        read_matrix(ac),
        reference_galerkin(t->type.value, restriction(t), t->factors[A], t->factors[P]), 0);
}

static rap_matrix *compute(rap_context *ctx, rap_galerkin *galerkin, const galerkin_case *t)
{
    rap_matrix *ac = NULL;
    ASSERT_OK(ctx,
              rap_galerkin_setup(galerkin, t->matrices[R], t->matrices[A], t->matrices[P], &ac));
    assert_is_product(keep_matrix(ac), t);
    return ac;
}

static rap_status recompute(rap_galerkin *galerkin, rap_matrix *const matrices[], rap_matrix *ac)
{
    return rap_galerkin_numeric(galerkin, matrices[R], matrices[A], matrices[P], ac);
}

static void check_case(rap_context *ctx, generator *random, rap_galerkin *galerkin, galerkin_case t)
{
    rap_matrix *ac = compute(ctx, galerkin, &t);
    for (int changed = t.has_r ? R : A; changed < FACTORS; changed++) {
        t.factors[changed] = with_random_values(random, t.factors[changed]);
        write_values(t.matrices[changed], t.factors[changed].values);
        const rap_context_report before = context_report(ctx);
        ASSERT_OK(ctx, recompute(galerkin, t.matrices, ac));
        assert_only_numeric_work(ctx, before);
        assert_is_product(ac, &t);
    }
    const host_matrix ap = reference_product(t.type.value, t.factors[A], t.factors[P]);
    const rap_csrgemm_report report = galerkin_report(galerkin);
    ck_assert_int_eq(report.nnz, csr_of(ac).nnz);
    ck_assert_int_eq(report.products, count_products(t.factors[A], t.factors[P]) +
                                          count_products(restriction(&t), ap));
}

START_TEST(product_follows_the_values_of_each_factor)
{
    const int sizes[][2] = {
        {0, 0}, {6, 0}, {1, 1}, {40, 1}, {test_size(1500, 70), test_size(400, 20)}};
    rap_context *ctx = new_threaded_context(THREAD_COUNTS[_i % COUNT(THREAD_COUNTS)]);
    generator random = {(uint64_t)_i, type_at(_i).value, true};
    rap_galerkin *galerkins[] = {new_galerkin(ctx, BUDGETS[0]), new_galerkin(ctx, BUDGETS[1])};
    for (int i = 0; i < COUNT(sizes); i++)
        for (int has_r = 0; has_r < 2; has_r++)
            check_case(ctx, &random, galerkins[(_i + has_r) % 2],
                       new_case(ctx, &random, type_at(_i), has_r, sizes[i][0], sizes[i][1]));
}

static rap_csrgemm_report report_under(rap_context *ctx, const galerkin_case *t, int64_t budget)
{
    rap_galerkin *galerkin = new_galerkin(ctx, budget);
    (void)compute(ctx, galerkin, t);
    return galerkin_report(galerkin);
}

START_TEST(one_budget_covers_both_plans)
{
    rap_context *ctx = new_context();
    generator random = {.state = 1, .inexact = true};
    const galerkin_case t = new_case(ctx, &random, DOUBLE_32, false, test_size(900, 90), 30);
    const rap_csrgemm_report full = report_under(ctx, &t, 0);
    ck_assert_int_gt(full.schedule_bytes, 0);
    ck_assert_int_gt(full.plan_bytes, full.schedule_bytes);
    ck_assert_int_eq(report_under(ctx, &t, RAP_NONE).schedule_bytes, 0);
    ck_assert_int_eq(report_under(ctx, &t, 2 * full.plan_bytes).schedule_bytes,
                     full.schedule_bytes);
    for (int64_t budget = full.schedule_bytes - 1; budget > full.schedule_bytes / 8; budget /= 2)
        ck_assert_int_le(report_under(ctx, &t, budget).schedule_bytes, budget);
}

START_TEST(compute_refuses_bad_arguments)
{
    rap_context *ctx = new_context();
    rap_galerkin *galerkin = new_galerkin(ctx, 0);
    const rap_matrix *a = new_plain_matrix(ctx, identity_matrix(4));
    const rap_matrix *wide = new_plain_matrix(ctx, empty_matrix(3, 4));
    const rap_matrix *foreign = new_plain_matrix(new_context(), identity_matrix(4));
    const struct {
        const rap_matrix *r, *a, *p;
        rap_status status;
        const char *cause;
    } cases[] = {
        {NULL, NULL, a, RAP_ERROR_NULL_HANDLE, "A"},
        {NULL, a, NULL, RAP_ERROR_NULL_HANDLE, "P"},
        {NULL, a, wide, RAP_ERROR_SHAPE_MISMATCH, "3 x 4"},
        {NULL, wide, a, RAP_ERROR_SHAPE_MISMATCH, "3 x 4"},
        {a, wide, a, RAP_ERROR_SHAPE_MISMATCH, "3 x 4"},
        {foreign, a, a, RAP_ERROR_INVALID_ARGUMENT, "another context"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        rap_matrix *ac = (void *)ctx;
        ASSERT_STATUS(ctx, rap_galerkin_setup(galerkin, cases[i].r, cases[i].a, cases[i].p, &ac),
                      cases[i].status, cases[i].cause);
        ck_assert_ptr_null(ac);
    }
    ASSERT_STATUS(ctx, rap_galerkin_setup(galerkin, NULL, a, a, NULL), RAP_ERROR_NULL_POINTER, "");
    ASSERT_STATUS(NULL, rap_galerkin_numeric(NULL, NULL, a, a, NULL), RAP_ERROR_NULL_HANDLE, "");
    rap_galerkin_destroy(NULL);
}

START_TEST(numeric_needs_the_plan_and_its_patterns)
{
    test_log *log = NULL;
    rap_context *ctx = new_context_with(log_options(RAP_LOG_TRACE, &log));
    generator random = {.state = 2};
    rap_galerkin *galerkin = new_galerkin(ctx, 0);
    const galerkin_case t = new_case(ctx, &random, DOUBLE_32, _i, 30, 10);
    ASSERT_STATUS(ctx, recompute(galerkin, t.matrices, new_plain_matrix(ctx, identity_matrix(10))),
                  RAP_ERROR_STAGE_ORDER, "setup");
    rap_matrix *ac = compute(ctx, galerkin, &t);
    assert_logged(log, "rap_galerkin_setup(");

    galerkin_case other = t;
    other.matrices[R] = t.has_r ? NULL : new_plain_matrix(ctx, restriction(&t));
    ASSERT_STATUS(ctx, recompute(galerkin, other.matrices, ac), RAP_ERROR_PATTERN_MISMATCH, "R");
    for (int changed = t.has_r ? R : A; changed < FACTORS; changed++) {
        other = t;
        other.matrices[changed] = new_plain_matrix(ctx, with_moved_entry(t.factors[changed], 7));
        ASSERT_STATUS(ctx, recompute(galerkin, other.matrices, ac), RAP_ERROR_PATTERN_MISMATCH,
                      "pattern");
    }
    rap_matrix *wrong = new_plain_matrix(ctx, with_moved_entry(read_matrix(ac), 7));
    ASSERT_STATUS(ctx, recompute(galerkin, t.matrices, wrong), RAP_ERROR_PATTERN_MISMATCH,
                  "pattern");
    ASSERT_OK(ctx, recompute(galerkin, t.matrices, ac));
    assert_is_product(ac, &t);
}

void add_galerkin_tests(TCase *tests)
{
    tcase_add_loop_test(tests, product_follows_the_values_of_each_factor, 0, type_count());
    tcase_add_test(tests, one_budget_covers_both_plans);
    tcase_add_test(tests, compute_refuses_bad_arguments);
    tcase_add_loop_test(tests, numeric_needs_the_plan_and_its_patterns, 0, 2);
}
