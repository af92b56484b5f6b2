/* The kernels for edge elements. */
#ifndef RAP_COUPLED_AMS_KERNELS_H
#define RAP_COUPLED_AMS_KERNELS_H

#include "backend/backend.h"

/* One direction's interpolation from the vertices to the edges. */
typedef struct rap_edge_job {
    rap_local_csr gradient, to;
    const double *coordinates; /* `dimensions` for each of the gradient's columns */
    int dimensions, direction;
} rap_edge_job;

/* Finds the rows of R A P that are only rounding error. */
typedef struct rap_null_row_job {
    rap_local_csr r, product;
    int64_t first_column; /* has the diagonal of the product's row 0 */
    const void *diagonal; /* from copy_diagonal, for each of R's columns */
    double tolerance;     /* of a diagonal beside what it would be without cancellation */
    void *keeps, *shifts; /* see rap_isolation */
} rap_null_row_job;

typedef struct rap_ams_value_kernels {
    /* It counts while `to` has no columns, and then fills them and the values. It reports a row
     * with more than two vertices; see rap_reported_row. */
    void (*interpolate_edges)(rap_queue *queue, rap_edge_job job, uint64_t *cell);
    /* A fixed edge, an identity row or one with a penalty, gets 0. Returns their number. */
    int64_t (*copy_diagonal)(rap_queue *queue, rap_local_csr a, const void *positions, void *to);
    /* Copies a transfer's values, with zeros for the edges that have 0 in that diagonal. They are
     * its rows, or its columns. */
    void (*clear_fixed_edges)(rap_queue *queue, rap_local_csr from, bool are_columns,
                              const void *diagonal, void *to);
    void (*find_null_rows)(rap_queue *queue, rap_null_row_job job);
    /* Moves a row sum that is only rounding error out of the diagonal. */
    void (*clear_null_sums)(rap_queue *queue, rap_null_row_job job);
    /* Replaces a sorted square form by its Hermitian part, where it has both entries. */
    void (*symmetrise)(rap_queue *queue, rap_local_csr a, rap_local_csr mirror);
} rap_ams_value_kernels;

extern const rap_ams_value_kernels *const rap_ams_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
