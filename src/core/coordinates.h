/* A caller's points, with a row for each. */
#ifndef RAP_CORE_COORDINATES_H
#define RAP_CORE_COORDINATES_H

#include "core/context.h"

#include <rapamg/dense.h>

enum { RAP_MOST_DIMENSIONS = 3 };

/* Collective: they must be real, with the same 2 or 3 columns on all ranks. */
rap_status rap_check_coordinates(rap_context *ctx, const rap_array *points);

/* For packed values in host memory. */
double rap_coordinate(const rap_array *points, int64_t node, int64_t axis);

#endif
