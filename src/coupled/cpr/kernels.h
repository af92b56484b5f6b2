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
    /* A cell's rows begin with its pressure, and end at the next cell's. */
    const void *pressure_rows;
    /* Both have only the own columns. The first has a row for each cell, and the second the
     * inverses of A's diagonal blocks. */
    rap_local_csr weights, inverses;
    /* The transpose of A, and for each of its columns RAP_MOST_CELL_ROWS times the size of that
     * row's cell, plus its place there. NULL where the caller gives the weights. */
    rap_local_csr transpose;
    const int32_t *places;
} rap_cell_arrays;

typedef struct rap_cpr_value_kernels {
    /* The patterns of both matrices. It counts while they have no columns, and then fills them. */
    void (*lay_out_cells)(rap_queue *queue, rap_cell_arrays cells);
    /* The inverses, and with `places` the weights. Reports the first row of a singular block; see
     * rap_reported_row. */
    void (*invert_cells)(rap_queue *queue, rap_cell_arrays cells, uint64_t *cell);
    /* The nodes with an equation that ties their own unknowns together, and no others. */
    int64_t (*count_constrained_nodes)(rap_queue *queue, rap_local_csr a, int64_t first_column,
                                       int32_t size);
} rap_cpr_value_kernels;

extern const rap_cpr_value_kernels *const rap_cpr_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
