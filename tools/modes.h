/* The near-nullspace that solve gives to the hierarchy. */
#ifndef RAP_TOOLS_MODES_H
#define RAP_TOOLS_MODES_H

#include "inputs.h"

typedef struct mode_inputs {
    input near_nullspace, coordinates;
} mode_inputs;

/* Before any matrix is loaded: no node that the flags describe is to straddle two ranks. */
void keep_nodes_together(session *s);

/* Makes the near-nullspace, which may be NULL, from the flags or from the generated problem
 * `matrix`, and decides the block size. */
rap_status load_modes(session *s, mode_inputs *inputs, const input *matrix, row_counts rows,
                      int32_t *block_size, rap_dense **modes);

/* `count` vectors, each with ones at another of `count` consecutive unknowns, and then the columns
 * of `more`, which may be NULL or real. */
rap_status make_constants(session *s, int64_t rows, int32_t count, const rap_dense *more,
                          rap_dense **result);

#endif
