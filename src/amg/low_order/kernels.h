/* The kernels of the low-order coarse space. All are NULL for complex values. */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_H
#define RAP_AMG_LOW_ORDER_KERNELS_H

#include "amg/operator/kernels.h"

typedef struct rap_vertex_job {
    /* A's pattern with sorted rows: the rank's own, and a row for each local index. The second
     * numbers its columns in its own way. */
    rap_local_csr own, all;
    int64_t lower; /* the local index of the first own row */
    rap_local_csr a;
    rap_diagonal diagonal;
    uint8_t *roles;     /* for each local index */
    uint8_t *is_parent; /* for each entry of `own`; starts as zeros */
} rap_vertex_job;

/* Vectors are for the own rows. But the marks, their prefix sums in `numbers`, and the vectors that
 * find_misses and mark_coarse read are for all local indices. */
typedef struct rap_low_order_value_kernels {
    /* Among one row of each `stride`. `first` is the global index of the first own row. */
    int64_t (*count_vertices)(rap_queue *queue, rap_vertex_job in, int64_t first, int64_t stride);
    void (*find_roles)(rap_queue *queue, rap_vertex_job in);
    void (*find_parents)(rap_queue *queue, rap_vertex_job in);
    void (*start_test_vector)(rap_queue *queue, rap_vertex_job in, void *x);
    /* misses = x - (the mean of its parents), and 0 at a point without any */
    void (*find_misses)(rap_queue *queue, rap_vertex_job in, const void *x, void *misses);
    void (*mark_coarse)(rap_queue *queue, rap_vertex_job in, const void *misses,
                        double largest_miss, void *marks);
    void (*count_p)(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p);
    void (*fill_p)(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p);
} rap_low_order_value_kernels;

extern const rap_low_order_value_kernels
    *const rap_low_order_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
