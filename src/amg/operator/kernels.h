/* The kernels that every method shares: an operator's diagonal and row sums, labels and drop plans.
 * Here and in the methods' own tables, arrays of labels have the column type, arrays of counts and
 * positions the offset type, and the rest the value type. Where a matrix is built, count_ writes
 * row lengths into its offsets, and fill_ its entries. */
#ifndef RAP_AMG_OPERATOR_KERNELS_H
#define RAP_AMG_OPERATOR_KERNELS_H

#include "backend/backend.h"

/* Every stride-th own row, from the first on. */
typedef struct rap_row_sample {
    int64_t first, stride, count;
} rap_row_sample;

typedef struct rap_operator_pattern_kernels {
    /* Each row's diagonal entry, or -1. */
    void (*find_diagonal)(rap_queue *queue, rap_local_csr a, void *positions);

    /* to[i] = i / block_size; and to[i] = labels[through[i]]. */
    void (*label_blocks)(rap_queue *queue, int64_t n, int64_t block_size, void *to);
    void (*compose_labels)(rap_queue *queue, int64_t n, const void *labels, const void *through,
                           void *to);

    /* kinds[i] = i % block_size; and the kind of the first column in row i of r. */
    void (*interleave_kinds)(rap_queue *queue, int64_t n, int64_t block_size, int32_t *kinds);
    void (*inherit_kinds)(rap_queue *queue, rap_local_csr r, const int32_t *finer, int32_t *kinds);
} rap_operator_pattern_kernels;

/* A fault is reported as (rows - row) * RAP_FAULT_KINDS + kind: the greatest is the first row's. */
enum { RAP_FAULT_NO_DIAGONAL, RAP_FAULT_NOT_FINITE, RAP_FAULT_KINDS };

/* What an operator knows of its rows. The l1 diagonal is d_i = sum_j |a_ij| s_j / s_i, with the
 * sign or phase of a_ii. For any positive s it puts the spectrum of inverse(D) A within the unit
 * disc.
 */
typedef struct rap_diagonal {
    void *positions;
    /* s_i = 1 / sqrt(|a_ii|), and 0 for a row that fixes its unknown. NULL for ones. */
    void *balance;
    void *inverse; /* of the l1 diagonal; 0 for a row that is left alone */
    /* For each row, the size that its entries would have if nothing had cancelled on the way from
     * the finest level: written there, and read on the others. A coarse row can stand for a whole
     * singular part of the problem; it then holds only rounding error, and is left alone. */
    void *full_sizes;
    /* On a level whose SpMVs go node by node, the inverse of each own node's diagonal block; else
     * NULL. See kernels/node_inverse.h. */
    void *node_inverses;
} rap_diagonal;

/* A row that is this many times smaller than its full size stands for a mode with about that
 * condition number. Entries that are rounded to 2^-21 change the mode's energy by 2^-42 times it,
 * which is then a thousandth. */
#define RAP_ILL_CONDITIONED 0x1p+32

typedef struct rap_diagonal_job {
    rap_local_csr a;
    rap_diagonal diagonal;
    int level;
    const void *row_sizes; /* each own row's sum of sizes, or NULL; unused if it is balanced */
    double null_tolerance; /* 0 keeps every row that is not exactly zero */
    uint64_t *fault;
    uint64_t *has_zero_rows;         /* set to 1, on the finest level */
    uint64_t *nearly_singular_level; /* raised to `level` */
    uint64_t *has_null_rows;         /* set to 1, on a coarse level */
    uint64_t *cancellation;          /* raised to a kept coarse row's full size over its own */
} rap_diagonal_job;

/* A near-nullspace: `count` values for each row, side by side. */
typedef struct rap_modes {
    int64_t count;
    void *values;
} rap_modes;

/* An entry is dropped if it is no larger than `size`. A rule that lumps is for a square matrix:
 * its size is a fraction of the row's largest entry beside the diagonal, which takes what is
 * dropped.
 */
typedef struct rap_drop_rule {
    double size;
    bool lumps;
} rap_drop_rule;

typedef struct rap_drop_plan {
    rap_local_csr full, kept;
    void *order;     /* offsets into `full`: of each row's kept entries, then of its others */
    void *diagonals; /* offsets into `kept`; NULL unless the rule lumps */
} rap_drop_plan;

