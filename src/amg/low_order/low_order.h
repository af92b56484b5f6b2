/* The linear coarse space of a matrix of high-order elements with a nodal basis, found from its
 * pattern. kernels/vertices.h has the definitions. The calls are collective, and are made in order.
 * The first two set the job's `points` and `coarse_points`, so that the setup can give up. */
#ifndef RAP_AMG_LOW_ORDER_LOW_ORDER_H
#define RAP_AMG_LOW_ORDER_LOW_ORDER_H

#include "amg/coarsen/coarsen.h"
#include "amg/low_order/kernels.h"
#include "amg/method.h"

/* Its arrays are in the job's scratch. */
typedef struct rap_low_order {
    rap_vertex_job vertices;
    rap_numbering numbering;
} rap_low_order;

/* Counts the vertices among a sample of the rows, which costs next to nothing. */
rap_status rap_sample_vertices(rap_coarsening *job, rap_low_order *space);

/* The coarse points are the vertices, and the points that those would interpolate badly. */
rap_status rap_split_at_vertices(rap_coarsening *job, rap_low_order *space);

/* Makes the job's P. */
rap_status rap_interpolate_from_vertices(rap_coarsening *job, const rap_low_order *space);

#endif
