/* The kernels of aggregation's P. */
#ifndef RAP_AMG_AGGREGATION_KERNELS_H
#define RAP_AMG_AGGREGATION_KERNELS_H

#include "amg/coarsen/kernels.h"

/* P = T - damping * M A T; see kernels/smoothing.h. */
typedef struct rap_jacobi_job {
    rap_local_csr a;           /* square */
    rap_local_csr t;           /* with the rows of ghosts; its columns are not read */
    const void *first_columns; /* of each row of t, or -1 */
    rap_local_csr p;           /* the own rows, with the columns of t */
    double damping;
    rap_diagonal diagonal;    /* of a, balanced */
    int32_t scale_block_size; /* of M: a node's rows for its inverses, or 1 for the l1 diagonal */
    /* The modes, for the rows of t and for its columns; or NULL, NULL and 0. */
    const void *modes, *coarse_modes;
    int32_t mode_count;
    int64_t longest_row; /* without modes, a longer row of A is left unsmoothed */
} rap_jacobi_job;

/* See kernels/reach.h. All three matrices have a row for each node. */
typedef struct rap_reach_job {
    rap_local_csr graph; /* square, with the strengths */
    rap_local_csr t;     /* with the rows of ghosts */
    rap_local_csr full;  /* the own rows of the pattern of graph * t */
    double *ties;        /* scratch, for each entry of that */
    int32_t most;
} rap_reach_job;

typedef struct rap_aggregation_value_kernels {
    /* The tentative prolongator. */
    void (*constant_modes)(rap_queue *queue, int64_t n, rap_modes modes);
    /* to = the modes, with zeros in the rows whose balance is 0. */
    void (*clear_fixed_rows)(rap_queue *queue, int64_t n, const void *balance, rap_modes modes,
                             void *to);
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

    /* Its smoothing. `sparse` gets a's pattern, with only the diagonal left of each row that is
     * longer than `limit`. */
    void (*count_sparse)(rap_queue *queue, rap_local_csr a, int64_t limit, rap_local_csr sparse);
    void (*fill_sparse)(rap_queue *queue, rap_local_csr a, rap_local_csr sparse);
    void (*count_reach)(rap_queue *queue, rap_reach_job job, rap_local_csr kept);
    void (*fill_reach)(rap_queue *queue, rap_reach_job job, rap_local_csr kept);
    void (*list_first_columns)(rap_queue *queue, rap_local_csr t, void *columns);
    void (*smooth_p)(rap_queue *queue, rap_jacobi_job job);
} rap_aggregation_value_kernels;

extern const rap_aggregation_value_kernels
    *const rap_aggregation_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
