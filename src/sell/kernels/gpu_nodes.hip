/* The fused SpMV for a matrix with nodes, on the GPU. A subgroup shares a node. Each lane takes
 * some of its columns, and uses that x for all of its rows. At the end, lane r finishes row r. */
#ifndef RAP_SELL_KERNELS_GPU_NODES_HIP
#define RAP_SELL_KERNELS_GPU_NODES_HIP

#include "sell/kernels/nodes.h"

/* The columns that a lane gets of a mean node, at most; measured on an H100. */
constexpr int COLUMNS_FOR_A_LANE = 12;

namespace
{
/* One lane's part of a node. An idle subgroup has a node without columns. */
struct node_share {
    const rap_index *blocks;
    int64_t first_value;
    int columns, lane, lanes;
};
} // namespace

/* Adds to the sums of ROWS rows from `first_row` on. COLS is 0 where it is known only at run
 * time. */
template <value_source SOURCE, int ROWS, int COLS>
RAP_FN void add_columns(const node_job &job, node_share mine, int first_row, rap_value *sums)
{
    constexpr int IN_FLIGHT = ROWS * WORDS > 3 ? 2 : 3;
    const int cols = COLS ? COLS : job.shape.cols;
    const int64_t start = mine.first_value + int64_t(first_row) * mine.columns;
    const rap_value *x = static_cast<const rap_value *>(job.spmv.x);
    for (int k = mine.lane; k < mine.columns; k += IN_FLIGHT * mine.lanes) {
        rap_index blocks[IN_FLIGHT];
        rap_value values[IN_FLIGHT][ROWS];
#pragma unroll
        for (int u = 0; u < IN_FLIGHT; u++) {
            const int at = k + u * mine.lanes;
            blocks[u] = at < mine.columns ? mine.blocks[at / cols] : -1;
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                values[u][row] = at < mine.columns
                                     ? value_from(SOURCE, job.pattern.values, job.high_words,
                                                  start + (row * mine.columns + at))
                                     : rap_value();
        }
#pragma unroll
        for (int u = 0; u < IN_FLIGHT; u++) {
            const int col = (k + u * mine.lanes) % cols;
            const rap_value factor = blocks[u] < 0 ? rap_value() : x[blocks[u] * cols + col];
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                sums[row] += values[u][row] * factor;
        }
    }
}

/* The sum of the row that has the lane's number. ROWS divides the node's rows. */
template <value_source SOURCE, int ROWS, int COLS>
RAP_FN rap_value sum_of_own_row(const node_job &job, node_share mine)
{
    rap_value own = rap_value();
    for (int first = 0; first < (COLS ? ROWS : job.shape.rows); first += ROWS) {
        rap_value sums[ROWS] = {};
        add_columns<SOURCE, ROWS, COLS>(job, mine, first, sums);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const rap_value sum = group_sum(sums[row], mine.lanes);
            own = mine.lane == first + row ? sum : own;
        }
    }
    return own;
}

RAP_FN rap_value scale_by_lanes(rap_fused_spmv spmv, int rows, int lane, rap_value residual,
                                int64_t i)
{
    const rap_value *scales = static_cast<const rap_value *>(spmv.scales) + i * rows;
    rap_value sum = rap_value();
    for (int k = 0; k < rows; k++)
        sum += scales[k] * group_shuffle(residual, lane_in_group() - lane + k);
    return sum;
}

/* Without a bound, ptxas spills a few registers on most architectures to fit another thread
 * block. */
constexpr resident_blocks BLOCKS_OF_NODE_SPMV =
    RAP_COMPLEX ? resident_blocks{3, 0, 3, 3} : resident_blocks{4, 0, 4, 4};

template <value_source SOURCE, int ROWS, int COLS>
static __global__ void
__launch_bounds__(BLOCK_THREADS, vendor::occupancy_bound(BLOCK_THREADS, BLOCKS_OF_NODE_SPMV))
    node_spmv_kernel(node_job job, int64_t begin, int64_t end, int lane_bits)
{
    const int rows = COLS ? ROWS : job.shape.rows;
    const int cols = COLS ? COLS : job.shape.cols;
    const int64_t wanted = begin + (thread_in_grid() >> lane_bits);
    const int64_t node = min64(wanted, end - 1);
    const int lane = lane_in_group() & ((1 << lane_bits) - 1);
    const int64_t i = node * rows + (lane < rows ? lane : 0);
    const rap_offset first = job.pattern.offsets[node];
    const node_share mine = {job.pattern.columns + first, int64_t(first) * rows * cols,
                             wanted < end ? int(row_length(job.pattern, node)) * cols : 0, lane,
                             1 << lane_bits};
    const bool has_row = wanted < end && lane < rows;
    const row_operands row = has_row ? node_operands(job.spmv, i) : row_operands{};
    const rap_value residual = row.b - sum_of_own_row<SOURCE, ROWS, COLS>(job, mine);
    const rap_value scaled = job.spmv.scale_block_size
                                 ? scale_by_lanes(job.spmv, rows, lane, residual, i)
                                 : row.scale * residual;
    if (has_row)
        static_cast<rap_value *>(job.spmv.result)[i] = rap_real(job.spmv.alpha) * scaled + row.rest;
}

typedef void node_kernel(node_job, int64_t, int64_t, int);

/* Every kernel adds a row's terms in the same order. */
template <value_source SOURCE> static node_kernel *node_kernel_for(rap_node_shape shape)
{
    if constexpr (!RAP_COMPLEX && SOURCE != BY_ROUNDING) {
        if (shape.rows == 3 && (shape.cols == 3 || shape.cols == 6))
            return shape.cols == 3 ? node_spmv_kernel<SOURCE, 3, 3>
                                   : node_spmv_kernel<SOURCE, 3, 6>;
        if (shape.rows == 6 && (shape.cols == 3 || shape.cols == 6))
            return shape.cols == 3 ? node_spmv_kernel<SOURCE, 6, 3>
                                   : node_spmv_kernel<SOURCE, 6, 6>;
    }
    return shape.rows % 2 == 0 ? node_spmv_kernel<SOURCE, 2, 0> : node_spmv_kernel<SOURCE, 1, 0>;
}

static node_kernel *node_kernel_for(value_source source, rap_node_shape shape)
{
    if constexpr (TYPE_HAS_LOW_WORDS != 0)
        if (source != FROM_VALUES)
            return source == FROM_HIGH_WORDS ? node_kernel_for<FROM_HIGH_WORDS>(shape)
                                             : node_kernel_for<BY_ROUNDING>(shape);
    return node_kernel_for<FROM_VALUES>(shape);
}

static void node_spmv(rap_queue *queue, rap_local_csr a, rap_node_copy copy, rap_fused_spmv spmv)
{
    int lane_bits = lane_bits_for(a.nnz, a.rows, COLUMNS_FOR_A_LANE, GROUP_BITS);
    while ((1 << lane_bits) < a.nodes.rows)
        lane_bits++;
    const int64_t at_once = MAX_BLOCKS * BLOCK_THREADS >> lane_bits;
    const int64_t end = (a.rows - a.skipped_after) / a.nodes.rows;
    for (int64_t begin = a.skipped_before / a.nodes.rows; begin < end; begin += at_once)
        launch(queue, node_kernel_for(source_for(copy, spmv), a.nodes),
               {divide_up((end - begin) << lane_bits, BLOCK_THREADS), BLOCK_THREADS, 0},
               node_job_of(a, copy, spmv), begin, end, lane_bits);
}

#endif
