/* A matrix whose nodes are padded to one size, and the way to it and back. A padding row has only a
 * diagonal, and its modes and right sides are zero. All calls are collective. */
#ifndef RAP_AMG_NODES_PADDING_H
#define RAP_AMG_NODES_PADDING_H

#include "amg/nodes/search.h"
#include "parallel/transpose.h"

/* E has a one in each of the caller's rows, in the column of its padded row. */
typedef struct rap_embedding {
    rap_dist_matrix e;
    rap_transposition transpose;
} rap_embedding;

rap_status rap_make_embedding(rap_arena *arena, const rap_node_layout *layout,
                              const rap_dist_matrix *a, rap_embedding *embedding);

rap_status rap_pad_modes(rap_arena *arena, const rap_embedding *embedding, rap_modes modes,
                         rap_modes *padded);

/* The copy of any matrix with one pattern. Its blocks are whole. */
typedef struct rap_padded_matrix {
    rap_dist_matrix matrix;
    rap_extension taken; /* all zeros unless rows move */
    rap_padding_job job;
} rap_padded_matrix;

/* Plans it, without values. */
rap_status rap_pad_pattern(rap_arena *arena, const rap_node_layout *layout,
                           const rap_dist_matrix *a, rap_padded_matrix *padded);
void rap_pad_values(rap_context *ctx, const rap_padded_matrix *padded, rap_local_csr a);

/* For a connected map of padded rows: the map, not connected, of the held rows among them; and as
 * labels, the local index there of each one, or -1. */
rap_status rap_unpad_map(rap_arena *arena, const rap_node_layout *layout, rap_local_csr like,
                         const rap_index_map *padded, rap_index_map *held, void **labels);

#endif
