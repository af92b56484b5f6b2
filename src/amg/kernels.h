/* The hierarchy's kernels. A `graph` is a view whose entries are the strong connections. Arrays of
 * labels have the column type, arrays of counts and positions the offset type, and the rest the
 * value type. */
#ifndef RAP_AMG_KERNELS_H
#define RAP_AMG_KERNELS_H

#include "backend/backend.h"

typedef struct rap_amg_pattern_kernels {
    /* Each row's diagonal entry, or -1. */
    void (*find_diagonal)(rap_queue *queue, rap_view a, void *positions);

    /* PMIS. `keys` starts as the number of points that depend on each. A round, from 0 on, returns
     * how many points are still undecided; mark_coarse then writes 1 for a coarse point and 0 for a
     * fine. */
    void (*start_splitting)(rap_queue *queue, rap_view graph, uint32_t *keys, uint8_t *beaten);
    int64_t (*split_round)(rap_queue *queue, rap_view graph, int64_t round, uint32_t *keys,
                           uint8_t *beaten);
    void (*mark_coarse)(rap_queue *queue, int64_t n, const uint32_t *keys, void *counts);
    void (*mark_given)(rap_queue *queue, int64_t n, const uint8_t *is_coarse, void *counts);

    /* A distance-2 independent set among the nodes that `labels` leaves at -1; likewise in rounds.
     * label_roots gives each root and its free neighbours the label first + its number. */
    void (*start_roots)(rap_queue *queue, rap_view graph, const void *labels, int min_neighbours,
                        uint32_t *keys);
    int64_t (*root_round)(rap_queue *queue, rap_view graph, const void *labels, uint32_t *keys,
                          uint32_t *nearby);
    void (*label_roots)(rap_queue *queue, rap_view graph, const void *numbers, int64_t first,
                        void *labels);

    /* Colours from 1; 0 is none yet. A round returns how many rows are left. */
    int64_t (*colour_round)(rap_queue *queue, rap_view a, rap_view transposed, uint32_t *colours,
                            uint64_t *greatest);
    void (*label_colours)(rap_queue *queue, int64_t n, const uint32_t *colours, void *labels);

    /* a's pattern, with only the diagonal left of each row that is longer than `limit`. */
    void (*count_thinned)(rap_queue *queue, rap_view a, int64_t limit, rap_view thinned);
    void (*fill_thinned)(rap_queue *queue, rap_view a, rap_view thinned);

    /* to[i] = i / block_size; and to[i] = labels[through[i]]. */
    void (*label_blocks)(rap_queue *queue, int64_t n, int64_t block_size, void *to);
    void (*compose_labels)(rap_queue *queue, int64_t n, const void *labels, const void *through,
                           void *to);
} rap_amg_pattern_kernels;

/* A fault is reported as (rows - row) * RAP_FAULT_KINDS + kind: the greatest is the first row's. */
enum { RAP_FAULT_NO_DIAGONAL, RAP_FAULT_NOT_FINITE, RAP_FAULT_KINDS };

typedef struct rap_diagonal_job {
    rap_view a;
    const void *positions;
    const void *weights; /* for the l1 sum, or NULL for ones */
    bool plain;          /* invert the diagonal itself, not the l1 sum */
    /* For each row, the size that its entries would have if nothing had cancelled on the way from
     * the finest level: written there, and read on the others. A coarse row can stand for a whole
     * singular part of the problem; it then holds only rounding error, and is left alone. */
    void *full_sizes;
    bool is_finest;
    double null_tolerance;
    void *inverse;
    uint64_t *fault;
} rap_diagonal_job;

/* next = keep * x + recall * next + step * inverse * (b - A x); with recall 0, next is not read. */
typedef struct rap_relaxation {
    double keep, recall, step;
} rap_relaxation;

/* What classical interpolation reads. `coarse` holds prefix sums of the coarse points' marks. */
typedef struct rap_splitting {
    rap_view graph;
    const void *coarse;
    const void *weak_sums; /* each row's diagonal and weak entries */
    const void *cutoffs;   /* as is_strong takes them */
    bool is_symmetric;     /* A is, up to rounding */
} rap_splitting;

/* A near-nullspace: `count` values for each row, side by side. */
typedef struct rap_modes {
    int64_t count;
    void *values;
} rap_modes;

typedef struct rap_jacobi_job {
    rap_view a;
    rap_view s; /* its rows are subsequences of a's, with the diagonal */
    const void *weights;
    const void *mode; /* what the lumping of dropped entries preserves */
    double damping;
} rap_jacobi_job;

