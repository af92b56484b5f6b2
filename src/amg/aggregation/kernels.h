/* The kernels of aggregation's P. */
#ifndef RAP_AMG_AGGREGATION_KERNELS_H
#define RAP_AMG_AGGREGATION_KERNELS_H

#include "amg/coarsen/kernels.h"

typedef struct rap_jacobi_job {
    rap_local_csr a;
    rap_local_csr s; /* its rows are subsequences of a's, with the diagonal */
    const void *balance;
    const void *mode; /* what the lumping of dropped entries preserves */
    double damping;
    int64_t mean_length; /* of a's rows on all ranks */
} rap_jacobi_job;

/* See kernels/node_smoothing.h. The first three views have nodes. */
typedef struct rap_node_smoothing_job {
    rap_local_csr a; /* square */
    rap_local_csr t; /* with the rows of ghosts */
    rap_local_csr p; /* the own rows, with the columns of t */
    const void *node_inverses;
    const void *modes, *coarse_modes; /* for the rows of t, and for its columns */
    double damping;
} rap_node_smoothing_job;

typedef struct rap_aggregation_value_kernels {
    /* The tentative prolongator. */
    void (*constant_modes)(rap_queue *queue, int64_t n, rap_modes modes);
    /* QR of each aggregate's rows of `q`, in place. Dependent columns are dropped: `ranks` gets how
     * many are left, and `factors` a square R for each aggregate. */
    void (*orthonormalise)(rap_queue *queue, rap_local_csr members, rap_modes q, void *factors,
                           void *ranks);
    int64_t (*count_missing_ranks)(rap_queue *queue, int64_t n, const void *ranks, int64_t full);
    void (*fill_ranks)(rap_queue *queue, int64_t n, int64_t full, void *ranks);
    void (*count_tentative)(rap_queue *queue, const void *labels, const void *starts,
                            rap_local_csr t);
    void (*fill_tentative)(rap_queue *queue, const void *labels, const void *starts, rap_modes q,
                           rap_local_csr t);
    /* `starts` are those of the rank's own aggregates, and need not begin at 0. */
    void (*coarsen_modes)(rap_queue *queue, int64_t aggregates, const void *starts,
                          const void *factors, rap_modes coarse, void *coarse_nodes);

    /* Its smoothing. `thinned` gets a's pattern, with only the diagonal left of each row that is
     * longer than `limit`. */
    void (*count_thinned)(rap_queue *queue, rap_local_csr a, int64_t limit, rap_local_csr thinned);
    void (*fill_thinned)(rap_queue *queue, rap_local_csr a, rap_local_csr thinned);
    /* s = I - damping * inverse(l1 diagonal) * (a, with the entries that s lacks lumped).
     * A damping of 0 leaves the product alone in s, which `damp` then takes to the same bits. */
    void (*jacobi_matrix)(rap_queue *queue, rap_jacobi_job job);
    void (*damp)(rap_queue *queue, rap_local_csr s, double damping);
    void (*smooth_by_node)(rap_queue *queue, rap_node_smoothing_job job);
} rap_aggregation_value_kernels;

extern const rap_aggregation_value_kernels
    *const rap_aggregation_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
