/* The kernels that find an order of the rows, and apply it. */
#ifndef RAP_AMG_REORDER_KERNELS_H
#define RAP_AMG_REORDER_KERNELS_H

#include "backend/backend.h"

/* Labels for a rank's own rows: the row at each place, and the place of each row. NULL stands for
 * the rows' own order. */
typedef struct rap_permutation {
    void *rows, *places;
} rap_permutation;

/* A permutation of the `count` local indices from `first` on. Ghosts stay where they are. */
typedef struct rap_renumbering {
    const void *places; /* NULL changes none */
    int64_t first, count;
} rap_renumbering;

/* The lines of x that some panels read are marked in a table each. */
enum { RAP_SAMPLED_PANELS = 64, RAP_LINE_TABLE = 1 << 13 };

/* What a sweep reads of each row, beside the matrix. */
typedef struct rap_row_factors {
    void *l1_inverse;
    uint32_t *lumps; /* may be NULL */
} rap_row_factors;

typedef struct rap_reorder_value_kernels {
    /* labels[i] = the new number of the column with the largest entry in row i, or p.cols. */
    void (*label_parents)(rap_queue *queue, rap_local_csr p, rap_renumbering columns, void *labels);
    /* Writes order.places from order.rows. */
    void (*invert)(rap_queue *queue, int64_t n, rap_permutation order);
    /* `tables` start as zeros. Returns the marks in all of them. */
    int64_t (*count_lines)(rap_queue *queue, rap_local_csr a, const void *rows,
                           rap_renumbering columns, uint8_t *tables);

    /* The pattern whose row i is row rows[i] of `from`, with its entries in their old order. */
    void (*count_pattern)(rap_queue *queue, rap_local_csr from, const void *rows, rap_local_csr to);
    void (*fill_pattern)(rap_queue *queue, rap_local_csr from, const void *rows,
                         rap_renumbering columns, rap_local_csr to);
    void (*renumber)(rap_queue *queue, int64_t n, const int64_t *from, rap_renumbering how,
                     int64_t *to);
    void (*gather_diagonal)(rap_queue *queue, int64_t n, const void *rows, rap_row_factors from,
                            rap_row_factors to);
} rap_reorder_value_kernels;

extern const rap_reorder_value_kernels
    *const rap_reorder_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
