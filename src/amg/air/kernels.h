/* The kernels of AIR. All are NULL for complex values. */
#ifndef RAP_AMG_AIR_KERNELS_H
#define RAP_AMG_AIR_KERNELS_H

#include "amg/operator/kernels.h"

/* The factors of AIR's R; see kernels/values.h. Both have the columns of the square form `a`. */
typedef struct rap_reduction_job {
    rap_local_csr a;
    const void *numbers; /* as in rap_numbering */
    void *inverse;       /* of the diagonal, with ghosts */
    double least;        /* the factors leave out an a_ij that is no larger beside a_jj */
    rap_local_csr left;  /* a row for each own coarse point */
    rap_local_csr right; /* a row for each own point */
    void *left_sources, *right_sources; /* for each of their entries, its offset in `a` */
} rap_reduction_job;

typedef struct rap_air_value_kernels {
    /* The first two fix the patterns, and the third the values. */
    void (*count_reduction)(rap_queue *queue, rap_reduction_job job);
    void (*list_reduction)(rap_queue *queue, rap_reduction_job job);
    void (*fill_reduction)(rap_queue *queue, rap_reduction_job job);
    /* For each own point, the local index of the coarse point that it follows, or -1. */
    void (*label_by_strongest)(rap_queue *queue, rap_local_csr a, const void *positions,
                               const void *numbers, void *labels);
} rap_air_value_kernels;

extern const rap_air_value_kernels *const rap_air_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
