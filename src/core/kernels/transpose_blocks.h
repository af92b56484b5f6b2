/* The values of a transpose that moves whole blocks. Each block has two sources: the offset of its
 * first entry in the original, and the length of its rows there. */
#ifndef RAP_CORE_KERNELS_TRANSPOSE_BLOCKS_H
#define RAP_CORE_KERNELS_TRANSPOSE_BLOCKS_H

#include "backend/kernel.h"

RAP_FN void locate_block(rap_local_csr original, int64_t node, int64_t block, rap_offset *source)
{
    const csr a = typed(original);
    const rap_node_shape shape = original.nodes;
    const int64_t begin = a.offsets[node * shape.rows];
    source[0] = (rap_offset)(begin + block * shape.cols - begin / shape.rows);
    source[1] = row_length(a, node * shape.rows);
}

static void locate_blocks(rap_queue *queue, rap_local_csr a, rap_local_csr pattern,
                          const void *blocks, void *sources)
{
    RAP_FOR_EACH(queue, k, pattern.nnz,
                 locate_block(a, typed(pattern).columns[k], ((const rap_offset *)blocks)[k],
                              (rap_offset *)sources + 2 * k));
}

RAP_FN void gather_row(const rap_value *from, const rap_offset *sources, rap_node_shape shape,
                       bool conjugated, csr t, int64_t i, int lane)
{
    const int64_t column = i % shape.rows;
    const int64_t blocks = row_length(t, i) / shape.cols;
    sources += 2 * (int64_t)(t.offsets[i - column] / (shape.rows * shape.cols));
    for (int64_t k = lane; k < blocks; k += SHORT_ROW_LANES) {
        for (int64_t n = 0; n < shape.cols; n++) {
            const rap_value value = from[sources[2 * k] + n * sources[2 * k + 1] + column];
            t.values[t.offsets[i] + k * shape.cols + n] = conjugated ? conjugate(value) : value;
        }
    }
}

static void gather_blocks(rap_queue *queue, const void *from, const void *sources, bool conjugated,
                          rap_local_csr t)
{
    RAP_FOR_EACH_IN_ROW(queue, t.rows, i, lane,
                        gather_row((const rap_value *)from, (const rap_offset *)sources, t.nodes,
                                   conjugated, typed(t), i, lane));
}

#endif
