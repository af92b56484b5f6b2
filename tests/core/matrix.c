#include "core/suite.h"
#include "support/buffers.h"
#include "support/random.h"
#include "support/reference.h"

static host_matrix exported(rap_context *ctx, const rap_matrix *matrix, matrix_form form)
{
    const host_matrix a = read_matrix(matrix);
    const rap_csr csr = new_csr(a, form);
    scramble_buffer(csr.row_offsets, (size_t)(a.rows + 1) * rap_offset_size(csr.index_type),
                    csr.memory);
    scramble_buffer(csr.columns, (size_t)a.nnz * rap_column_size(csr.index_type), csr.memory);
    scramble_buffer(csr.values, (size_t)a.nnz * rap_value_size(csr.value_type), csr.memory);
    ASSERT_OK(ctx, rap_matrix_export(matrix, &csr));
    return read_csr(csr);
}

static void check_round_trip(rap_context *ctx, generator *random, matrix_form form)
{
    host_matrix a = random_operand(random, RAP_OP_NONE, 23, 31, 9);
    rap_matrix *matrix = new_matrix(ctx, a, form);
    const rap_csr described = csr_of(matrix);
    ck_assert_int_eq(described.base, is_borrowed(form.place) ? form.base : 0);
    ck_assert_int_eq(described.memory, form.place == WRAP_HOST ? RAP_MEMORY_HOST : test_memory());
    assert_matrix_near(read_matrix(matrix), a, 0);

    a = with_random_values(random, a);
    const rap_csr source = new_csr(a, random_form(random, form.type));
    ASSERT_OK(ctx, rap_matrix_set_values(matrix, source.values, source.memory));
    assert_matrix_near(exported(ctx, matrix, random_form(random, form.type)), a, 0);

    a = with_random_values(random, a);
    write_values(matrix, a.values);
    assert_matrix_near(exported(ctx, matrix, random_form(random, form.type)), a, 0);
}

START_TEST(every_form_keeps_its_contents)
{
    rap_context *ctx = new_context();
    generator random = {(uint64_t)_i, type_at(_i).value, true};
    for (int place = 0; place < PLACEMENTS; place++)
        for (int base = 0; base <= 1; base++)
            check_round_trip(ctx, &random, (matrix_form){type_at(_i), (placement)place, base});
}

START_TEST(wrap_borrows_and_copy_does_not)
{
    rap_context *ctx = new_context();
    const host_matrix a = identity_matrix(3);
    const rap_csr csr = new_csr(a, (matrix_form){.place = (placement)_i, .base = 1});
    rap_matrix *wrapped = NULL;
    rap_matrix *copied = NULL;
    ASSERT_OK(ctx, rap_matrix_wrap(ctx, &csr, &wrapped));
    ASSERT_OK(ctx, rap_matrix_copy(ctx, &csr, &copied));
    ck_assert_int_eq(context_report(ctx).symbolic_passes, 2);
    ck_assert_ptr_eq(csr_of(keep_matrix(wrapped)).columns, csr.columns);
    write_values(wrapped, scaled_matrix(a, 2).values);
    assert_matrix_near(read_csr(csr), scaled_matrix(a, 2), 0);
    assert_matrix_near(read_matrix(keep_matrix(copied)), a, 0);
}

START_TEST(export_skips_null_arrays_and_checks_the_rest)
{
    rap_context *ctx = new_context();
    const host_matrix a = identity_matrix(3);
    const rap_matrix *matrix = new_plain_matrix(ctx, a);
    const rap_csr whole = new_csr(scaled_matrix(a, 5), (matrix_form){.base = 1});
    rap_csr csr = whole;
    csr.values = NULL;
    ASSERT_OK(ctx, rap_matrix_export(matrix, &csr));
    assert_matrix_near(read_csr(whole), scaled_matrix(a, 5), 0);
    csr = whole;
    csr.row_offsets = csr.columns = NULL;
    ASSERT_OK(ctx, rap_matrix_export(matrix, &csr));
    assert_matrix_near(read_csr(whole), a, 0);
    csr.nnz = 2;
    ASSERT_STATUS(ctx, rap_matrix_export(matrix, &csr), RAP_ERROR_SHAPE_MISMATCH, "3 entries");
}

static void check_transposes(rap_context *ctx, host_matrix a, matrix_form form)
{
    const rap_matrix *matrix = new_matrix(ctx, a, form);
    for (rap_op op = RAP_OP_TRANSPOSE; op <= RAP_OP_CONJUGATE_TRANSPOSE; op++) {
        rap_matrix *t = NULL;
        ASSERT_OK(ctx, rap_matrix_transpose(matrix, op, &t));
        assert_matrix_near(read_matrix(keep_matrix(t)), reference_op(a, op), 0);
    }
}

START_TEST(transpose_matches_the_reference)
{
    const int many = test_size(6000, 600);
    const int shapes[][3] = {{0, 0, 0},    {0, 5, 0},       {5, 0, 0},
                             {4, 6, 0},    {1, 1, 3},       {37, 53, 12},
                             {many, 1, 2}, {2, many, many}, {many, many + 1, 16}};
    generator random = {(uint64_t)_i, type_at(_i).value, true};
    rap_context *ctx = new_threaded_context(THREAD_COUNTS[_i % COUNT(THREAD_COUNTS)] + 1);
    for (int i = 0; i < COUNT(shapes); i++) {
        const host_matrix a =
            random_operand(&random, RAP_OP_NONE, shapes[i][0], shapes[i][1], shapes[i][2]);
        check_transposes(ctx, a, random_form(&random, type_at(_i)));
    }
}

