#include "core/suite.h"
#include "support/log.h"
#include "support/objects.h"

enum { N = 3 };

static rap_vector *vector_of(rap_context *ctx, rap_value_type type, int64_t length)
{
    return new_vector(ctx, type, length, NULL, WRAP_NATIVE);
}

static rap_spmm_terms good_terms(rap_context *ctx)
{
    static const double one = 1;
    return (rap_spmm_terms){.struct_size = sizeof(rap_spmm_terms),
                            .alpha = &one,
                            .a = new_plain_matrix(ctx, identity_matrix(N)),
                            .b = vector_of(ctx, RAP_VALUE_DOUBLE, N),
                            .beta = &one};
}

START_TEST(spmv_refuses_bad_arguments)
{
    rap_context *ctx = new_context();
    const rap_spmm_terms t = good_terms(ctx);
    rap_vector *y = vector_of(ctx, RAP_VALUE_DOUBLE, N);
    const rap_array wide = {.rows = N, .cols = 2};
    const struct {
        const rap_vector *x;
        rap_status status;
        const char *cause;
    } cases[] = {
        {NULL, RAP_ERROR_NULL_HANDLE, "x"},
        {y, RAP_ERROR_INVALID_ARGUMENT, "shares memory"},
        {vector_of(ctx, RAP_VALUE_DOUBLE, N + 1), RAP_ERROR_SHAPE_MISMATCH, "length 4"},
        {new_dense(ctx, wide, NULL, WRAP_NATIVE), RAP_ERROR_SHAPE_MISMATCH, "column"},
        {vector_of(ctx, RAP_VALUE_FLOAT, N), RAP_ERROR_TYPE_MISMATCH, "float"},
        {vector_of(new_context(), RAP_VALUE_DOUBLE, N), RAP_ERROR_INVALID_ARGUMENT, "context"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        ASSERT_STATUS(ctx, rap_spmv(t.a, t.alpha, cases[i].x, t.beta, y), cases[i].status,
                      cases[i].cause);
    ASSERT_STATUS(NULL, rap_spmv(NULL, t.alpha, t.b, t.beta, y), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(ctx, rap_spmv(t.a, NULL, t.b, t.beta, y), RAP_ERROR_NULL_POINTER, "alpha");
}

START_TEST(spmm_refuses_bad_terms)
{
    rap_context *ctx = new_context();
    const rap_spmm_terms t = good_terms(ctx);
    const size_t size = sizeof t;
    rap_dense *c = vector_of(ctx, RAP_VALUE_DOUBLE, N);
    const rap_dense *single = vector_of(ctx, RAP_VALUE_FLOAT, N);
    const struct {
        rap_spmm_terms terms;
        rap_status status;
        const char *cause;
    } cases[] = {
        {{0, t.alpha, t.a, t.b, .beta = t.beta}, RAP_ERROR_INVALID_SIZE, "struct_size"},
        {{size, NULL, t.a, t.b, .beta = t.beta}, RAP_ERROR_NULL_POINTER, "alpha"},
        {{size, t.alpha, t.a, t.b, .beta = NULL}, RAP_ERROR_NULL_POINTER, "beta"},
        {{size, t.alpha, NULL, t.b, .beta = t.beta}, RAP_ERROR_NULL_HANDLE, "A"},
        {{size, t.alpha, t.a, NULL, .beta = t.beta}, RAP_ERROR_NULL_HANDLE, "B"},
        {{size, t.alpha, t.a, c, .beta = t.beta}, RAP_ERROR_INVALID_ARGUMENT, "shares memory"},
        {{size, t.alpha, t.a, single, .beta = t.beta}, RAP_ERROR_TYPE_MISMATCH, "float"},
        {{size, t.alpha, t.a, t.b, t.beta, .op_a = 3}, RAP_ERROR_INVALID_ENUM, "op_a"},
        {{size, t.alpha, t.a, t.b, t.beta, .op_b = 3}, RAP_ERROR_INVALID_ENUM, "op_b"},
        {{size, t.alpha, t.a, t.b, t.beta, .op_b = 1}, RAP_ERROR_SHAPE_MISMATCH, "1 x 3"},
        {{size, t.alpha, t.a, t.b, t.beta, .scalar_memory = 1}, RAP_ERROR_MEMORY_MISMATCH, "alpha"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        ASSERT_STATUS(ctx, rap_spmm(ctx, &cases[i].terms, c), cases[i].status, cases[i].cause);
    ASSERT_STATUS(NULL, rap_spmm(NULL, &t, c), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(ctx, rap_spmm(ctx, NULL, c), RAP_ERROR_NULL_POINTER, "terms");
    ASSERT_STATUS(ctx, rap_spmm(ctx, &t, NULL), RAP_ERROR_NULL_HANDLE, "C");
}

START_TEST(spmm_plan_needs_its_stage_op_and_pattern)
{
    rap_context *ctx = new_context();
    rap_spmm_terms terms = good_terms(ctx);
    rap_dense *c = vector_of(ctx, RAP_VALUE_DOUBLE, N);
    rap_spmm_info *info = NULL;
    ASSERT_OK(ctx, rap_spmm_info_create(ctx, &info));
    ASSERT_STATUS(ctx, rap_spmm_compute(info, &terms, c), RAP_ERROR_STAGE_ORDER, "preprocess");
    ASSERT_OK(ctx, rap_spmm_preprocess(info, &terms, NULL));
    terms.op_a = RAP_OP_TRANSPOSE;
    ASSERT_STATUS(ctx, rap_spmm_compute(info, &terms, c), RAP_ERROR_PATTERN_MISMATCH, "op_a");
    ASSERT_OK(ctx, rap_spmm_preprocess(info, &terms, NULL));
    ASSERT_OK(ctx, rap_spmm_compute(info, &terms, c));
    terms.a = new_plain_matrix(ctx, with_moved_entry(identity_matrix(N), 1));
    ASSERT_STATUS(ctx, rap_spmm_compute(info, &terms, c), RAP_ERROR_PATTERN_MISMATCH, "pattern");
    rap_spmm_info_destroy(info);
}

START_TEST(trace_names_each_call)
{
    test_log *log = NULL;
    rap_context *ctx = new_context_with(log_options(RAP_LOG_TRACE, &log));
    const rap_spmm_terms t = good_terms(ctx);
    rap_dense *c = vector_of(ctx, RAP_VALUE_DOUBLE, N);
    ASSERT_OK(ctx, rap_spmv(t.a, t.alpha, t.b, t.beta, c));
    assert_logged(log, "rap_spmv(a=3x3");
    ASSERT_OK(ctx, rap_spmm(ctx, &t, c));
    assert_logged(log, "rap_spmm_compute(A=3x3");
}

void add_spmm_error_tests(TCase *tests)
{
    tcase_add_test(tests, spmv_refuses_bad_arguments);
    tcase_add_test(tests, spmm_refuses_bad_terms);
    tcase_add_test(tests, spmm_plan_needs_its_stage_op_and_pattern);
    tcase_add_test(tests, trace_names_each_call);
}
