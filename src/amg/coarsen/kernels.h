/* The kernels that choose coarse points and aggregates. A `graph` is a matrix whose entries are the
 * strong connections. It is square, and has the empty rows of ghosts skipped. */
#ifndef RAP_AMG_COARSEN_KERNELS_H
#define RAP_AMG_COARSEN_KERNELS_H

#include "amg/operator/kernels.h"

/* A root needs so many neighbours that have no aggregate yet, and this fraction of all of its own.
 */
typedef struct rap_root_rule {
    int neighbours;
    double fraction;
} rap_root_rule;

typedef struct rap_coarsen_pattern_kernels {
    /* Adds to each point's count the points that depend on it. */
    void (*count_dependants)(rap_queue *queue, rap_local_csr graph, uint32_t *counts);

    /* PMIS. In each round the points compete, which gives the losers that round's mark, and then
     * decide, which returns how many are still undecided. mark_chosen then writes 1 for a coarse
     * point and 0 for a fine. */
    void (*start_splitting)(rap_queue *queue, rap_local_csr graph, const uint32_t *dependants,
                            uint32_t *keys, uint8_t *beaten);
    void (*compete)(rap_queue *queue, rap_local_csr graph, uint8_t mark, const uint32_t *keys,
                    uint8_t *beaten);
    int64_t (*decide)(rap_queue *queue, rap_local_csr graph, uint8_t mark, const uint8_t *beaten,
                      uint32_t *keys);
    void (*mark_chosen)(rap_queue *queue, int64_t n, const uint32_t *keys, void *counts);
    /* Makes the points coarse that have more than `limit` dependants or strong connections. */
    void (*mark_hubs)(rap_queue *queue, rap_local_csr graph, const uint32_t *dependants,
                      int64_t limit, void *counts);
    void (*mark_given)(rap_queue *queue, int64_t n, const uint8_t *is_coarse, void *counts);

    /* The fine points of a reduction. A round competes as in PMIS; then the winners claim, which
     * sets `is_tied` for the points in their rows; then their neighbours yield. */
    void (*start_fine_points)(rap_queue *queue, rap_local_csr graph, uint32_t *keys);
    void (*claim_fine_points)(rap_queue *queue, rap_local_csr graph, uint8_t mark,
                              const uint8_t *beaten, uint32_t *keys, uint8_t *is_tied);
    int64_t (*yield_to_fine_points)(rap_queue *queue, rap_local_csr graph, uint8_t mark,
                                    const uint8_t *beaten, const uint8_t *is_tied, uint32_t *keys);
    void (*mark_unchosen)(rap_queue *queue, int64_t n, const uint32_t *keys, void *counts);

    /* A distance-2 independent set, likewise in rounds. It starts from all points that have links;
     * or, for the roots of aggregates, from the nodes that `labels` leaves at -1 and that have
     * enough such neighbours. `nearby` is the greatest key within one link. Paths through a point
     * with a label do not count; `labels` may be NULL. */
    void (*start_linked_points)(rap_queue *queue, rap_local_csr graph, uint32_t *keys);
    void (*start_roots)(rap_queue *queue, rap_local_csr graph, const void *labels,
                        rap_root_rule rule, uint32_t *keys);
    void (*look_around)(rap_queue *queue, rap_local_csr graph, const void *labels,
                        const uint32_t *keys, uint32_t *nearby);
    int64_t (*decide_distant)(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                              uint32_t *keys);
    /* The same without the count of the undecided, for which the host has to wait. */
    void (*decide_distant_uncounted)(rap_queue *queue, rap_local_csr graph, const uint32_t *nearby,
                                     uint32_t *keys);
    /* Gives each root and its free neighbours that root's local index. */
    void (*label_roots)(rap_queue *queue, rap_local_csr graph, const uint32_t *keys, void *labels);

    /* Aggregates are numbered in the order of their roots. mark_roots counts the rank's own roots;
     * from the prefix sums, number_roots gives each root its global number; and number_members that
     * of its root, or -1, to each node. */
    void (*mark_roots)(rap_queue *queue, rap_local_csr graph, const void *labels, void *counts);
    void (*number_roots)(rap_queue *queue, int64_t n, const void *counts, int64_t first,
                         int64_t *numbers);
    void (*number_members)(rap_queue *queue, rap_local_csr graph, const void *labels,
                           const int64_t *of_root, int64_t *numbers);
} rap_coarsen_pattern_kernels;

/* Classical strength of connection. */
typedef struct rap_strength {
    rap_local_csr graph; /* keeps A's values */
    void *weak_sums;     /* each row's diagonal and weak entries */
    void *cutoffs;       /* as is_strong takes them */
} rap_strength;

/* For aggregation: the strength, a real number, that makes an edge at each row strong. */
typedef struct rap_edge_cutoffs {
    double threshold;
    void *of_row;
} rap_edge_cutoffs;

/* See kernels/node_edges.h. */
typedef struct rap_node_strength_job {
    rap_local_csr a;         /* square, with nodes */
    rap_local_csr strengths; /* on its node pattern */
    rap_diagonal diagonal;
    rap_modes modes;
    int32_t translations;
    double *pulls; /* scratch, for each block */
} rap_node_strength_job;

typedef struct rap_coarsen_value_kernels {
    /* These two are NULL for complex values. */
    void (*count_strong)(rap_queue *queue, rap_local_csr a, const void *positions, double threshold,
                         double max_row_sum, rap_strength strength);
    void (*fill_strong)(rap_queue *queue, rap_local_csr a, rap_strength strength);

    /* See kernels/influence.h. */
    void (*count_ties)(rap_queue *queue, rap_local_csr a, const void *positions, double threshold,
                       double *cutoffs, rap_local_csr graph);
    void (*fill_ties)(rap_queue *queue, rap_local_csr a, const double *cutoffs,
                      rap_local_csr graph);

    /* |a_ij|^2 / |a_ii a_jj| on a's pattern. `mode` may be NULL; see rap_nodes. Unless
     * cutoffs.of_row is NULL, it does the work of find_cutoffs too. */
    void (*edge_strengths)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal,
                           const void *mode, void *strengths, rap_edge_cutoffs cutoffs);
    void (*node_strengths)(rap_queue *queue, rap_node_strength_job job);
    void (*find_cutoffs)(rap_queue *queue, rap_local_csr strengths, rap_edge_cutoffs cutoffs);
    void (*count_edges)(rap_queue *queue, rap_local_csr strengths, const void *cutoffs,
                        rap_local_csr graph);
    void (*fill_edges)(rap_queue *queue, rap_local_csr strengths, const void *cutoffs,
                       rap_local_csr graph);
    /* A node without a number takes that of the neighbours it is most strongly tied to. `joined`
     * has the rank's own nodes only. */
    void (*join_aggregates)(rap_queue *queue, rap_local_csr graph, const int64_t *numbers,
                            int64_t *joined);

    /* The sampled rows of a square form in which (A mode) / mode, over the l1 diagonal, has a real
     * part below -fraction. `mode` may be NULL for ones. */
    int64_t (*count_opposed_rows)(rap_queue *queue, rap_local_csr a, rap_row_sample sample,
                                  const void *mode, const void *l1_inverse, double fraction);
    /* The entries that are larger than this fraction of their row's l1 diagonal. */
    int64_t (*count_entries_above)(rap_queue *queue, rap_local_csr a, const void *l1_inverse,
                                   double fraction);
} rap_coarsen_value_kernels;

extern const rap_coarsen_pattern_kernels *const rap_coarsen_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_coarsen_value_kernels
    *const rap_coarsen_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
