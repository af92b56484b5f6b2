/* Finds the nodes of a matrix that comes with modes, but without a block size. */
#ifndef RAP_AMG_NODES_SEARCH_H
#define RAP_AMG_NODES_SEARCH_H

#include "amg/nodes/kernels.h"
#include "parallel/dist_matrix.h"

/* Each node is padded to `size` rows, and belongs to the rank that has its first row. So a rank
 * holds its own rows but the first `given_away`, and the `taken` ones that follow them. */
typedef struct rap_node_layout {
    int32_t size; /* 1 if there are no nodes; the rest is then zero */
    rap_partition rows, held, padded;
    int64_t given_away, taken;
    bool moves_rows;         /* on any rank */
    const int64_t *new_rows; /* in host memory: the padded row of each own and each taken one */
} rap_node_layout;

/* Collective. The nodes do not depend on how the rows are distributed. */
rap_status rap_find_nodes(rap_arena *arena, const rap_dist_matrix *a, rap_modes modes,
                          rap_node_layout *layout);

/* Whether a block size alone does not describe them. */
static inline bool rap_needs_padding(const rap_node_layout *layout)
{
    return layout->moves_rows || layout->padded.total != layout->rows.total;
}

static inline const rap_nodes_value_kernels *rap_nodes_values(const rap_context *ctx,
                                                              rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_nodes_value_tables, ctx, a);
}

#endif
