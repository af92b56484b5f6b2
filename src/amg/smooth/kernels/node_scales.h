/* Block Jacobi for nonsymmetric nodes, damped as the l1 diagonal damps a scalar row: the inverse of
 * each diagonal block D, over the sum of the sizes of the blocks B = inverse(D) A.
 *
 * A block's size stands for its spectral radius. It is the root of the largest diagonal entry of
 * |B| |B|, which does not depend on the units of the unknowns. */
#ifndef RAP_AMG_SMOOTH_KERNELS_NODE_SCALES_H
#define RAP_AMG_SMOOTH_KERNELS_NODE_SCALES_H

#include "amg/nodes/kernels/block_row.h"

RAP_FN double size_of_block(block_row row, int64_t k)
{
    double largest = 0;
    for (int p = 0; p < row.size; p++) {
        double sum = 0;
        for (int q = 0; q < row.size; q++)
            sum += magnitude(scaled_entry(row, k, p, q) * scaled_entry(row, k, q, p));
        largest = fmax(largest, sum);
    }
    return sqrt(largest);
}

RAP_FN void scale_node(rap_local_csr a, rap_diagonal diagonal, void *scales, void *transposed,
                       int64_t node)
{
    const block_row row = invert_block_row(a, diagonal, scales, node);
    const int size = row.size;
    rap_value *mirrored = (rap_value *)transposed + node * size * size;
    double sum = 0;
    for (int64_t k = 0; k < row.count; k++)
        sum += size_of_block(row, k);
    for (int k = 0; k < size * size; k++) {
        row.inverse[k] = (rap_real)(1 / fmax(1.0, sum)) * row.inverse[k];
        mirrored[k % size * size + k / size] = row.inverse[k];
    }
}

static void find_node_scales(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal, void *scales,
                             void *transposed)
{
    RAP_FOR_EACH(queue, node, unskipped_rows(a) / a.nodes.rows,
                 scale_node(a, diagonal, scales, transposed, node));
}

#endif
