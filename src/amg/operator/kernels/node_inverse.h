/* The inverses of the diagonal blocks. Rows that the l1 diagonal leaves alone get zeros. A block
 * that is not definite gets the inverse of its l1 diagonal instead. The column of a fixed row is
 * left out, so that it does not make the block nonsymmetric. */
#ifndef RAP_AMG_OPERATOR_KERNELS_NODE_INVERSE_H
#define RAP_AMG_OPERATOR_KERNELS_NODE_INVERSE_H

#include "amg/operator/kernels.h"
#include "amg/operator/kernels/elimination.h"

/* A block's diagonal is first raised by this fraction. Its inverse then cannot magnify the rounding
 * of mixed precision, nor fail on a singular part of the problem. */
#define BLOCK_SHIFT 0x1p-12

/* A smaller block is inverted in the thread's own memory. A GPU would read each store to the result
 * back from its far cache. */
enum { MOST_PRIVATE_ROWS = 6 };

typedef struct diagonal_block {
    const rap_value *entries; /* row-major, `pitch` apart */
    int64_t pitch;
    const rap_value *l1_inverse;
    const rap_value *balance; /* 0 in a fixed row; may be NULL */
    rap_value *inverse;       /* row-major */
    int size;
} diagonal_block;

RAP_FN void load_block(diagonal_block block)
{
    for (int i = 0; i < block.size; i++) {
        for (int j = 0; j < block.size; j++) {
            const bool is_fixed = i != j && block.balance && is_zero(block.balance[j]);
            const bool counts =
                !is_fixed && !is_zero(block.l1_inverse[i]) && !is_zero(block.l1_inverse[j]);
            const rap_real factor = (rap_real)(i == j ? 1 + BLOCK_SHIFT : 1);
            block.inverse[i * block.size + j] =
                counts ? factor * block.entries[i * block.pitch + j] : from_real(0);
        }
    }
}

/* Returns whether each pivot has kept its diagonal entry's sign, and some of its size. */
RAP_FN bool invert_definite(diagonal_block block)
{
    for (int p = 0; p < block.size; p++) {
        if (is_zero(block.l1_inverse[p]))
            continue;
        const double entry = real_of(block.entries[p * block.pitch + p]);
        if (entry == 0 || !(real_of(block.inverse[p * block.size + p]) / entry > BLOCK_SHIFT / 2))
            return false;
        eliminate(block.inverse, block.size, p);
    }
    return true;
}

RAP_FN void invert_node(rap_local_csr local, rap_diagonal diagonal, int64_t node)
{
    const csr a = typed(local);
    const int size = local.nodes.rows;
    const int64_t first = local.skipped_before + node * size;
    const rap_offset position = ((const rap_offset *)diagonal.positions)[first];
    const rap_value *l1_inverse = (const rap_value *)diagonal.inverse + first;
    rap_value *inverse = (rap_value *)diagonal.node_inverses + node * size * size;
    const rap_value *balance =
        diagonal.balance ? (const rap_value *)diagonal.balance + first : NULL;
    rap_value own[MOST_PRIVATE_ROWS * MOST_PRIVATE_ROWS];
    const diagonal_block block = {a.values + max64(position, 0),
                                  row_length(a, first),
                                  l1_inverse,
                                  balance,
                                  size <= MOST_PRIVATE_ROWS ? own : inverse,
                                  size};
    load_block(block);
    const bool is_definite = invert_definite(block);
    for (int k = 0; k < size * size; k++)
        inverse[k] = is_definite            ? block.inverse[k]
                     : k / size == k % size ? l1_inverse[k / size]
                                            : from_real(0);
}

static void invert_nodes(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal)
{
    RAP_FOR_EACH(queue, node, unskipped_rows(a) / a.nodes.rows, invert_node(a, diagonal, node));
}

static rap_scalar count_signs(rap_queue *queue, int64_t n, const void *values)
{
    int64_t positive;
    int64_t negative;
    RAP_SUM(queue, int64_t, positive, i, n, real_of(((const rap_value *)values)[i]) > 0);
    RAP_SUM(queue, int64_t, negative, i, n, real_of(((const rap_value *)values)[i]) < 0);
    const rap_scalar counts = {(double)positive, (double)negative, NULL};
    return counts;
}

#endif
