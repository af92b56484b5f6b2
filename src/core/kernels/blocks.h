/* Moves the values of a matrix with nodes from and to other forms. */
#ifndef RAP_CORE_KERNELS_BLOCKS_H
#define RAP_CORE_KERNELS_BLOCKS_H

#include "backend/kernel.h"
#include "core/kernels.h"

/* Duplicates go to one place, so one lane must add them in turn. */
RAP_FN void scatter_row(csr a, int lanes, const rap_offset *places, rap_value *to, int64_t i,
                        int lane)
{
    for (int64_t k = (int64_t)a.offsets[i] + lane; lane < lanes && k < a.offsets[i + 1]; k += lanes)
        to[places[k]] += a.values[k];
}

static void scatter(rap_queue *queue, rap_local_csr a, const void *places, void *to)
{
    const int lanes = a.may_repeat ? 1 : SHORT_ROW_LANES;
    RAP_FOR_EACH_IN_ROW(
        queue, a.rows, i, lane,
        scatter_row(typed(a), lanes, (const rap_offset *)places, (rap_value *)to, i, lane));
}

RAP_FN void exchange_row(rap_packed_blocks blocks, bool to_blocks, csr a, int64_t i, int lane)
{
    const rap_node_shape shape = blocks.shape;
    const int64_t row = i % shape.rows;
    const int64_t col_stride = blocks.is_row_major ? 1 : shape.rows;
    rap_value *packed = (rap_value *)blocks.values + a.offsets[i - row] +
                        (blocks.is_row_major ? row * shape.cols : row);
    for (int64_t k = (int64_t)lane * shape.cols; k < row_length(a, i);
         k += (int64_t)SHORT_ROW_LANES * shape.cols) {
        for (int64_t col = 0; col < shape.cols; col++) {
            rap_value *in_block = packed + k * shape.rows + col * col_stride;
            rap_value *in_row = a.values + a.offsets[i] + k + col;
            *(to_blocks ? in_block : in_row) = *(to_blocks ? in_row : in_block);
        }
    }
}

static void exchange_blocks(rap_queue *queue, rap_packed_blocks blocks, bool to_blocks,
                            rap_local_csr a)
{
    RAP_FOR_EACH_IN_ROW(queue, a.rows, i, lane, exchange_row(blocks, to_blocks, typed(a), i, lane));
}

#endif
