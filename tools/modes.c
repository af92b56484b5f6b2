/* The near-nullspace that solve gives to the hierarchy. */
#include "solve.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

/* Moves `count` packed values of `size` bytes apart, each to the start of `stride` zeroed bytes. */
static void spread(char *values, int64_t count, size_t size, size_t stride)
{
    for (int64_t i = count - 1; i >= 0; i--) {
        memmove(values + (size_t)i * stride, values + (size_t)i * size, size);
        memset(values + (size_t)i * stride + size, 0, stride - size);
    }
}

static rap_status fill_and_copy(session *s, const rap_array *array, int32_t count,
                                const rap_dense *more, rap_value_type more_type, rap_dense **result)
{
    const size_t size = rap_value_size(array->value_type);
    for (int64_t row = 0; count > 0 && row < array->rows; row++)
        set_part(array->values, array->value_type, row % count * array->rows + row, 0, 1);
    if (more) {
        char *rest = (char *)array->values + (size_t)(count * array->rows) * size;
        TRY(rap_dense_get_values(more, rest, RAP_MEMORY_HOST));
        spread(rest, (array->cols - count) * array->rows, rap_value_size(more_type), size);
    }
    return rap_dense_copy(s->ctx, array, result);
}

rap_status make_constants(session *s, int64_t rows, int32_t count, const rap_dense *more,
                          rap_dense **result)
{
    rap_array others = {.struct_size = sizeof others};
    if (more)
        TRY(rap_dense_get_array(more, &others));
    rap_array array = {.struct_size = sizeof array,
                       .rows = rows,
                       .cols = count + others.cols,
                       .value_type = value_type(s)};
    array.values = calloc((size_t)rows + 1, (size_t)array.cols * rap_value_size(array.value_type));
    if (!array.values)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory for %" PRId64 " vectors",
                    array.cols);
    const rap_status status = fill_and_copy(s, &array, count, more, others.value_type, result);
    free(array.values);
    return status;
}

static rap_status modes_of_coordinates(session *s, const rap_dense *coordinates, const char *name,
                                       int64_t rows, int32_t *block_size, rap_dense **modes)
{
    rap_array array = {.struct_size = sizeof array};
    TRY(rap_dense_get_array(coordinates, &array));
    TRY(about(s, name, rap_rigid_body_modes(coordinates, modes)));
    if (array.rows * array.cols != rows)
        return FAIL(s, RAP_ERROR_SHAPE_MISMATCH,
                    "%s has %" PRId64 " nodes with %" PRId64
                    " coordinates each, but the matrix has %" PRId64 " rows",
                    name, array.rows, array.cols, rows);
    if (*block_size == 0)
        *block_size = (int32_t)array.cols;
    return RAP_SUCCESS;
}

static rap_status load_rigid_body_modes(session *s, input *file, const input *matrix, int64_t rows,
                                        int32_t *block_size, rap_dense **modes)
{
    rap_dense *coordinates = NULL;
    TRY(file->name ? load_dense(file, s->given.precision, &coordinates)
                   : load_coordinates_of(s, matrix->name, &coordinates));
    const rap_status status = modes_of_coordinates(
        s, coordinates, file->name ? file->name : matrix->name, rows, block_size, modes);
    rap_dense_destroy(coordinates);
    return status;
}

rap_status load_modes(session *s, mode_inputs *inputs, const input *matrix, int64_t rows,
                      int32_t *block_size, rap_dense **modes)
{
    const bool is_elasticity =
        matrix->problem.block_size > 1 && s->given.amg.method != RAP_METHOD_CLASSICAL;
    if (is_elasticity && *block_size == 0)
        *block_size = matrix->problem.block_size;
    if (s->given.add_translations && (*block_size == 0 || rows % *block_size != 0))
        return BAD_USAGE(s, "--add-translations needs a --block-size that divides %" PRId64 " rows",
                         rows);
    rap_dense *loaded = NULL;
    rap_status status = RAP_SUCCESS;
    if (inputs->near_nullspace.name)
        status = load_columns(s, &inputs->near_nullspace, "the near-nullspace", rows, &loaded);
    else if (inputs->coordinates.name || is_elasticity)
        status = load_rigid_body_modes(s, &inputs->coordinates, matrix, rows, block_size, &loaded);
    /* This also makes real modes complex. */
    if (status == RAP_SUCCESS && loaded)
        status =
            make_constants(s, rows, s->given.add_translations ? *block_size : 0, loaded, modes);
    rap_dense_destroy(loaded);
    return status;
}
