/* The kernels for a saddle point A = [K G; B C]. D is the diagonal of K, L is B inverse(D) G, and
 * C - L is the estimate of the Schur complement. */
#ifndef RAP_COUPLED_SCHUR_KERNELS_H
#define RAP_COUPLED_SCHUR_KERNELS_H

#include "backend/backend.h"

/* A row by its diagonal. A complex one has the sign of its real part. */
typedef enum rap_row_class {
    RAP_ROW_ALONE, /* it has nothing beside its diagonal */
    RAP_ROW_POSITIVE,
    RAP_ROW_NEGATIVE,
    RAP_ROW_ZERO,    /* the pattern has the diagonal entry */
    RAP_ROW_MISSING, /* it has not */
    RAP_ROW_CLASSES
} rap_row_class;

typedef struct rap_saddle_arrays {
    /* A's square form, with its mirror and positions; and the sizes of its own rows. */
    rap_local_csr a, mirror;
    const void *positions, *sizes;
    /* The fields; see rap_field. */
    int64_t first_count, second_count;
    const void *first_rows, *second_rows, *second_labels;
    /* For each row of `a`: the inverse of D, and of the diagonal of C - L. Each is 0 in the other
     * field. The second is also 0 on the border, the rows that are coupled only to their own field
     * and have no diagonal, such as a multiplier for the mean pressure. */
    void *first_inverse, *second_inverse;
    void *couplings; /* the diagonal of L, in the second field's numbers */
} rap_saddle_arrays;

/* A vector of A and one of each field, with `width` values in a row. The labels are the fields'
 * of_rows. */
typedef struct rap_field_vectors {
    int64_t rows, width;
    const void *first_labels, *second_labels;
    void *whole, *first, *second;
} rap_field_vectors;

/* K's diagonal as each constraint sees it, the diagonal of B G over that of L, shows the viscosity
 * there. These cells get its greatest size, and that of its inverse. */
enum { RAP_STIFFEST = 1, RAP_SOFTEST, RAP_DIAGONAL_CELLS };

/* What the second field's solve adds to, or has in the place of, a cycle. */
typedef struct rap_second_scaling {
    double share;  /* of the diagonal's inverse, in the rows that the hierarchy has */
    double stress; /* if not 0, the hierarchy is for C - stress * diagonal(L) */
    void *scales;
    void *keeps, *shifts; /* see rap_isolation; both NULL without a hierarchy */
} rap_second_scaling;

/* Counts over a sample of each field's rows. */
typedef enum rap_saddle_count {
    RAP_FIRST_ROWS,
    RAP_CONSTRAINED_ROWS, /* that have an entry in G */
    RAP_ROWS_WITH_MASS,   /* whose sum in K is not zero */
    RAP_SKEW,             /* the sum of each row's asymmetry in K, in units of RAP_SKEW_UNIT */
    RAP_SECOND_ROWS,
    RAP_STABILISED_ROWS,   /* that have a diagonal in C */
    RAP_DIFFUSIVE_ROWS,    /* in which that is far above L's, and has other entries beside it */
    RAP_OPPOSING_ROWS,     /* in which -L adds to that diagonal, and B is near a multiple of G^T */
    RAP_DIFFERENCING_ROWS, /* whose entries in B cancel, as those of a divergence or a tie do */
    RAP_SADDLE_COUNTS
} rap_saddle_count;

enum { RAP_SKEW_UNIT = 1 << 16 };

/* The ways in which the 2 or 3 components of a vector field may be numbered: node by node, or one
 * whole component after another. */
typedef struct rap_numbering {
    int size;
    bool is_by_node;
} rap_numbering;

/* Counts over a sample of K's rows, of those that have more than their diagonal. */
typedef enum rap_numbering_count {
    RAP_SAMPLED_ROWS,
    RAP_ROWS_OF_WHOLE_NODES, /* that refer to all unknowns of each node that they refer to */
    RAP_CANCELLING_ROWS,     /* that have entries in other components, which cancel in each */
    RAP_NUMBERING_COUNTS
} rap_numbering_count;

