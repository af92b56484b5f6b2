/* The kernels that make P. */
#ifndef RAP_AMG_TRANSFER_KERNELS_H
#define RAP_AMG_TRANSFER_KERNELS_H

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

/* What multipass interpolation reads; see kernels/multipass.h. */
typedef struct rap_multipass_job {
    rap_strength strength;
    const void *coarse;
    const void *labels;    /* each point's column of T, or -1 */
    rap_local_csr product; /* the rank's own rows of S T, whose values are used up */
} rap_multipass_job;

/* The factors of AIR's R; see kernels/reduction.h. Both have the columns of the square view `a`. */
typedef struct rap_reduction_job {
    rap_local_csr a;
    const void *numbers; /* as in rap_numbering */
    void *inverse;       /* of the diagonal, with ghosts */
    double least;        /* the factors leave out an a_ij that is no larger beside a_jj */
    rap_local_csr left;  /* a row for each own coarse point */
    rap_local_csr right; /* a row for each own point */
    void *left_sources, *right_sources; /* for each of their entries, its offset in `a` */
} rap_reduction_job;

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

typedef struct rap_transfer_value_kernels {
    /* Classical; NULL for complex values. */
    void (*count_factors)(rap_queue *queue, rap_interpolation_job in, rap_local_csr spread,
                          rap_local_csr direct);
    void (*fill_direct)(rap_queue *queue, rap_interpolation_job in, rap_local_csr direct,
                        void *direct_sums);
    void (*fill_spread)(rap_queue *queue, rap_interpolation_job in, const void *direct_sums,
                        rap_local_csr spread, void *sums);
    void (*count_truncated)(rap_queue *queue, rap_local_csr full, int64_t limit, rap_local_csr p);
    void (*fill_truncated)(rap_queue *queue, rap_local_csr full, const void *sums, rap_local_csr p);
    /* These two label a point with the global number of a coarse point, or with -1. */
    void (*label_coarse_points)(rap_queue *queue, int64_t n, const void *coarse, int64_t first,
                                int64_t *labels);
    void (*pass_labels_on)(rap_queue *queue, rap_local_csr graph, const int64_t *labels,
                           int64_t *next);
    void (*count_multipass)(rap_queue *queue, rap_multipass_job job, int64_t limit,
                            rap_local_csr p);
    void (*fill_multipass)(rap_queue *queue, rap_multipass_job job, rap_local_csr p);

    /* AIR; NULL for complex values. The first two settle the patterns, and the third the values. */
    void (*count_reduction)(rap_queue *queue, rap_reduction_job job);
    void (*list_reduction)(rap_queue *queue, rap_reduction_job job);
    void (*fill_reduction)(rap_queue *queue, rap_reduction_job job);
    /* For each own point, the local index of the coarse point that it follows, or -1. */
    void (*label_by_strongest)(rap_queue *queue, rap_local_csr a, const void *positions,
                               const void *numbers, void *labels);

    /* The tentative prolongator. */
    void (*constant_modes)(rap_queue *queue, int64_t n, rap_modes modes);
    void (*copy_modes)(rap_queue *queue, int64_t n, const void *from, int64_t row_stride,
                       int64_t col_stride, rap_modes to);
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
} rap_transfer_value_kernels;

extern const rap_transfer_value_kernels
    *const rap_transfer_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
