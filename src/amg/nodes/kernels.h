/* The kernels that find nodes, and that add and remove the rows which pad them. */
#ifndef RAP_AMG_NODES_KERNELS_H
#define RAP_AMG_NODES_KERNELS_H

#include "amg/operator/kernels.h"

typedef struct rap_padding_job {
    rap_local_csr from, to;  /* `to` is sorted, and has all entries of `from` */
    const void *old_rows;    /* labels: for each row of `to`, that of `from`, or -1 */
    const void *new_columns; /* labels: for each column of `from`, that of `to` */
    int64_t first_column;    /* has the diagonal of row 0 of `to` */
} rap_padding_job;

/* Labels give each row and column of `from` its number in `to`, or -1. NULL keeps them all. */
typedef struct rap_submatrix_job {
    rap_local_csr from, to;
    const void *new_rows, *new_columns;
} rap_submatrix_job;

typedef struct rap_nodes_value_kernels {
    /* joins[i] = whether row i belongs to the node of row i - 1; see kernels/joins.h. */
    void (*find_joins)(rap_queue *queue, rap_local_csr a, rap_modes modes, uint8_t *joins);
    /* Leaves the entries that `from` lacks as they are. If it may repeat, it adds to the others. */
    void (*copy_rows)(rap_queue *queue, rap_padding_job job);
    void (*count_submatrix)(rap_queue *queue, rap_submatrix_job job);
    void (*fill_submatrix)(rap_queue *queue, rap_submatrix_job job);
} rap_nodes_value_kernels;

extern const rap_nodes_value_kernels
    *const rap_nodes_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
