#include "core/suite.h"
#include "support/allocator.h"
#include "support/log.h"
#include "support/objects.h"

#include <stdio.h>

START_TEST(version_matches_the_header)
{
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", RAP_VERSION_MAJOR, RAP_VERSION_MINOR,
                   RAP_VERSION_PATCH);
    ck_assert_str_eq(rap_version(), version);
}

START_TEST(each_status_has_its_own_text)
{
    for (int i = 0; i <= RAP_ERROR_TRANSPORT + 1; i++)
        for (int j = 0; j < i; j++)
            ck_assert_str_ne(rap_status_string((rap_status)i), rap_status_string((rap_status)j));
}

START_TEST(types_have_their_sizes)
{
    static const size_t values[] = {8, 4, 16, 8, 0};
    static const size_t offsets[] = {4, 8, 8, 0};
    static const size_t columns[] = {4, 4, 8, 0};
    for (int i = 0; i < COUNT(values); i++)
        ck_assert_uint_eq(rap_value_size((rap_value_type)i), values[i]);
    for (int i = 0; i < COUNT(offsets); i++) {
        ck_assert_uint_eq(rap_offset_size((rap_index_type)i), offsets[i]);
        ck_assert_uint_eq(rap_column_size((rap_index_type)i), columns[i]);
    }
}

START_TEST(report_describes_the_context)
{
    rap_context *ctx = new_threaded_context(3);
    const rap_context_report report = context_report(ctx);
    ck_assert_int_eq(report.backend, test_backend());
    ck_assert_int_eq(report.memory, test_memory());
    ck_assert_int_eq(report.threads, 3);
    ck_assert_str_ne(report.device_name, "");
    ck_assert_int_eq(report.symbolic_passes, 0);
    ck_assert_str_eq(rap_context_message(ctx), "");
    ASSERT_OK(ctx, rap_context_synchronize(ctx));
}

START_TEST(auto_takes_the_gpu_if_there_is_one_and_says_so)
{
    rap_context *ctx = NULL;
    const rap_status gpu = rap_context_create(RAP_BACKEND_GPU, &ctx);
    ck_assert(gpu == RAP_SUCCESS || (gpu == RAP_ERROR_NO_DEVICE && !ctx));
    rap_context_destroy(ctx);

    test_log *log = NULL;
    const rap_context_options options = log_options(RAP_LOG_INFO, &log);
    ASSERT_OK(NULL, rap_context_create_with(&options, &ctx));
    const rap_backend chosen = context_report(ctx).backend;
    rap_context_destroy(ctx);
    ck_assert_int_eq(chosen, gpu == RAP_SUCCESS ? RAP_BACKEND_GPU : RAP_BACKEND_CPU);
    assert_logged(log, gpu == RAP_SUCCESS ? "using the GPU" : "using the CPU");
}

static void assert_refused(rap_context_options options, rap_status status, const char *cause)
{
    test_log *log = NULL;
    options.struct_size = sizeof options;
    options.log = log_options(RAP_LOG_ERROR, &log).log;
    options.log_user = log;
    rap_context *ctx = (void *)&options;
    ASSERT_STATUS(NULL, rap_context_create_with(&options, &ctx), status, "");
    ck_assert_ptr_null(ctx);
    assert_logged(log, cause);
}

START_TEST(bad_options_are_refused_through_the_log)
{
    typedef rap_context_options options;
    assert_refused((options){.backend = 3}, RAP_ERROR_INVALID_ENUM, "backend");
    assert_refused((options){.reserved = 1}, RAP_ERROR_INVALID_ARGUMENT, "reserved");
    assert_refused((options){.device = 2}, RAP_ERROR_INVALID_ENUM, "device");
    assert_refused((options){.message_memory = 2}, RAP_ERROR_INVALID_ENUM, "message_memory");
    assert_refused((options){.device = RAP_DEVICE_BY_RANK, .stream = &(int){0}},
                   RAP_ERROR_INVALID_ARGUMENT, "stream");
    assert_refused((options){.threads = -2}, RAP_ERROR_INVALID_ARGUMENT, "threads");
    assert_refused((options){.threads = 1025}, RAP_ERROR_INVALID_ARGUMENT, "1024");
    assert_refused((options){.allocate = allocator_options(NULL).allocate}, RAP_ERROR_NULL_POINTER,
                   "release");
}