static void assert_refused(rap_context *ctx, rap_csr csr, rap_status status, const char *cause)
{
    rap_matrix *matrix = (void *)&csr;
    ASSERT_STATUS(ctx, rap_matrix_wrap(ctx, &csr, &matrix), status, cause);
    ck_assert_ptr_null(matrix);
    ASSERT_STATUS(ctx, rap_matrix_copy(ctx, &csr, &matrix), status, cause);
}

static const struct {
    int64_t offsets[4];
    int64_t columns[4];
    const char *cause;
} BAD_STRUCTURES[] = {
    {{1, 1, 2, 4}, {0, 1, 2, 0}, "row_offsets"},  {{0, 1, 2, 3}, {0, 1, 2, 0}, "row_offsets"},
    {{0, 3, 2, 4}, {0, 1, 2, 0}, "row 1"},        {{0, 1000000, 2, 4}, {0, 1, 2, 0}, "row 0"},
    {{0, -1000000, 2, 4}, {0, 1, 2, 0}, "row 0"}, {{0, 1, 2, 4}, {0, 1, 2, 3}, "row 2"},
    {{0, 1, 2, 4}, {0, -1, 2, 3}, "row 1"},
};

START_TEST(bad_structure_is_refused_with_its_first_row)
{
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i};
    for (int i = 0; i < COUNT(BAD_STRUCTURES); i++) {
        const host_matrix a = {
            3,   3, 4, (int64_t *)BAD_STRUCTURES[i].offsets, (int64_t *)BAD_STRUCTURES[i].columns,
            NULL};
        assert_refused(ctx, new_csr(a, random_form(&random, type_at(_i))),
                       RAP_ERROR_INVALID_STRUCTURE, BAD_STRUCTURES[i].cause);
    }
}

static const struct {
    rap_csr csr;
    rap_status status;
    const char *cause;
} BAD_DESCRIPTIONS[] = {
    {{.rows = -1}, RAP_ERROR_INVALID_SIZE, "rows"},
    {{.cols = -1}, RAP_ERROR_INVALID_SIZE, "cols"},
    {{.nnz = -1}, RAP_ERROR_INVALID_SIZE, "nnz"},
    {{.rows = INT64_MAX}, RAP_ERROR_INVALID_SIZE, "rows"},
    {{.value_type = 4}, RAP_ERROR_INVALID_ENUM, "value_type"},
    {{.index_type = 3}, RAP_ERROR_INVALID_ENUM, "index_type"},
    {{.memory = 2}, RAP_ERROR_INVALID_ENUM, "memory"},
    {{.base = 2}, RAP_ERROR_INVALID_ARGUMENT, "base"},
    {{.cols = INT64_C(1) << 32}, RAP_ERROR_OVERFLOW, "RAP_INDEX_64"},
    {{.nnz = INT64_C(1) << 31}, RAP_ERROR_OVERFLOW, "RAP_INDEX_MIXED"},
    {{.nnz = 1}, RAP_ERROR_NULL_POINTER, "columns"},
    {{.memory = RAP_MEMORY_DEVICE}, RAP_ERROR_MEMORY_MISMATCH, "device"},
};

START_TEST(bad_description_is_refused)
{
    int32_t offset = 0;
    rap_csr csr = BAD_DESCRIPTIONS[_i].csr;
    csr.struct_size = sizeof csr;
    csr.row_offsets = &offset;
    assert_refused(new_context(), csr, BAD_DESCRIPTIONS[_i].status, BAD_DESCRIPTIONS[_i].cause);
}

START_TEST(bad_arguments_are_refused)
{
    rap_context *ctx = new_context();
    rap_matrix *a = new_plain_matrix(ctx, identity_matrix(2));
    rap_csr csr = csr_of(a);
    rap_matrix *made = NULL;
    ASSERT_STATUS(NULL, rap_matrix_wrap(NULL, &csr, &made), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_matrix_get_csr(NULL, &csr), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_matrix_export(NULL, &csr), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_matrix_set_values(NULL, &csr, 0), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_matrix_transpose(NULL, 1, &made), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(ctx, rap_matrix_wrap(ctx, NULL, &made), RAP_ERROR_NULL_POINTER, "csr");
    ASSERT_STATUS(ctx, rap_matrix_copy(ctx, &csr, NULL), RAP_ERROR_NULL_POINTER, "matrix");
    ASSERT_STATUS(ctx, rap_matrix_set_values(a, NULL, 0), RAP_ERROR_NULL_POINTER, "values");
    ASSERT_STATUS(ctx, rap_matrix_transpose(a, RAP_OP_NONE, &made), RAP_ERROR_INVALID_ARGUMENT,
                  "transpose");
}

void add_matrix_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_form_keeps_its_contents, 0, type_count());
    tcase_add_loop_test(tests, wrap_borrows_and_copy_does_not, WRAP_NATIVE, WRAP_HOST + 1);
    tcase_add_test(tests, export_skips_null_arrays_and_checks_the_rest);
    tcase_add_loop_test(tests, transpose_matches_the_reference, 0, type_count());
    tcase_add_loop_test(tests, bad_structure_is_refused_with_its_first_row, 0, type_count());
    tcase_add_loop_test(tests, bad_description_is_refused, 0, COUNT(BAD_DESCRIPTIONS));
    tcase_add_test(tests, bad_arguments_are_refused);
}
