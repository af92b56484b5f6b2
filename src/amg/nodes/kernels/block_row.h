/* A node's rows as blocks, times the inverse of the diagonal one. The products do not change when
 * the node's equations are scaled or mixed. */
#ifndef RAP_AMG_NODES_KERNELS_BLOCK_ROW_H
#define RAP_AMG_NODES_KERNELS_BLOCK_ROW_H

#include "amg/operator/kernels.h"
#include "amg/operator/kernels/elimination.h"

typedef struct block_row {
    const rap_value *entries; /* row-major, `size * count` wide */
    int64_t count;            /* of blocks */
    rap_value *inverse;       /* row-major */
    int size;
} block_row;

/* `a` is a square form with nodes. Writes the own node's place in `inverses`, with zeros for rows
 * that are left alone. A singular block gets the inverse of its l1 diagonal. */
RAP_FN block_row invert_block_row(rap_local_csr a, rap_diagonal diagonal, void *inverses,
                                  int64_t node)
{
    const int size = a.nodes.rows;
    const int64_t first = a.skipped_before + node * size;
    const int64_t pitch = row_length(typed(a), first);
    const rap_offset position = ((const rap_offset *)diagonal.positions)[first];
    const rap_value *l1_inverse = (const rap_value *)diagonal.inverse + first;
    const block_row row = {typed(a).values + typed(a).offsets[first], pitch / size,
                           (rap_value *)inverses + node * size * size, size};
    for (int p = 0; p < size; p++)
        for (int q = 0; q < size; q++)
            row.inverse[p * size + q] = is_zero(l1_inverse[p]) || is_zero(l1_inverse[q])
                                            ? from_real(p == q)
                                            : typed(a).values[position + p * pitch + q];
    const bool is_regular = invert_block(row.inverse, size);
    for (int p = 0; p < size; p++)
        for (int q = 0; q < size; q++)
            if (!is_regular || is_zero(l1_inverse[p]))
                row.inverse[p * size + q] = p == q ? l1_inverse[p] : from_real(0);
    return row;
}

/* Entry (p, q) of the inverse times block k. */
RAP_FN rap_wide scaled_entry(block_row row, int64_t k, int p, int q)
{
    rap_wide sum = make_wide(0, 0);
    for (int n = 0; n < row.size; n++)
        sum = sum + widen(row.inverse[p * row.size + n]) *
                        widen(row.entries[(n * row.count + k) * row.size + q]);
    return sum;
}

#endif
