/* The kernels on the cells of a reservoir. */
#ifndef RAP_COUPLED_CPR_KERNELS_H
#define RAP_COUPLED_CPR_KERNELS_H

#include "backend/backend.h"

enum { RAP_MOST_CELL_ROWS = RAP_MOST_NODE_ROWS };

typedef struct rap_cell_arrays {
    /* The rank's rows of A, of which row 0 has its diagonal in `first_column`; and their sizes. */
    rap_local_csr a;
    int64_t first_column;
    const void *sizes;
    /* A cell's rows begin with its pressure, and end at the next cell's. The labels give each of
     * A's columns its own in the pressure matrix, or -1. */
    const void *pressure_rows, *pressure_labels;
    void *weights; /* for each row */
    /* A row for each cell, without columns, that has the row-major inverse of its diagonal block.
     */
    rap_local_csr inverses;
    rap_local_csr pressure; /* W A E; sorted */
    /* The transpose of A, and for each of its columns RAP_MOST_CELL_ROWS times the size of that
     * row's cell, plus its place there. NULL where the caller gives the weights. */
    rap_local_csr transpose;
    const int32_t *places;
} rap_cell_arrays;

/* `to` = op(matrix) `from`, on vectors with `width` values in a row. */
typedef struct rap_cell_product {
    const void *from;
    void *to;
    int width;
    bool is_transposed, adds;
    const void *pressures; /* if not NULL, the inverses' product gets E times these added */
} rap_cell_product;

typedef struct rap_cpr_value_kernels {
    /* The lengths of the rows of `inverses`; and A's offsets where a cell begins, and its last. */
    void (*lay_out_cells)(rap_queue *queue, rap_cell_arrays cells, void *cell_offsets);
    /* The inverses, with `places` the weights, and the pressure matrix. Reports the first row of a
     * singular block; see rap_reported_row. */
    void (*compute_cells)(rap_queue *queue, rap_cell_arrays cells, uint64_t *cell);
    /* With the inverses; and with W, which adds exactly if it is transposed. */
    void (*apply_inverses)(rap_queue *queue, rap_cell_arrays cells, rap_cell_product product);
    void (*apply_weights)(rap_queue *queue, rap_cell_arrays cells, rap_cell_product product);
    /* The nodes with an equation that ties their own unknowns together, and no others. */
    int64_t (*count_constrained_nodes)(rap_queue *queue, rap_local_csr a, int64_t first_column,
                                       int32_t size);
} rap_cpr_value_kernels;

extern const rap_cpr_value_kernels *const rap_cpr_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
