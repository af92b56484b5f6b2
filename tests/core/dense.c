#include "core/suite.h"
#include "support/buffers.h"
#include "support/random.h"

#include <string.h>

enum { ROWS = 5, COLS = 3, PADDED = 7, ENTRIES = ROWS * COLS };

static void copy_entries(rap_array to_array, number *to, rap_array from_array, const number *from)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            to[array_index(to_array, i, j)] = from[array_index(from_array, i, j)];
}

static void check_get_and_set(rap_context *ctx, generator *random, rap_array array, placement place)
{
    const rap_value_type type = array.value_type;
    const size_t bytes = ENTRIES * rap_value_size(type);
    const rap_array packed = {.rows = ROWS, .cols = COLS, .layout = array.layout};
    const rap_memory memory = memory_of(random_placement(random));
    const number *values = random_numbers(random, array_extent(array));
    rap_dense *dense = new_dense(ctx, array, values, place);

    number entries[ENTRIES];
    copy_entries(packed, entries, array, values);
    void *buffer = new_buffer(NULL, bytes, memory);
    ASSERT_OK(ctx, rap_dense_get_values(dense, buffer, memory));
    assert_same_bits(unpack_values(read_buffer(buffer, bytes, memory), ENTRIES, type), entries,
                     ENTRIES);

    const rap_array held = array_of(dense);
    ck_assert_int_eq(array_extent(held), is_borrowed(place) ? array_extent(array) : ENTRIES);
    const number *fresh = random_numbers(random, ENTRIES);
    number *expected = read_dense(dense);
    copy_entries(held, expected, packed, fresh);
    write_buffer(buffer, pack_values(fresh, ENTRIES, type), bytes, memory);
    ASSERT_OK(ctx, rap_dense_set_values(dense, buffer, memory));
    assert_same_bits(read_dense(dense), expected, array_extent(held));
}

START_TEST(values_go_in_and_out_and_padding_stays)
{
    rap_context *ctx = new_context();
    generator random = {(uint64_t)_i, (rap_value_type)_i, true};
    for (int variant = 0; variant < 4 * PLACEMENTS; variant++) {
        const rap_array array = {.rows = ROWS,
                                 .cols = COLS,
                                 .leading_dimension = variant & 1 ? PADDED : 0,
                                 .value_type = random.type,
                                 .layout =
                                     variant & 2 ? RAP_LAYOUT_ROW_MAJOR : RAP_LAYOUT_COLUMN_MAJOR};
        check_get_and_set(ctx, &random, array, (placement)(variant / 4));
    }
}

START_TEST(a_new_vector_is_zero)
{
    rap_context *ctx = new_context();
    const number zeros[ROWS] = {0};
    for (int length = 0; length <= ROWS; length += ROWS) {
        rap_vector *vector = NULL;
        ASSERT_OK(ctx, rap_vector_create(ctx, (rap_value_type)_i, length, &vector));
        const rap_array array = array_of(keep_dense(vector));
        ck_assert(array.rows == length && array.cols == 1 && array.memory == test_memory());
        assert_same_bits(read_dense(vector), zeros, length);
    }
}

static const struct {
    rap_array array;
    rap_status status;
    const char *cause;
} BAD_ARRAYS[] = {
    {{.rows = -1}, RAP_ERROR_INVALID_SIZE, "rows"},
    {{.cols = -1}, RAP_ERROR_INVALID_SIZE, "cols"},
    {{.rows = 3, .cols = 1, .leading_dimension = 2}, RAP_ERROR_INVALID_SIZE, "leading_dimension"},
    {{.rows = 1, .cols = 3, .leading_dimension = 2, .layout = RAP_LAYOUT_ROW_MAJOR},
     RAP_ERROR_INVALID_SIZE,
     "leading_dimension"},
    {{.rows = INT64_C(1) << 40, .cols = INT64_C(1) << 40}, RAP_ERROR_INVALID_SIZE, "limit"},
    {{.value_type = 4}, RAP_ERROR_INVALID_ENUM, "value_type"},
    {{.layout = 2}, RAP_ERROR_INVALID_ENUM, "layout"},
    {{.memory = 2}, RAP_ERROR_INVALID_ENUM, "memory"},
    {{.rows = 1, .cols = 1, .memory = RAP_MEMORY_DEVICE}, RAP_ERROR_MEMORY_MISMATCH, "device"},
};

