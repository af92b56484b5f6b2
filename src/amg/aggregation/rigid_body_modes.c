/* Translations, then rotations about the centre of the bounding box. That keeps the two kinds well
 * apart in a mesh far from the origin, and has the same bits however the ranks share the nodes. */
#include "core/coordinates.h"
#include "core/dense.h"
#include "core/ranks.h"

#include <rapamg/amg.h>

#include <math.h>
#include <string.h>

static double middle_of(rap_context *ctx, const rap_array *points, int64_t axis)
{
    double least = (double)INFINITY;
    double greatest = -(double)INFINITY;
    for (int64_t node = 0; node < points->rows; node++) {
        least = fmin(least, rap_coordinate(points, node, axis));
        greatest = fmax(greatest, rap_coordinate(points, node, axis));
    }
    greatest = rap_greatest_of_ranks(ctx, greatest);
    return greatest / 2 - rap_greatest_of_ranks(ctx, -least) / 2;
}

static void fill_modes(rap_context *ctx, const rap_array *points, int64_t unknowns,
                       const rap_array *modes)
{
    const int64_t dimensions = points->cols;
    double centre[RAP_MOST_DIMENSIONS] = {0};
    for (int64_t axis = 0; axis < dimensions; axis++)
        centre[axis] = middle_of(ctx, points, axis);
    for (int64_t node = 0; node < points->rows; node++) {
        const int64_t row = node * unknowns;
        for (int64_t axis = 0; axis < dimensions; axis++)
            rap_set_real(modes->values, axis * modes->rows + row + axis, modes->value_type, 1);
        /* Rotation u turns axis u towards the next. */
        for (int64_t u = 0; u < modes->cols - dimensions; u++) {
            const int64_t v = (u + 1) % dimensions;
            const int64_t first = (dimensions + u) * modes->rows + row;
            rap_set_real(modes->values, first + u, modes->value_type,
                         centre[v] - rap_coordinate(points, node, v));
            rap_set_real(modes->values, first + v, modes->value_type,
                         rap_coordinate(points, node, u) - centre[u]);
            /* That is about the axis after v; a plane has only one. */
            if (unknowns > dimensions)
                rap_set_real(modes->values, first + dimensions + (v + 1) % (unknowns - dimensions),
                             modes->value_type, 1);
        }
    }
}

static rap_status make_modes(rap_arena *scratch, const rap_dense *coordinates, bool has_rotations,
                             rap_dense **result)
{
    rap_array points = coordinates->array;
    const int64_t count = points.cols * (points.cols + 1) / 2;
    const int64_t unknowns = has_rotations ? count : points.cols;
    rap_array modes = {.struct_size = sizeof modes,
                       .rows = points.rows * unknowns,
                       .cols = count,
                       .value_type = points.value_type};
    const size_t size = rap_value_size(points.value_type);
    points.values = rap_allocate_host(scratch, points.rows * points.cols, size);
    modes.values = rap_allocate_host(scratch, modes.rows * modes.cols, size);
    RAP_TRY(scratch->status);
    RAP_TRY(rap_dense_get_values(coordinates, points.values, RAP_MEMORY_HOST));
    memset(modes.values, 0, (size_t)(modes.rows * modes.cols) * size);
    fill_modes(scratch->ctx, &points, unknowns, &modes);
    return rap_dense_copy(scratch->ctx, &modes, result);
}

static rap_status rigid_body_modes(const rap_dense *coordinates, bool has_rotations,
                                   rap_dense **modes)
{
    if (modes)
        *modes = NULL;
    if (!coordinates)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = coordinates->ctx;
    if (!modes)
        return rap_conclude(ctx, rap_check_pointer(ctx, "modes", modes));
    rap_arena scratch = {.ctx = ctx};
    rap_status status = rap_check_coordinates(ctx, &coordinates->array);
    if (status == RAP_SUCCESS)
        status = make_modes(&scratch, coordinates, has_rotations, modes);
    rap_release_all(&scratch);
    return rap_conclude_with_dense(ctx, status, modes);
}

rap_status rap_rigid_body_modes(const rap_dense *coordinates, rap_dense **modes)
{
    return rigid_body_modes(coordinates, false, modes);
}

rap_status rap_rigid_body_modes_with_rotations(const rap_dense *coordinates, rap_dense **modes)
{
    return rigid_body_modes(coordinates, true, modes);
}
