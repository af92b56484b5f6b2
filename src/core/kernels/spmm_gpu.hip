/* SpMM on the GPU. A thread sums a few columns of one row in registers. For a row-major B the
 * threads of a row sit side by side across the columns; for a column-major B neighbours take
 * neighbouring rows. Either way a lane group reads B in runs. */
#ifndef RAP_CORE_KERNELS_SPMM_GPU_HIP
#define RAP_CORE_KERNELS_SPMM_GPU_HIP

#include "backend/kernel.h"
#include "core/kernels.h"
#include "core/kernels/blend.h"

/* Neighbours that take neighbouring rows read A in scattered sectors, once for each pass over the
 * columns. From about 10 entries a row, that costs more than the registers of fewer, wider passes.
 */
constexpr int FEW_COLUMNS = 4;
constexpr int MANY_COLUMNS = 16;
constexpr int LONG_ROW = 10;

struct spmm_operands {
    csr a;
    rap_strided b, c;
    rap_scalar alpha, beta;
    bool conjugate_b;
};

template <int COLUMNS_PER_THREAD>
RAP_FN void multiply_columns(const spmm_operands &op, int64_t i, int64_t first, int lanes)
{
    const rap_value *__restrict__ b = static_cast<const rap_value *>(op.b.values);
    rap_value *c = static_cast<rap_value *>(op.c.values);
    rap_value sums[COLUMNS_PER_THREAD] = {};
    int64_t column_at[COLUMNS_PER_THREAD];
#pragma unroll
    for (int u = 0; u < COLUMNS_PER_THREAD; u++)
        column_at[u] = min64(first + u * lanes, op.c.cols - 1) * op.b.col_stride;
    const rap_offset end = op.a.offsets[i + 1];
#pragma unroll 2
    for (rap_offset k = op.a.offsets[i]; k < end; k++) {
        const rap_value *row = b + op.a.columns[k] * op.b.row_stride;
        const rap_value value = op.a.values[k];
#pragma unroll
        for (int u = 0; u < COLUMNS_PER_THREAD; u++)
            sums[u] += value * conjugate_if(op.conjugate_b, row[column_at[u]]);
    }
#pragma unroll
    for (int u = 0; u < COLUMNS_PER_THREAD; u++) {
        const int64_t j = first + u * lanes;
        const int64_t at = i * op.c.row_stride + j * op.c.col_stride;
        if (j < op.c.cols)
            c[at] = blend(load_scalar(op.alpha), sums[u], load_scalar(op.beta), c, at);
    }
}

template <int COLUMNS_PER_THREAD>
RAP_FN void multiply_row(const spmm_operands &op, int lane_bits, int64_t thread)
{
    const int lanes = 1 << lane_bits;
    for (int64_t j = thread & (lanes - 1); j < op.c.cols; j += int64_t(COLUMNS_PER_THREAD) * lanes)
        multiply_columns<COLUMNS_PER_THREAD>(op, thread >> lane_bits, j, lanes);
}

static void spmm(rap_queue *queue, rap_local_csr a, rap_scalar alpha, rap_strided b,
                 bool conjugate_b, rap_scalar beta, rap_strided c)
{
    const spmm_operands op = {typed(a), b, c, alpha, beta, conjugate_b};
    int lane_bits = 0;
    while (b.col_stride == 1 && lane_bits < 5 && (FEW_COLUMNS << lane_bits) < c.cols)
        lane_bits++;
    if (b.col_stride != 1 && c.cols > MANY_COLUMNS / 2 && a.nnz > LONG_ROW * a.rows)
        RAP_FOR_EACH(queue, i, a.rows, multiply_row<MANY_COLUMNS>(op, 0, i));
    else
        RAP_FOR_EACH(queue, thread, a.rows << lane_bits,
                     multiply_row<FEW_COLUMNS>(op, lane_bits, thread));
}

#endif
