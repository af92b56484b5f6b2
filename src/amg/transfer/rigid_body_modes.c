/* Translations, then rotations about the centroid, which keeps the two kinds well apart in a mesh
 * that lies far from the origin. */
#include "core/dense.h"

#include <rapamg/amg.h>

#include <string.h>

enum { MAX_DIMENSIONS = 3 };

static double coordinate(const rap_array *points, int64_t node, int64_t axis)
{
    const bool by_column = points->layout == RAP_LAYOUT_COLUMN_MAJOR;
    return rap_get_real(points->values,
                        by_column ? axis * points->rows + node : node * points->cols + axis,
                        points->value_type);
}

static void fill_modes(const rap_array *points, const rap_array *modes)
{
    const int64_t dimensions = points->cols;
    double centre[MAX_DIMENSIONS] = {0};
    for (int64_t axis = 0; axis < dimensions; axis++)
        for (int64_t node = 0; node < points->rows; node++)
            centre[axis] += coordinate(points, node, axis) / (double)points->rows;
    for (int64_t node = 0; node < points->rows; node++) {
        const int64_t row = node * dimensions;
        for (int64_t axis = 0; axis < dimensions; axis++)
            rap_set_real(modes->values, axis * modes->rows + row + axis, modes->value_type, 1);
        /* Rotation u turns axis u towards the next. */
        for (int64_t u = 0; u < modes->cols - dimensions; u++) {
            const int64_t v = (u + 1) % dimensions;
            const int64_t first = (dimensions + u) * modes->rows + row;
            rap_set_real(modes->values, first + u, modes->value_type,
                         centre[v] - coordinate(points, node, v));
            rap_set_real(modes->values, first + v, modes->value_type,
                         coordinate(points, node, u) - centre[u]);
        }
    }
}

static rap_status make_modes(rap_arena *scratch, const rap_dense *coordinates, rap_dense **result)
{
    rap_array points = coordinates->array;
    rap_array modes = {.struct_size = sizeof modes,
                       .rows = points.rows * points.cols,
                       .cols = points.cols * (points.cols + 1) / 2,
                       .value_type = points.value_type};
    const size_t size = rap_value_size(points.value_type);
    points.values = rap_allocate_host(scratch, modes.rows, size);
    modes.values = rap_allocate_host(scratch, modes.rows * modes.cols, size);
    RAP_TRY(scratch->status);
    RAP_TRY(rap_dense_get_values(coordinates, points.values, RAP_MEMORY_HOST));
    memset(modes.values, 0, (size_t)(modes.rows * modes.cols) * size);
    fill_modes(&points, &modes);
    return rap_dense_copy(scratch->ctx, &modes, result);
}

rap_status rap_rigid_body_modes(const rap_dense *coordinates, rap_dense **modes)
{
    if (modes)
        *modes = NULL;
    if (!coordinates)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = coordinates->ctx;
    RAP_TRY(rap_check_pointer(ctx, "modes", modes));
    if (rap_is_complex(coordinates->array.value_type))
        return RAP_FAIL(ctx, RAP_ERROR_TYPE_MISMATCH, "the coordinates are complex");
    if (coordinates->array.cols < 2 || coordinates->array.cols > MAX_DIMENSIONS)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the coordinates have %" PRId64 " columns; they need 2 or 3",
                        coordinates->array.cols);
    rap_arena scratch = {.ctx = ctx};
    const rap_status status = make_modes(&scratch, coordinates, modes);
    rap_release_all(&scratch);
    return status;
}
