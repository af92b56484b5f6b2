/* The solver's kernels. Arrays have the value type. `scales` holds the reciprocal of each row's
 * diagonal, as a size; it is 0 exactly in the rows that are wholly zero. */
#ifndef RAP_KRYLOV_KERNELS_H
#define RAP_KRYLOV_KERNELS_H

#include "backend/backend.h"

typedef enum rap_weighing {
    RAP_TIMES_WEIGHTS,
    RAP_OVER_WEIGHTS,  /* 0 where the weight is */
    RAP_WHERE_WEIGHTED /* the value itself, but 0 where the weight is */
} rap_weighing;

/* What the owner of an operator knows of its rows. Either array may be NULL. */
typedef struct rap_row_facts {
    const void *diagonal; /* the offset of each row's only diagonal entry, or -1 */
    const void *sizes;    /* each row's sum of sizes */
    /* A smaller diagonal counts as this fraction of its row's sum of sizes. 0 is the default. */
    double least_diagonal;
    int64_t first_column; /* where row 0 has its diagonal; the solver sets this */
} rap_row_facts;

/* Givens rotations of a wide multivector's columns. A vector w, times `scale`, is carried from the
 * last column to the first. With q the column before it, column k becomes conj(c_k) w - s_k q, and
 * w becomes c_k q + s_k w. */
typedef struct rap_rotations {
    rap_by_place cosines;
    double sines[RAP_WIDE_MULTIVECTOR];
    double scale;
} rap_rotations;

enum { RAP_DOT_GROUP = 4, RAP_MOST_DOTS = 32 };

/* v^H x and v^H y for each v of so many groups of vectors, which have n values. Each sum has so
 * many parts, for all of which `sums` has room in double precision. The totals end at its start. */
typedef struct rap_basis_dots {
    int64_t n, parts, groups;
    const void *vectors[RAP_MOST_DOTS];
    const void *x, *y;
    void *sums;
} rap_basis_dots;

typedef struct rap_basis_terms {
    int count;
    const void *vectors[RAP_WIDE_MULTIVECTOR];
    rap_by_place factors;
} rap_basis_terms;

/* A zero row; the largest of the rows' sums of sizes; and the largest of those times its scale. */
enum { RAP_ZERO_ROW, RAP_LARGEST_ROW, RAP_LARGEST_SCALED_ROW, RAP_SCALE_CELLS };

/* A kernel that looks for a row reports rows - row in `cell`, so that the greatest is the first
 * and 0 is none. */
typedef struct rap_krylov_value_kernels {
    /* x += alpha * p and r -= alpha * q; returns the square of r's weighted norm. */
    double (*update_iterate)(rap_queue *queue, int64_t n, rap_scalar alpha, const void *p,
                             const void *q, rap_row_weights weights, void *x, void *r);
    /* The same on multivectors of n rows, in the places whose bits are set. */
    rap_by_place (*update_iterate_by_place)(rap_queue *queue, int64_t n, int width, unsigned places,
                                            rap_by_place alpha, const void *p, const void *q,
                                            rap_row_weights weights, void *x, void *r);
    void (*weigh)(rap_queue *queue, int64_t n, int cols, rap_weighing how, rap_row_weights weights,
                  const void *x, void *to);
    void (*fill_ones)(rap_queue *queue, int64_t n, void *x);

    /* Reports in RAP_SCALE_CELLS cells. */
    void (*find_scales)(rap_queue *queue, rap_local_csr a, rap_row_facts known, void *scales,
                        uint64_t *cells);
    /* The rows' lengths, each times the square of its sum of sizes over `largest`. */
    double (*weigh_entries)(rap_queue *queue, rap_local_csr a, const void *sizes, double largest);
    /* Looks for a zero row in which b is not zero. */
    void (*find_lost_row)(rap_queue *queue, int64_t n, const void *scales, const void *b,
                          uint64_t *cell);
    /* Looks for a row with |image| * scale > tolerance * (|x| + typical). */
    void (*find_large_row)(rap_queue *queue, int64_t n, const void *scales, const void *image,
                           const void *x, double typical, double tolerance, uint64_t *cell);
    /* image = conj(x) * image * scale / typical^2, but 0 where that row is within `rounding`. */
    void (*find_leaks)(rap_queue *queue, int64_t n, const void *scales, const void *x,
                       double typical, double rounding, void *image);
    /* The sum of x, or of its sizes. */
    rap_scalar (*add_up)(rap_queue *queue, int64_t n, const void *x, bool of_sizes);
    /* The sums of the sizes of a multivector's n values. */
    rap_by_place (*add_sizes_by_place)(rap_queue *queue, int64_t n, const void *x);
    /* b in the rows that fix their unknown, because their diagonal dwarfs the rest; else 0.
     * `row_sizes` is as in rap_row_facts. */
    void (*keep_fixed_rows)(rap_queue *queue, rap_local_csr a, const void *row_sizes,
                            const void *scales, const void *b, void *to);

    /* About the most that rounding changes each row of b - A x by. */
    void (*bound_rounding)(rap_queue *queue, rap_local_csr a, const void *x, const void *b,
                           void *bounds);
    /* b - A x, summed in twice double precision. */
    void (*precise_residual)(rap_queue *queue, rap_local_csr a, const void *x, const void *b,
                             void *r);

    void (*dot_basis)(rap_queue *queue, rap_basis_dots job);
    /* Adds the terms to x. If it `measures`, it returns the square of x's norm. */
    double (*add_basis)(rap_queue *queue, int64_t n, rap_basis_terms terms, void *x, bool measures);

    /* For a wide multivector Q of n rows: Q^H x, and x += Q factors. */
    rap_by_place (*dot_columns)(rap_queue *queue, int64_t n, const void *columns, const void *x);
    void (*add_columns)(rap_queue *queue, int64_t n, rap_by_place factors, const void *columns,
                        void *x);
    /* sums[j] = row j of left^H right, in one pass. `partials` has room for `parts` such matrices,
     * in double precision. */
    void (*dot_pairs)(rap_queue *queue, int64_t n, const void *left, const void *right,
                      int64_t parts, void *partials, rap_by_place *sums);
    /* The column before the first is the last of `before`, or zeros if that is NULL. */
    void (*rotate_columns)(rap_queue *queue, int64_t n, rap_rotations by, const void *before,
                           void *columns, void *carried);
} rap_krylov_value_kernels;

extern const rap_krylov_value_kernels
    *const rap_krylov_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
