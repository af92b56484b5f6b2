/* The kernels of classical interpolation. All are NULL for complex values. */
#ifndef RAP_AMG_CLASSICAL_KERNELS_H
#define RAP_AMG_CLASSICAL_KERNELS_H

#include "amg/coarsen/kernels.h"

/* What classical interpolation reads. `coarse` holds prefix sums of the coarse points' marks. */
typedef struct rap_interpolation_job {
    rap_strength strength;
    const void *coarse;
    bool is_symmetric;      /* A is, up to rounding */
    int64_t most_passed_on; /* a fine point with more coarse neighbours passes none on */
    rap_local_csr mirror;   /* the ghosts' rows of A, unless it is symmetric */
    /* Of the graph on all ranks, rounded up. It sizes the subgroups, and so orders their sums. */
    int64_t mean_links;
} rap_interpolation_job;

/* What aggressive interpolation reads; see kernels/aggressive.h. */
typedef struct rap_aggressive_job {
    rap_strength strength;
    const void *coarse;
    const void *labels;    /* each point's column of T, or -1 */
    rap_local_csr product; /* the rank's own rows of S T, whose values are used up */
} rap_aggressive_job;

typedef struct rap_classical_value_kernels {
    void (*count_factors)(rap_queue *queue, rap_interpolation_job in, rap_local_csr distribution,
                          rap_local_csr direct);
    void (*fill_direct)(rap_queue *queue, rap_interpolation_job in, rap_local_csr direct,
                        void *direct_sums);
    void (*fill_distribution)(rap_queue *queue, rap_interpolation_job in, const void *direct_sums,
                              rap_local_csr distribution, void *sums);
    /* `coarse` is for the own rows. A coarse point gets one entry. */
    void (*count_truncated)(rap_queue *queue, rap_local_csr full, const void *coarse, int64_t limit,
                            rap_local_csr p);
    void (*fill_truncated)(rap_queue *queue, rap_local_csr full, const void *sums, rap_local_csr p);
    /* These two label a point with the global number of a coarse point, or with -1. */
    void (*label_coarse_points)(rap_queue *queue, int64_t n, const void *coarse, int64_t first,
                                int64_t *labels);
    void (*pass_labels_on)(rap_queue *queue, rap_local_csr graph, const int64_t *labels,
                           int64_t *next);
    void (*fill_aggressive)(rap_queue *queue, rap_aggressive_job job, rap_local_csr p);
    /* The values of `scalar`, which has the node pattern of a's own rows. `inverses` is scratch for
     * their diagonal blocks. */
    void (*condense_nodes)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, void *inverses,
                           rap_local_csr scalar);
    /* Each block of p becomes its entry of `scalar` times the identity. */
    void (*spread_weights)(rap_queue *queue, rap_local_csr scalar, rap_local_csr p);
} rap_classical_value_kernels;

extern const rap_classical_value_kernels
    *const rap_classical_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
