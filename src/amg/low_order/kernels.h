/* The kernels of the low-order coarse space. All are NULL for complex values. */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_H
#define RAP_AMG_LOW_ORDER_KERNELS_H

#include "amg/operator/kernels.h"

/* The centre of a hexahedron has so many. */
enum { RAP_MOST_PARENTS = 8 };

/* A set of 256 bits. Each of a row's columns sets one, which is a hash of its global index. */
enum { RAP_SIGNATURE_WORDS = 4 };
typedef struct rap_row_signature {
    uint64_t words[RAP_SIGNATURE_WORDS];
} rap_row_signature;

/* A point is a row of a scalar problem, or a node of a solid. */
typedef struct rap_vertex_job {
    rap_local_csr a; /* the square pattern of the points */
    int32_t point_rows;
    /* For each row of the matrix, ghosts too. A scalar problem has no modes. */
    rap_modes modes;
    uint8_t *is_fixed;
    /* For each point. A length is cut to UINT8_MAX. */
    uint8_t *bits, *lengths, *roles;
    const rap_row_signature *signatures;
    /* For each own point: how many parents it has, and room for the most, as ascending columns. */
    uint8_t *parent_counts;
    void *parents;
} rap_vertex_job;

/* They work on the own points. What they write through an argument starts at the first of those,
 * but for the marks and the fixed rows. What they read starts at local index 0. */
typedef struct rap_low_order_value_kernels {
    /* Among one own row of each `stride`, those that are vertices and have no ghosts. */
    int64_t (*count_vertices)(rap_queue *queue, rap_local_csr a, int64_t stride);
    void (*find_bits_and_lengths)(rap_queue *queue, rap_vertex_job in, int64_t first_row);
    void (*find_signatures)(rap_queue *queue, rap_vertex_job in, rap_row_signature *signatures);
    /* Returns the number of vertices without twins. */
    int64_t (*find_roles)(rap_queue *queue, rap_vertex_job in);
    void (*find_fixed_rows)(rap_queue *queue, rap_local_csr square, rap_diagonal diagonal,
                            uint8_t *is_fixed);
    /* Gives `a` the traces of square's blocks as its values, and inverts their l1 diagonal. */
    void (*find_traces)(rap_queue *queue, rap_vertex_job in, rap_local_csr square,
                        void *l1_inverse);
    void (*find_parents)(rap_queue *queue, rap_vertex_job in);
    void (*start_test_vector)(rap_queue *queue, rap_vertex_job in, void *x);
    /* misses = x - (the mean of its parents), and 0 at a point without any */
    void (*find_misses)(rap_queue *queue, rap_vertex_job in, const void *x, void *misses);
    void (*mark_coarse)(rap_queue *queue, rap_vertex_job in, const void *misses,
                        double largest_miss, void *marks);
    /* `numbers` has the prefix sums of the marks. The first two make P's pattern of points, and the
     * third the values of the whole P. */
    void (*count_p)(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p);
    void (*fill_p)(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p);
    void (*weigh_p)(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p);
    /* The modes of the own coarse points, with zeros in fixed rows. */
    void (*inject_modes)(rap_queue *queue, rap_vertex_job in, const void *numbers, void *coarse);
} rap_low_order_value_kernels;

extern const rap_low_order_value_kernels
    *const rap_low_order_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