typedef struct rap_operator_value_kernels {
    void (*find_balance)(rap_queue *queue, rap_local_csr a, const void *positions, void *balance);
    /* For an R that is P's transpose; and for any R, where a row of P has a single one. */
    void (*restrict_sizes)(rap_queue *queue, rap_local_csr r, const void *finer_sizes, void *sizes);
    void (*restrict_sizes_one_sided)(rap_queue *queue, rap_local_csr r, const void *finer_sizes,
                                     void *sizes);
    /* 1 / a_ii, and 0 where the inverse of the l1 diagonal is. */
    void (*invert_plain_diagonal)(rap_queue *queue, rap_local_csr a, const void *positions,
                                  const void *l1_inverse, void *inverse);
    void (*invert_diagonal)(rap_queue *queue, rap_diagonal_job job);
    void (*invert_nodes)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal);
    /* The numbers of positive and of negative values, as the real and the imaginary part. */
    rap_scalar (*count_signs)(rap_queue *queue, int64_t n, const void *values);
    /* Reports a nonzero entry in the column of a zero row as that row's missing diagonal. */
    void (*check_zero_columns)(rap_queue *queue, rap_local_csr a, const void *inverse,
                               uint64_t *fault);
    /* Over a sample of the own rows of a square form; see kernels/skew.h. */
    double (*sum_skew_squares)(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                               const void *weights, rap_row_sample sample);
    /* A fixed row has no entry beside its diagonal. These take a square form, and vectors for the
     * own rows. The first gives the diagonal's inverse in the other rows, and the second that times
     * r in the fixed ones. Both write zeros elsewhere. */
    void (*invert_free_rows)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, void *to);
    void (*solve_fixed_rows)(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, int width,
                             const void *r, void *z);
    /* The sum, over all entries, of their row's l1 diagonal over its own. */
    double (*sum_l1_ratios)(rap_queue *queue, rap_local_csr a, const void *positions,
                            const void *inverse);
    int64_t (*count_l1_ratios_above)(rap_queue *queue, rap_local_csr a, const void *positions,
                                     const void *inverse, double bound);

    /* In place. Either array may be NULL, for ones. */
    void (*scale_matrix)(rap_queue *queue, rap_local_csr a, const void *rows, const void *columns);

    /* See coarse/row_sums.h. A NULL x or mode stands for ones. */
    void (*multiply_in_order)(rap_queue *queue, rap_local_csr a, const void *x, bool adds,
                              void *to);
    /* Reports the largest sum that opposes its diagonal, as a fraction of that below `most`. */
    void (*find_opposing_sum)(rap_queue *queue, rap_local_csr a, const void *positions,
                              const void *sums, double most, uint64_t *cell);
    void (*clear_small_sums)(rap_queue *queue, rap_local_csr a, const void *positions,
                             double fraction, void *sums);
    void (*fill_mode)(rap_queue *queue, int64_t n, const void *mode, void *to);
    /* x -= mode, and zero where only rounding is left. */
    void (*subtract_mode)(rap_queue *queue, int64_t n, const void *mode, const void *full_sizes,
                          const void *l1_inverse, void *x);
    /* Makes a * mode = sums, in the rows whose l1_inverse is zero. */
    void (*restore_diagonal)(rap_queue *queue, rap_local_csr a, const void *positions,
                             const void *l1_inverse, const void *mode, const void *sums);

    /* See drop.h. */
    void (*sort_entries_out)(rap_queue *queue, rap_drop_plan drop, rap_drop_rule rule,
                             int64_t shift);
    void (*fill_kept_columns)(rap_queue *queue, rap_drop_plan drop, int64_t shift);
    void (*drop_entries)(rap_queue *queue, rap_drop_plan drop);

    /* A square a's values, with zeros where the row and the column are of different kinds. */
    void (*uncouple)(rap_queue *queue, rap_local_csr a, const int32_t *kinds, void *values);

    void (*copy_modes)(rap_queue *queue, int64_t n, const void *from, int64_t row_stride,
                       int64_t col_stride, rap_modes to);

    /* A one in column labels[i] of each row i whose label is not -1. */
    void (*count_labels)(rap_queue *queue, const void *labels, rap_local_csr result);
    void (*fill_labels)(rap_queue *queue, const void *labels, rap_local_csr result);
} rap_operator_value_kernels;

extern const rap_operator_pattern_kernels *const rap_operator_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_operator_value_kernels
    *const rap_operator_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
