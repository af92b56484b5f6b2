/* The linear coarse space of a matrix of high-order elements with a nodal basis, found from its
 * pattern. kernels/vertices.h has the definitions. All calls are collective. */
#ifndef RAP_AMG_LOW_ORDER_LOW_ORDER_H
#define RAP_AMG_LOW_ORDER_LOW_ORDER_H

#include "amg/coarsen/coarsen.h"
#include "amg/low_order/kernels.h"
#include "amg/method.h"

/* Its arrays are in the job's scratch. */
typedef struct rap_low_order {
    rap_index_map points; /* connected */
    rap_vertex_job vertices;
    rap_numbering numbering;
} rap_low_order;

/* An estimate from below of the fraction of rows that are vertices, which costs next to nothing. It
 * depends on the partition, so it serves only to rule out the plain cases. */
double rap_sample_vertices(const rap_operator *op);

/* The three steps, in order. The first two set the job's `points` and `coarse_points`, so that the
 * setup can give up. The coarse points are the vertices, and then also the points that those would
 * interpolate badly. The last step makes the job's P, and for a solid the next level's unknowns. */
rap_status rap_find_vertices(rap_coarsening *job, rap_low_order *space);
rap_status rap_split_at_vertices(rap_coarsening *job, rap_low_order *space);
rap_status rap_interpolate_from_vertices(rap_coarsening *job, const rap_low_order *space);

#endif
