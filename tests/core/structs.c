/* The struct_size rules, which let older and newer programs use this library. */
#include "core/suite.h"
#include "support/objects.h"

START_TEST(an_unset_struct_size_is_refused)
{
    static const size_t sizes[] = {0, 4, SIZE_MAX};
    rap_context *ctx = new_context();
    rap_csr csr = new_csr(identity_matrix(2), (matrix_form){.type = DOUBLE_32});
    for (int i = 0; i < COUNT(sizes); i++) {
        rap_context_report report = {.struct_size = sizes[i]};
        rap_matrix *a = NULL;
        csr.struct_size = sizes[i];
        ASSERT_STATUS(ctx, rap_context_get_report(ctx, &report), RAP_ERROR_INVALID_SIZE,
                      "struct_size");
        ASSERT_STATUS(ctx, rap_matrix_wrap(ctx, &csr, &a), RAP_ERROR_INVALID_SIZE, "struct_size");
    }
}

START_TEST(fields_beyond_an_older_struct_take_their_defaults)
{
    rap_context *ctx = new_context();
    rap_csr csr = new_csr(identity_matrix(2), (matrix_form){.place = WRAP_HOST});
    csr.struct_size = offsetof(rap_csr, memory);
    csr.base = 99;
    rap_matrix *a = NULL;
    ASSERT_OK(ctx, rap_matrix_wrap(ctx, &csr, &a));
    assert_matrix_near(read_matrix(keep_matrix(a)), identity_matrix(2), 0);
}

START_TEST(an_older_report_is_not_overrun)
{
    rap_context *ctx = new_threaded_context(2);
    rap_context_report report = {.struct_size = offsetof(rap_context_report, bytes), .bytes = -7};
    ASSERT_OK(ctx, rap_context_get_report(ctx, &report));
    ck_assert_uint_eq(report.struct_size, offsetof(rap_context_report, bytes));
    ck_assert_int_eq(report.threads, 2);
    ck_assert_int_eq(report.bytes, -7);
}

START_TEST(a_newer_struct_is_accepted_unless_it_uses_a_new_field)
{
    rap_context *ctx = new_context();
    struct {
        rap_csr csr;
        int64_t new_field;
    } newer = {new_csr(identity_matrix(2), (matrix_form){.type = DOUBLE_32}), 1};
    newer.csr.struct_size = sizeof newer;
    rap_matrix *a = NULL;
    ASSERT_STATUS(ctx, rap_matrix_wrap(ctx, &newer.csr, &a), RAP_ERROR_UNSUPPORTED, "field");
    newer.new_field = 0;
    ASSERT_OK(ctx, rap_matrix_wrap(ctx, &newer.csr, &a));

    newer.new_field = 1;
    ASSERT_OK(ctx, rap_matrix_get_csr(keep_matrix(a), &newer.csr));
    ck_assert_int_eq(newer.new_field, 0);
}

START_TEST(null_options_mean_defaults)
{
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_context_create_with(NULL, &ctx));
    const rap_context_report report = context_report(ctx);
    rap_context_destroy(ctx);
    ck_assert_int_ne(report.backend, RAP_BACKEND_AUTO);
    ck_assert_int_ge(report.threads, 1);
}

void add_struct_tests(TCase *tests)
{
    tcase_add_test(tests, an_unset_struct_size_is_refused);
    tcase_add_test(tests, fields_beyond_an_older_struct_take_their_defaults);
    tcase_add_test(tests, an_older_report_is_not_overrun);
    tcase_add_test(tests, a_newer_struct_is_accepted_unless_it_uses_a_new_field);
    tcase_add_test(tests, null_options_mean_defaults);
}
