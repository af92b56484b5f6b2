/* The two ends of nodal coarsening; see nodal.c. */
#ifndef RAP_AMG_CLASSICAL_KERNELS_NODAL_H
#define RAP_AMG_CLASSICAL_KERNELS_NODAL_H

#include "amg/nodes/kernels/block_row.h"

RAP_FN void condense_node(rap_local_csr a, rap_diagonal diagonal, void *inverses, csr scalar,
                          int64_t node)
{
    const block_row row = invert_block_row(a, diagonal, inverses, node);
    for (int64_t k = 0; k < row.count; k++) {
        double trace = 0;
        for (int p = 0; p < row.size; p++)
            trace += real_part(scaled_entry(row, k, p, p));
        scalar.values[scalar.offsets[node] + k] = from_real(trace);
    }
}

static void condense_nodes(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, void *inverses,
                           rap_local_csr scalar)
{
    RAP_FOR_EACH(queue, node, scalar.rows,
                 condense_node(a, diagonal, inverses, typed(scalar), node));
}

RAP_FN void spread_row(csr scalar, csr p, int size, int64_t i)
{
    const rap_value *weights = scalar.values + scalar.offsets[i / size];
    for (int64_t k = 0; k < row_length(p, i); k++)
        p.values[p.offsets[i] + k] = k % size == i % size ? weights[k / size] : from_real(0);
}

static void spread_weights(rap_queue *queue, rap_local_csr scalar, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, spread_row(typed(scalar), typed(p), p.nodes.rows, i));
}

#endif
