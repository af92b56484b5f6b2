#include "core/dense.h"

#include "core/ranks.h"

static int64_t line_length(const rap_array *array)
{
    return array->layout == RAP_LAYOUT_COLUMN_MAJOR ? array->rows : array->cols;
}

static int64_t line_count(const rap_array *array)
{
    return array->layout == RAP_LAYOUT_COLUMN_MAJOR ? array->cols : array->rows;
}

static rap_array packed(const rap_array *like, void *values, rap_memory memory)
{
    rap_array array = *like;
    array.leading_dimension = line_length(like);
    array.values = values;
    array.memory = memory;
    return array;
}

static rap_region region_of(const char *name, const rap_array *array)
{
    const size_t size = rap_value_size(array->value_type);
    return (rap_region){.name = name,
                        .start = array->values,
                        .lines = (size_t)line_count(array),
                        .bytes = (size_t)line_length(array) * size,
                        .pitch = (size_t)array->leading_dimension * size};
}

static void copy_array(rap_context *ctx, const rap_array *to, const rap_array *from)
{
    const size_t size = rap_value_size(to->value_type);
    const rap_copy_shape shape = {(size_t)line_count(to), (size_t)line_length(to) * size,
                                  (size_t)to->leading_dimension * size,
                                  (size_t)from->leading_dimension * size};
    if (to->values == from->values || shape.lines == 0 || shape.bytes == 0)
        return;
    if (shape.to_pitch == shape.bytes && shape.from_pitch == shape.bytes)
        rap_copy(ctx, to->values, to->memory, from->values, from->memory,
                 shape.lines * shape.bytes);
    else
        ctx->runtime->copy(&ctx->queue, to->values, to->memory, from->values, from->memory, shape);
}

static rap_status read_array(rap_context *ctx, const rap_array *given, rap_array *array)
{
    RAP_TRY(rap_read_struct(ctx, "array", given, array, sizeof *array));
    RAP_TRY(rap_check_reserved(ctx, array->reserved));
    RAP_TRY(rap_check_size(ctx, "rows", array->rows));
    RAP_TRY(rap_check_size(ctx, "cols", array->cols));
    RAP_TRY(rap_check_size(ctx, "leading_dimension", array->leading_dimension));
    RAP_TRY(rap_check_enum(ctx, "value_type", (int)array->value_type, RAP_VALUE_COMPLEX_FLOAT));
    RAP_TRY(rap_check_enum(ctx, "layout", (int)array->layout, RAP_LAYOUT_ROW_MAJOR));
    if (array->leading_dimension == 0)
        array->leading_dimension = line_length(array);
    if (array->leading_dimension < line_length(array))
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_SIZE,
                        "leading_dimension is %" PRId64 "; it must be at least %" PRId64,
                        array->leading_dimension, line_length(array));
    int64_t extent = 0;
    if (__builtin_mul_overflow(array->leading_dimension, line_count(array), &extent))
        extent = INT64_MAX;
    return rap_check_size(ctx, "the array's extent", extent);
}

static rap_status take_array(rap_dense *dense, const rap_array *array, bool borrow)
{
    rap_context *ctx = dense->ctx;
    const int64_t count = array->rows * array->cols;
    const size_t size = rap_value_size(array->value_type);
    const bool zeros = !borrow && !array->values;
    RAP_TRY(rap_check_array(ctx, "values", array->values, zeros ? 0 : count, array->memory));
    dense->array = dense->active = *array;
    if (borrow && array->memory == ctx->memory)
        return RAP_SUCCESS;
    void *own = zeros ? rap_allocate_zeros(&dense->arena, count, size)
                      : rap_allocate(&dense->arena, count, size);
    RAP_TRY(dense->arena.status);
    dense->active = packed(array, own, ctx->memory);
    if (!borrow && !zeros)
        copy_array(ctx, &dense->active, array);
    if (!borrow)
        dense->array = dense->active;
    return RAP_SUCCESS;
}

static rap_status import(rap_context *ctx, const rap_array *given, bool borrow, rap_dense **result)
{
    if (result)
        *result = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_array array;
    RAP_TRY(rap_check_pointer(ctx, "the result", result));
    RAP_TRY(read_array(ctx, given, &array));
    rap_dense *dense = rap_new(ctx, sizeof *dense);
    if (!dense)
        return RAP_ERROR_OUT_OF_MEMORY;
    dense->ctx = dense->arena.ctx = ctx;
    const rap_status status = rap_finish(ctx, take_array(dense, &array, borrow));
    if (status == RAP_SUCCESS)
        *result = dense;
    else
        rap_dense_destroy(dense);
    return status;
}

rap_status rap_dense_wrap(rap_context *ctx, const rap_array *array, rap_dense **dense)
{
    return import(ctx, array, true, dense);
}

rap_status rap_dense_copy(rap_context *ctx, const rap_array *array, rap_dense **dense)
{
    return import(ctx, array, false, dense);
}

