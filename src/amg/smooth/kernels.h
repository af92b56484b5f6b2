/* The smoothers' kernels. */
#ifndef RAP_AMG_SMOOTH_KERNELS_H
#define RAP_AMG_SMOOTH_KERNELS_H

#include "amg/operator/kernels.h"

/* The rank's own rows of a matrix or of its transpose, with arrays for their columns. */
typedef struct rap_neighbours {
    rap_local_csr rows;
    uint64_t *priorities;
    uint32_t *colours;
} rap_neighbours;

/* See kernels/lower_pattern.h. Row i of `a`, which has no duplicates, has its diagonal in column
 * first_own + i. */
typedef struct rap_lower_job {
    rap_local_csr a;
    const void *l1_inverse; /* for a's columns */
    int64_t first_own, longest;
} rap_lower_job;

/* See approximate_inverse.h. */
typedef struct rap_fsai_job {
    rap_local_csr a; /* with a row for each column of u */
    /* For each of those, its column in a, or -1; NULL if a numbers its rows and columns alike. */
    const int64_t *column_of_row;
    const void *l1_inverse; /* for a's rows */
    rap_local_csr u;
    void *scales;      /* D */
    int32_t node_rows; /* or 1 */
    /* Each worker has `triangle_entries` of `work`, in double precision. */
    int64_t workers, triangle_entries;
    void *work;
} rap_fsai_job;

typedef struct rap_smooth_pattern_kernels {
    void (*fill_priorities)(rap_queue *queue, int64_t n, int64_t first, uint64_t *priorities);
    /* Colours from 1; 0 is none yet. A round returns how many rows are left. `own` has the arrays
     * for the rows. */
    int64_t (*colour_round)(rap_queue *queue, rap_neighbours own, rap_neighbours a,
                            rap_neighbours transposed, uint64_t *greatest);
    void (*label_colours)(rap_queue *queue, int64_t n, const uint32_t *colours, void *labels);
} rap_smooth_pattern_kernels;

typedef struct rap_smooth_value_kernels {
    /* The number of rows whose rotation exceeds `limit`; see kernels/rotation.h. It skips a row if
     * the hash of its global number has one of these bits. */
    int64_t (*count_rotating_rows)(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                                   rap_diagonal diagonal, double limit, int64_t first_row,
                                   uint64_t skipping_bits);
    /* For a balanced diagonal; see kernels/coupling.h. */
    void (*invert_by_kind)(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                           rap_diagonal diagonal, const int32_t *kinds, void *inverse);
    /* A block for each own node of a square form, and its transpose; see kernels/node_scales.h. */
    void (*find_node_scales)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, void *scales,
                             void *transposed);
    /* The number of entries of x that are larger than `limit`, or not numbers. */
    int64_t (*count_larger)(rap_queue *queue, int64_t n, const void *x, double limit);

    /* A value for each point: 1 if it is coarse, and else 0. `numbers` may be NULL for none. */
    void (*mark_coarse_points)(rap_queue *queue, int64_t n, const void *numbers, void *marks);
    /* For the own rows of a square form. */
    void (*scale_by_class)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal,
                           const void *marks, void *fine, void *coarse);

    /* Gauss-Seidel on n rows that do not touch each other, for so many columns of multivectors. */
    void (*relax_rows)(rap_queue *queue, rap_local_csr a, const void *inverse, const void *rows,
                       int64_t n, int cols, const void *b, const void *with_ghosts, void *x);

    /* A row of `lower` has the diagonal and the nearest columns before it that are kept, sorted. */
    void (*count_lower)(rap_queue *queue, rap_lower_job job, void *counts);
    void (*fill_lower)(rap_queue *queue, rap_lower_job job, rap_local_csr lower);
    /* Writes the values of U and D. */
    void (*find_fsai)(rap_queue *queue, rap_fsai_job job);
} rap_smooth_value_kernels;

extern const rap_smooth_pattern_kernels *const rap_smooth_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_smooth_value_kernels
    *const rap_smooth_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