/* Kernels come in pairs where a matrix is built: count_ writes row lengths into its offsets, and
 * fill_ its entries. The classical ones are NULL for complex values. */
typedef struct rap_amg_value_kernels {
    /* 1 / sqrt(|a_ii|); 0 for a row that fixes its unknown. */
    void (*diagonal_weights)(rap_queue *queue, rap_view a, const void *positions, void *weights);
    void (*restrict_sizes)(rap_queue *queue, rap_view r, const void *finer_sizes, void *sizes);
    void (*invert_diagonal)(rap_queue *queue, rap_diagonal_job job);
    /* The sum, over all entries, of their row's l1 diagonal over its own. */
    double (*sum_l1_ratios)(rap_queue *queue, rap_view a, const void *positions,
                            const void *inverse);
    void (*relax_from_zero)(rap_queue *queue, int64_t n, const void *inverse, double step,
                            const void *b, void *x);
    void (*relax)(rap_queue *queue, rap_view a, const void *inverse, rap_relaxation by,
                  const void *b, const void *x, void *next);
    /* Gauss-Seidel on n rows that do not touch each other. */
    void (*relax_rows)(rap_queue *queue, rap_view a, const void *inverse, const void *rows,
                       int64_t n, const void *b, void *x);

    /* A one in column labels[i] of each row i whose label is not -1. */
    void (*count_labels)(rap_queue *queue, const void *labels, rap_view result);
    void (*fill_labels)(rap_queue *queue, const void *labels, rap_view result);

    void (*count_strong)(rap_queue *queue, rap_view a, const void *positions, double threshold,
                         double max_row_sum, void *cutoffs, void *weak_sums, rap_view graph);
    void (*fill_strong)(rap_queue *queue, rap_view a, const void *cutoffs, rap_view graph,
                        uint32_t *dependants);
    void (*count_factors)(rap_queue *queue, rap_splitting in, rap_view spread, rap_view direct);
    void (*fill_direct)(rap_queue *queue, rap_splitting in, rap_view direct, void *direct_sums);
    void (*fill_spread)(rap_queue *queue, rap_splitting in, const void *direct_sums,
                        rap_view spread);
    void (*count_truncated)(rap_queue *queue, const void *coarse, rap_view full, int64_t limit,
                            rap_view p);
    void (*fill_truncated)(rap_queue *queue, const void *coarse, rap_view full, rap_view p);

    /* |a_ij|^2 / |a_ii a_jj| on a's pattern. */
    void (*edge_strengths)(rap_queue *queue, rap_view a, const void *weights, void *strengths);
    void (*find_cutoffs)(rap_queue *queue, rap_view strengths, double threshold, void *cutoffs);
    void (*count_edges)(rap_queue *queue, rap_view strengths, const void *cutoffs, rap_view graph);
    void (*fill_edges)(rap_queue *queue, rap_view strengths, const void *cutoffs, rap_view graph);
    /* A node without a label takes that of the neighbours it is most strongly tied to. */
    void (*join_aggregates)(rap_queue *queue, rap_view graph, const void *labels, void *joined);
    void (*constant_modes)(rap_queue *queue, int64_t n, rap_modes modes);
    void (*copy_modes)(rap_queue *queue, int64_t n, const void *from, int64_t row_stride,
                       int64_t col_stride, rap_modes to);
    /* QR of each aggregate's rows of `q`, in place. Dependent columns are dropped: `ranks` gets how
     * many are left, and `factors` a square R for each aggregate. */
    void (*orthonormalise)(rap_queue *queue, rap_view members, rap_modes q, void *factors,
                           void *ranks);
    void (*count_tentative)(rap_queue *queue, const void *labels, const void *starts, rap_view t);
    void (*fill_tentative)(rap_queue *queue, const void *labels, const void *starts, rap_modes q,
                           rap_view t);
    void (*coarsen_modes)(rap_queue *queue, int64_t aggregates, const void *starts,
                          const void *factors, rap_modes coarse, void *coarse_nodes);
    /* s = I - damping * inverse(l1 diagonal) * (a, with the entries that s lacks lumped). */
    void (*jacobi_matrix)(rap_queue *queue, rap_jacobi_job job);
} rap_amg_value_kernels;

extern const rap_amg_pattern_kernels *const rap_amg_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_amg_value_kernels *const rap_amg_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