void rap_dense_destroy(rap_dense *dense)
{
    if (!dense)
        return;
    rap_release_all(&dense->arena);
    rap_delete(dense->ctx, dense, sizeof *dense);
}

static rap_array column(rap_value_type type, int64_t length, void *values, rap_memory memory)
{
    return (rap_array){.struct_size = sizeof(rap_array),
                       .rows = length,
                       .cols = 1,
                       .values = values,
                       .value_type = type,
                       .memory = memory};
}

rap_status rap_vector_wrap(rap_context *ctx, rap_value_type type, int64_t length, void *values,
                           rap_memory memory, rap_vector **vector)
{
    const rap_array array = column(type, length, values, memory);
    return rap_dense_wrap(ctx, &array, vector);
}

rap_status rap_vector_create(rap_context *ctx, rap_value_type type, int64_t length,
                             rap_vector **vector)
{
    const rap_array array = column(type, length, NULL, RAP_MEMORY_HOST);
    return rap_dense_copy(ctx, &array, vector);
}

void rap_vector_destroy(rap_vector *vector)
{
    rap_dense_destroy(vector);
}

rap_status rap_dense_get_array(const rap_dense *dense, rap_array *array)
{
    if (!dense)
        return RAP_ERROR_NULL_HANDLE;
    return rap_write_struct(dense->ctx, "array", &dense->array, sizeof dense->array, array);
}

static rap_status check_values(const rap_dense *dense, const void *values, rap_memory memory)
{
    if (!dense)
        return RAP_ERROR_NULL_HANDLE;
    const rap_array *own = &dense->array;
    const rap_array other = packed(own, (void *)values, memory);
    RAP_TRY(rap_check_array(dense->ctx, "values", values, own->rows * own->cols, memory));
    const bool is_packed = own->leading_dimension == other.leading_dimension || line_count(own) < 2;
    if (values == own->values && is_packed)
        return RAP_SUCCESS;
    return rap_check_apart(dense->ctx, region_of("values", &other), region_of("dense", own));
}

rap_status rap_dense_get_values(const rap_dense *dense, void *values, rap_memory memory)
{
    RAP_TRY(check_values(dense, values, memory));
    const rap_array to = packed(&dense->array, values, memory);
    copy_array(dense->ctx, &to, &dense->array);
    return rap_finish(dense->ctx, RAP_SUCCESS);
}

rap_status rap_dense_set_values(rap_dense *dense, const void *values, rap_memory memory)
{
    RAP_TRY(check_values(dense, values, memory));
    const rap_array from = packed(&dense->array, (void *)values, memory);
    copy_array(dense->ctx, &dense->array, &from);
    return rap_finish(dense->ctx, RAP_SUCCESS);
}

rap_strided rap_dense_strided(const rap_dense *dense)
{
    const rap_array *array = &dense->active;
    const bool by_column = array->layout == RAP_LAYOUT_COLUMN_MAJOR;
    return (rap_strided){.rows = array->rows,
                         .cols = array->cols,
                         .row_stride = by_column ? 1 : array->leading_dimension,
                         .col_stride = by_column ? array->leading_dimension : 1,
                         .values = array->values};
}

rap_strided rap_dense_fetch(const rap_dense *dense)
{
    copy_array(dense->ctx, &dense->active, &dense->array);
    return rap_dense_strided(dense);
}

rap_status rap_conclude_with_dense(rap_context *ctx, rap_status status, rap_dense **result)
{
    status = rap_conclude(ctx, status);
    if (status != RAP_SUCCESS && result) {
        rap_dense_destroy(*result);
        *result = NULL;
    }
    return status;
}

rap_strided rap_dense_output(const rap_dense *dense, rap_scalar beta)
{
    const bool may_be_nonzero = beta.on_device || beta.re != 0 || beta.im != 0;
    return may_be_nonzero ? rap_dense_fetch(dense) : rap_dense_strided(dense);
}

void rap_dense_publish(rap_dense *dense)
{
    copy_array(dense->ctx, &dense->array, &dense->active);
}

rap_status rap_check_vector(rap_context *ctx, const char *name, const rap_vector *vector,
                            int64_t length, rap_value_type type)
{
    RAP_TRY(rap_check_handle(ctx, name, vector));
    const rap_array *array = &vector->array;
    if (array->cols != 1 || (array->layout == RAP_LAYOUT_ROW_MAJOR && array->leading_dimension > 1))
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "%s is %" PRId64 " x %" PRId64
                        "; it must be one contiguous column of length %" PRId64,
                        name, array->rows, array->cols, length);
    if (array->rows != length)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "%s has length %" PRId64 ", but the matrix needs %" PRId64, name,
                        array->rows, length);
    return rap_check_value_type(ctx, name, array->value_type, type);
}

rap_region rap_dense_region(const char *name, const rap_dense *dense)
{
    return region_of(name, &dense->array);
}

rap_status rap_check_distinct(const char *output_name, const rap_dense *output,
                              const char *input_name, const rap_dense *input)
{
    return rap_check_apart(output->ctx, rap_dense_region(output_name, output),
                           rap_dense_region(input_name, input));
}