START_TEST(bad_array_is_refused)
{
    rap_context *ctx = new_context();
    double values[3] = {0};
    rap_array array = BAD_ARRAYS[_i].array;
    array.struct_size = sizeof array;
    array.values = values;
    rap_dense *dense = (void *)values;
    ASSERT_STATUS(ctx, rap_dense_wrap(ctx, &array, &dense), BAD_ARRAYS[_i].status,
                  BAD_ARRAYS[_i].cause);
    ck_assert_ptr_null(dense);
}

START_TEST(null_arguments_are_refused)
{
    rap_context *ctx = new_context();
    rap_vector *x = new_vector(ctx, RAP_VALUE_DOUBLE, 1, NULL, WRAP_NATIVE);
    rap_array array = array_of(x);
    rap_vector *made = NULL;
    ASSERT_STATUS(NULL, rap_dense_copy(NULL, &array, &made), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_dense_get_array(NULL, &array), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(NULL, rap_dense_get_values(NULL, &array, 0), RAP_ERROR_NULL_HANDLE, "");
    ASSERT_STATUS(ctx, rap_dense_wrap(ctx, NULL, &made), RAP_ERROR_NULL_POINTER, "array");
    ASSERT_STATUS(ctx, rap_vector_wrap(ctx, 0, 1, NULL, 0, &made), RAP_ERROR_NULL_POINTER,
                  "values");
    ASSERT_STATUS(ctx, rap_vector_create(ctx, 0, 1, NULL), RAP_ERROR_NULL_POINTER, "NULL");
    ASSERT_STATUS(ctx, rap_dense_set_values(x, NULL, 0), RAP_ERROR_NULL_POINTER, "values");
}

/* A GPU takes these in pieces, of which the last is shorter. */
START_TEST(long_host_vectors_go_in_and_out_whole)
{
    const int64_t length = _i == 0 ? 131101 : 5000011;
    const size_t bytes = (size_t)length * sizeof(double);
    rap_context *ctx = new_context();
    double *values = new_array(length, sizeof *values);
    double *found = new_array(length + 1, sizeof *found);
    rap_vector *x = NULL;
    for (int64_t i = 0; i < length; i++)
        values[i] = (double)i + 1;
    ASSERT_OK(ctx, rap_vector_create(ctx, RAP_VALUE_DOUBLE, length, &x));
    ASSERT_OK(ctx, rap_dense_set_values(x, values, RAP_MEMORY_HOST));
    ASSERT_OK(ctx, rap_dense_get_values(x, found, RAP_MEMORY_HOST));
    ck_assert(memcmp((char *)found, (char *)values, bytes) == 0 && found[length] == 0);
    const rap_array held = array_of(x);
    ck_assert(memcmp(read_buffer(held.values, bytes, held.memory), (char *)values, bytes) == 0);
    rap_vector_destroy(x);
}

void add_dense_tests(TCase *tests)
{
    const int value_types = RAP_VALUE_COMPLEX_FLOAT + 1;
    tcase_add_loop_test(tests, values_go_in_and_out_and_padding_stays, 0, value_types);
    tcase_add_loop_test(tests, a_new_vector_is_zero, 0, value_types);
    tcase_add_loop_test(tests, long_host_vectors_go_in_and_out_whole, 0, 2);
    tcase_add_loop_test(tests, bad_array_is_refused, 0, COUNT(BAD_ARRAYS));
    tcase_add_test(tests, null_arguments_are_refused);
}
