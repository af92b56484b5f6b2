/* Every allocation fails in turn, and every pointer is NULL in turn. */
#include "io/suite.h"
#include "support/allocator.h"

typedef struct results {
    rap_file *file;
    rap_matrix *generated, *graph, *from_text, *from_market;
    rap_dense *coordinates, *vector, *dense, *list;
} results;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const rap_status tried = (call);                                                           \
        if (tried != RAP_SUCCESS)                                                                  \
            return tried;                                                                          \
    } while (0)

static rap_status use_everything(rap_context *ctx, const char *text, const char *copy,
                                 results *made)
{
    rap_compare_report report = {.struct_size = sizeof report};
    TRY(rap_problem_generate(ctx, "mesh:4", NULL, &made->generated));
    TRY(rap_problem_generate(ctx, "powerlaw:50", NULL, &made->graph));
    TRY(rap_problem_coordinates(ctx, "mesh:4", NULL, &made->coordinates));
    TRY(rap_file_open(ctx, text, RAP_FORMAT_AUTO, &made->file));
    TRY(rap_file_read_matrix(made->file, NULL, &made->from_text, &made->vector));
    TRY(rap_matrix_write_csr_text(made->from_text, made->vector, copy));
    TRY(rap_dense_write(made->coordinates, copy));
    TRY(rap_dense_read(ctx, copy, NULL, &made->dense));
    TRY(rap_dense_read(ctx, scratch_file("copy", "1\n2\n"), NULL, &made->list));
    TRY(rap_matrix_write(made->generated, copy));
    TRY(rap_matrix_read(ctx, copy, NULL, &made->from_market));
    TRY(rap_matrix_compare(made->generated, made->from_market, NULL, &report));
    ck_assert_int_eq(report.differences, 0);
    return RAP_SUCCESS;
}

static void release_results(const results *made)
{
    rap_file_destroy(made->file);
    rap_matrix_destroy(made->generated);
    rap_matrix_destroy(made->graph);
    rap_matrix_destroy(made->from_text);
    rap_matrix_destroy(made->from_market);
    rap_dense_destroy(made->coordinates);
    rap_dense_destroy(made->vector);
    rap_dense_destroy(made->dense);
    rap_dense_destroy(made->list);
}

START_TEST(any_allocation_may_fail)
{
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_context_with(allocator_options(allocator));
    const char *text = scratch_file("a.csr", "title\n1 2 3\n1 0 1\n0 2 3\n4 5\n");
    const char *copy = scratch_path("copy");
    const int64_t held = bytes_held(allocator);
    for (int64_t failing = 1;; failing++) {
        allocator->failing_request = allocator->requests + failing;
        results made = {0};
        const rap_status status = use_everything(ctx, text, copy, &made);
        release_results(&made);
        ck_assert_int_eq(bytes_held(allocator), held);
        if (allocator->refusals < failing) {
            ASSERT_OK(ctx, status);
            break;
        }
        ASSERT_STATUS(ctx, status, RAP_ERROR_OUT_OF_MEMORY, "memory");
    }
    ck_assert_int_eq(scratch_file_count(), 2);
}

START_TEST(bad_arguments_have_their_own_status)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("a.mtx", ARRAY "1 1\n1\n");
    const rap_file_options bad_type = file_options((test_type){.index = (rap_index_type)9});
    rap_matrix *matrix = NULL;
    rap_file *file = NULL;
    ASSERT_STATUS(NULL, rap_matrix_read(NULL, path, NULL, &matrix), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, NULL, NULL, &matrix), RAP_ERROR_NULL_POINTER, "path");
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, NULL, NULL), RAP_ERROR_NULL_POINTER, "matrix");
    ASSERT_STATUS(ctx, rap_dense_read(ctx, path, NULL, NULL), RAP_ERROR_NULL_POINTER, "dense");
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, path, &bad_type, &matrix), RAP_ERROR_INVALID_ENUM,
                  "index_type");
    ASSERT_STATUS(ctx, rap_file_open(ctx, path, (rap_format)9, &file), RAP_ERROR_INVALID_ENUM,
                  "format");
    ASSERT_STATUS(ctx, rap_problem_generate(ctx, NULL, NULL, &matrix), RAP_ERROR_NULL_POINTER,
                  "spec");
    ASSERT_STATUS(NULL, rap_matrix_write(NULL, path), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_dense_write(NULL, path), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(ctx, rap_matrix_write(must_read(ctx, path, DOUBLE_32), NULL),
                  RAP_ERROR_NULL_POINTER, "path");
}

void add_fault_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "faults");
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, bad_arguments_have_their_own_status);
}