typedef struct rap_numbering_survey {
    rap_local_csr k;
    int64_t first_row, total_rows; /* global */
    int64_t lower;                 /* as in rap_index_map, with `ghosts` in the back end's memory */
    const int64_t *ghosts;
    int64_t stride;
    rap_numbering numbering;
    /* If not NULL, this has the component of each local column, and the numbering only their count.
     */
    const uint8_t *components;
} rap_numbering_survey;

enum { RAP_MOST_COMPONENTS = 3, RAP_NO_COMPONENT = UINT8_MAX };

/* Runs of consecutive rows of K with much the same columns, which are likely to be nodes. `joins`
 * says of each row whether it continues a run, for the own rows with a margin around them. */
typedef struct rap_row_runs {
    const uint8_t *joins;
    int64_t count, first_own, own_count;
} rap_row_runs;

/* A cell that a kernel reports a row in is for rap_reported_row. */
typedef struct rap_schur_value_kernels {
    /* Raises cells[class] to 1 for each class that occurs. Row 0 has its diagonal in
     * `first_column`. */
    void (*classify_rows)(rap_queue *queue, rap_local_csr a, int64_t first_column, uint8_t *classes,
                          uint64_t *cells);
    /* The first reports a row that has entries but no diagonal. The second needs the ghosts of
     * first_inverse, and the third those of second_inverse. That one reports a row for which it
     * finds no diagonal. */
    void (*invert_first)(rap_queue *queue, rap_saddle_arrays s, uint64_t *cell);
    void (*invert_second)(rap_queue *queue, rap_saddle_arrays s, uint64_t *cells);
    void (*scale_second)(rap_queue *queue, rap_saddle_arrays s, rap_second_scaling how,
                         uint64_t *cell);
    /* Adds to RAP_SADDLE_COUNTS cells, for one row in each field's stride. */
    void (*survey)(rap_queue *queue, rap_saddle_arrays s, int64_t first_stride,
                   int64_t second_stride, uint64_t *cells);
    /* Adds to RAP_NUMBERING_COUNTS cells, for one row in the stride. */
    void (*survey_numbering)(rap_queue *queue, rap_numbering_survey job, uint64_t *cells);
    /* The component of each own row by the job's even numbering. */
    void (*number_evenly)(rap_queue *queue, rap_numbering_survey job, uint8_t *components);
    void (*join_rows)(rap_queue *queue, rap_local_csr k, uint8_t *joins);
    /* An own row in a run of `size` gets its place there, and any other RAP_NO_COMPONENT. Returns
     * the number of the former. */
    int64_t (*number_runs)(rap_queue *queue, rap_row_runs runs, int size, uint8_t *components);
    /* Each own row gets its seed, or else the component that pulls on it most, by the job's. */
    void (*spread_components)(rap_queue *queue, rap_numbering_survey job, const uint8_t *seeds,
                              uint8_t *components);
    /* A mode for each component, with 1 in its rows. */
    void (*make_translations)(rap_queue *queue, int64_t rows, int size, const uint8_t *components,
                              void *modes);
    /* D, or its inverse, in the first field's numbers. */
    void (*copy_first_diagonal)(rap_queue *queue, rap_saddle_arrays s, bool inverts, void *to);
    /* The matrix [-B inverse(D), weight * I], with A's columns. It counts while `to` has no
     * columns, and then fills them and the values. */
    void (*eliminate_first)(rap_queue *queue, rap_saddle_arrays s, double weight, rap_local_csr to);
    void (*split_fields)(rap_queue *queue, rap_field_vectors v);
    void (*join_fields)(rap_queue *queue, rap_field_vectors v);
    /* Replaces each scale by the sign of its product with a's diagonal. */
    void (*match_signs)(rap_queue *queue, rap_local_csr a, int64_t first_column, void *scales);
} rap_schur_value_kernels;

extern const rap_schur_value_kernels
    *const rap_schur_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