START_TEST(null_is_refused_or_ignored)
{
    rap_context_report report = {.struct_size = sizeof report};
    ASSERT_STATUS(NULL, rap_context_create(test_backend(), NULL), RAP_ERROR_NULL_POINTER, "");
    ASSERT_STATUS(NULL, rap_context_get_report(NULL, &report), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_context_synchronize(NULL), RAP_ERROR_NULL_HANDLE, "");
    ck_assert_ptr_nonnull(rap_context_message(NULL));
    rap_context_destroy(NULL);
    rap_matrix_destroy(NULL);
    rap_dense_destroy(NULL);
    rap_vector_destroy(NULL);
    rap_spmm_info_destroy(NULL);
}

START_TEST(log_gets_the_levels_asked_for)
{
    test_log *log = NULL;
    rap_context *ctx = new_context_with(log_options((rap_log_level)_i, &log));
    const rap_matrix *a = new_plain_matrix(ctx, empty_matrix(17, 19));
    rap_matrix *t = NULL;
    ASSERT_OK(ctx, rap_matrix_transpose(a, RAP_OP_TRANSPOSE, &t));
    keep_matrix(t);
    ck_assert_int_eq(log->counts[RAP_LOG_ERROR], 0);
    if (_i == RAP_LOG_TRACE)
        assert_logged(log, "rap_matrix_transpose(matrix=17x19");

    ASSERT_STATUS(ctx, rap_matrix_transpose(a, 7, &t), RAP_ERROR_INVALID_ENUM, "op is 7");
    ck_assert_int_eq(log->counts[RAP_LOG_ERROR], 1);
    assert_logged(log, rap_context_message(ctx));
    for (int level = _i + 1; level <= RAP_LOG_TRACE; level++)
        ck_assert_int_eq(log->counts[level], 0);
}

START_TEST(report_counts_what_the_allocator_hands_out)
{
    enum { LENGTH = 1000, BYTES = LENGTH * sizeof(double) };
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_context_with(allocator_options(allocator));
    const int64_t before = allocator->bytes[test_memory()];
    rap_vector *vector = NULL;
    ASSERT_OK(ctx, rap_vector_create(ctx, RAP_VALUE_DOUBLE, LENGTH, &vector));
    const int64_t most = bytes_held(allocator);
    ck_assert_int_ge(allocator->bytes[test_memory()], before + BYTES);
    ck_assert_int_eq(context_report(ctx).bytes, most);
    rap_vector_destroy(vector);

    const rap_context_report report = context_report(ctx);
    ck_assert_int_eq(report.bytes, bytes_held(allocator));
    ck_assert_int_eq(report.peak_bytes, most);
    ck_assert_int_eq(report.allocations, allocator->requests);
}

void add_context_tests(TCase *tests)
{
    tcase_add_test(tests, version_matches_the_header);
    tcase_add_test(tests, each_status_has_its_own_text);
    tcase_add_test(tests, types_have_their_sizes);
    tcase_add_test(tests, report_describes_the_context);
    tcase_add_test(tests, auto_takes_the_gpu_if_there_is_one_and_says_so);
    tcase_add_test(tests, bad_options_are_refused_through_the_log);
    tcase_add_test(tests, null_is_refused_or_ignored);
    tcase_add_loop_test(tests, log_gets_the_levels_asked_for, RAP_LOG_ERROR, RAP_LOG_TRACE + 1);
    tcase_add_test(tests, report_counts_what_the_allocator_hands_out);
}
