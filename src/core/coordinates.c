#include "core/coordinates.h"

#include "core/arguments.h"
#include "core/ranks.h"

rap_status rap_check_coordinates(rap_context *ctx, const rap_array *points)
{
    if (rap_is_complex(points->value_type))
        return RAP_FAIL(ctx, RAP_ERROR_TYPE_MISMATCH, "the coordinates are complex");
    if (points->cols < 2 || points->cols > RAP_MOST_DIMENSIONS)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the coordinates have %" PRId64 " columns; they need 2 or 3", points->cols);
    return rap_check_same(ctx, "the columns of their coordinates", (uint64_t)points->cols);
}

double rap_coordinate(const rap_array *points, int64_t node, int64_t axis)
{
    const bool by_column = points->layout == RAP_LAYOUT_COLUMN_MAJOR;
    return rap_get_real(points->values,
                        by_column ? axis * points->rows + node : node * points->cols + axis,
                        points->value_type);
}
