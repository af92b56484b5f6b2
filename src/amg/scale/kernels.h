/* The kernels that find the scales of rows and columns. */
#ifndef RAP_AMG_SCALE_KERNELS_H
#define RAP_AMG_SCALE_KERNELS_H

#include "amg/operator/kernels.h"

/* A first guess at the scales, from the diagonal. */
typedef enum rap_scale_guess {
    RAP_GUESS_ONES,
    RAP_GUESS_INVERSE,
    RAP_GUESS_INVERSE_ROOT
} rap_scale_guess;

/* See scale/scaling.h. All is for the own rows. */
typedef struct rap_scale_job {
    rap_local_csr a;
    const void *positions;
    void *sizes; /* of the diagonal, but 0 in a row that fixes its unknown */
    rap_scale_guess guess;
} rap_scale_job;

typedef struct rap_scale_value_kernels {
    /* Writes the job's sizes. Returns the fixed rows that have links, and so may only look fixed.
     */
    int64_t (*find_free_diagonals)(rap_queue *queue, rap_scale_job job);
    /* Gives those that do their sizes. `roots` has 1 / sqrt|a_ii| for the square form's rows. */
    void (*free_linked_rows)(rap_queue *queue, rap_local_csr square, rap_local_csr mirror,
                             const void *roots, rap_scale_job job);
    double (*count_free_rows_below)(rap_queue *queue, rap_local_csr a, const void *positions,
                                    const void *x, double size);
    void (*guess_scales)(rap_queue *queue, rap_scale_job job, void *scales);
    /* `sums` are those of the rows or the columns, times the scales. */
    double (*sum_excesses)(rap_queue *queue, rap_scale_job job, const void *scales,
                           const void *sums);
    int64_t (*count_excesses)(rap_queue *queue, rap_scale_job job, const void *scales,
                              const void *sums, double least);
    /* Makes scales of the solution for `sizes`, with so many bits of fraction. Returns the free
     * rows where that is negative. */
    int64_t (*take_solution)(rap_queue *queue, rap_scale_job job, const void *x, int bits,
                             void *scales);
    void (*relax_scales)(rap_queue *queue, rap_scale_job job, const void *sums, void *scales);
    void (*scale_fixed_rows)(rap_queue *queue, rap_scale_job job, double least_size, void *scales);
    /* See scale/potential.h: log2 |a_ji / a_ij| for each entry of the square form, or NaN. */
    void (*find_rises)(rap_queue *queue, rap_local_csr a, rap_local_csr mirror, const void *sizes,
                       double *rises);
} rap_scale_value_kernels;

extern const rap_scale_value_kernels
    *const rap_scale_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
