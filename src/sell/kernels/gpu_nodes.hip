/* The fused SpMV for a matrix with nodes, on the GPU. A subgroup shares a node. Each lane takes
 * some of its columns, and uses that x for all of its rows. At the end, lane r finishes row r. */
#ifndef RAP_SELL_KERNELS_GPU_NODES_HIP
#define RAP_SELL_KERNELS_GPU_NODES_HIP

#include "sell/kernels/nodes.h"

/* The columns that a lane gets of a mean node, at most; measured on an H100. */
constexpr int COLUMNS_FOR_A_LANE = 6;

/* A lane loads so many columns in one turn, before it uses the first. */
constexpr int COLUMNS_IN_TURN = RAP_COMPLEX ? 2 : 3;

namespace
{
/* What a kernel knows when it is compiled. A general one has 0 for COLS, and takes a node's rows
 * ROWS at a time. */
template <value_source SOURCE_, int ROWS_, int COLS_> struct node_variant {
    static constexpr value_source SOURCE = SOURCE_;
    static constexpr int ROWS = ROWS_, COLS = COLS_;
};

/* One lane's part of a node. An idle subgroup has a node without columns. */
struct node_share {
    const rap_index *blocks;
    int64_t first_value;
    unsigned cols, lane, lanes;
    int columns;
};
} // namespace

/* The index in x of the node's column `at`. */
RAP_FN rap_index column_at(node_share mine, unsigned at)
{
    return int(at) < mine.columns
               ? mine.blocks[at / mine.cols] * rap_index(mine.cols) + rap_index(at % mine.cols)
               : -1;
}

/* The index is in two parts, so that the loads of one row share their address arithmetic. */
template <value_source SOURCE>
RAP_FN rap_value value_at(const node_job &job, int64_t first, unsigned offset)
{
    return SOURCE == FROM_HIGH_WORDS
               ? value_from(SOURCE, nullptr, job.high_words + first * WORDS, offset)
               : value_from(SOURCE, job.pattern.values + first, nullptr, offset);
}

/* Adds to the sums of ROWS rows from `first_row` on. The indices are loaded a turn ahead, since the
 * loads of x must wait for them. */
template <typename V>
RAP_FN void add_columns(const node_job &job, node_share mine, int first_row, rap_value *sums)
{
    const rap_value *x = static_cast<const rap_value *>(job.spmv.x);
    const int64_t start = mine.first_value + int64_t(first_row) * mine.columns;
    rap_index columns[COLUMNS_IN_TURN];
#pragma unroll
    for (unsigned u = 0; u < COLUMNS_IN_TURN; u++)
        columns[u] = column_at(mine, mine.lane + u * mine.lanes);
#pragma unroll 1
    for (unsigned k = mine.lane; int(k) < mine.columns; k += COLUMNS_IN_TURN * mine.lanes) {
        rap_value values[COLUMNS_IN_TURN][V::ROWS];
        rap_value factors[COLUMNS_IN_TURN];
#pragma unroll
        for (int row = 0; row < V::ROWS; row++)
#pragma unroll
            for (unsigned u = 0; u < COLUMNS_IN_TURN; u++)
                values[u][row] =
                    int(k + u * mine.lanes) < mine.columns
                        ? value_at<V::SOURCE>(job, start + (row * mine.columns + int(k)),
                                              u * mine.lanes)
                        : rap_value();
#pragma unroll
        for (unsigned u = 0; u < COLUMNS_IN_TURN; u++) {
            factors[u] = columns[u] < 0 ? rap_value() : x[columns[u]];
            columns[u] = column_at(mine, k + (COLUMNS_IN_TURN + u) * mine.lanes);
        }
#pragma unroll
        for (int u = 0; u < COLUMNS_IN_TURN; u++)
#pragma unroll
            for (int row = 0; row < V::ROWS; row++)
                sums[row] += values[u][row] * factors[u];
    }
}

/* The sum of the row that has the lane's number. */
template <typename V>
RAP_FN rap_value sum_of_own_row(const node_job &job, node_share mine, int rows)
{
    rap_value own = rap_value();
    for (int first = 0; first < rows; first += V::ROWS) {
        rap_value sums[V::ROWS] = {};
        add_columns<V>(job, mine, first, sums);
#pragma unroll
        for (int row = 0; row < V::ROWS; row++) {
            const rap_value sum = group_sum(sums[row], int(mine.lanes));
            own = int(mine.lane) == first + row ? sum : own;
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

constexpr int MOST_PREFETCHED = 4096;

/* Takes the whole 16-byte units of a run. */
template <typename Item> RAP_FN void prefetch_items(const Item *first, int64_t count)
{
    const size_t skipped = -reinterpret_cast<uintptr_t>(first) % 16;
    const size_t bytes = size_t(min64(count, MOST_PREFETCHED)) * sizeof(Item);
    if (bytes >= skipped + 16)
        vendor::prefetch(reinterpret_cast<const char *>(first) + skipped,
                         uint32_t((bytes - skipped) / 16 * 16));
}

/* A subgroup reads a small node in short pieces, and would wait for memory in each turn. Large
 * nodes are read faster without this, since they would overflow the cache. */
template <value_source SOURCE>
RAP_FN void prefetch_node(const node_job &job, node_share mine, int rows)
{
    if (SOURCE == FROM_HIGH_WORDS)
        prefetch_items(job.high_words + mine.first_value * WORDS,
                       int64_t(rows) * mine.columns * WORDS);
    else
        prefetch_items(job.pattern.values + mine.first_value, int64_t(rows) * mine.columns);
}

/* Without a bound, ptxas spills a few registers on most architectures to fit another thread
 * block. */
constexpr resident_blocks BLOCKS_OF_NODE_SPMV =
    RAP_COMPLEX ? resident_blocks{10, 0, 10, 10} : resident_blocks{12, 0, 8, 8};

/* Thread blocks are small, since one keeps its place until its longest node is done. */
template <typename V>
static __global__ void __launch_bounds__(FEW_THREADS,
                                         vendor::occupancy_bound(FEW_THREADS, BLOCKS_OF_NODE_SPMV))
    node_spmv_kernel(node_job job, int64_t begin, int64_t end, int lane_bits, bool is_backward)
{
    vendor::await_earlier_kernel();
    const int rows = V::COLS ? V::ROWS : job.shape.rows;
    const int cols = V::COLS ? V::COLS : job.shape.cols;
    const int lanes = 1 << lane_bits;
    const int64_t block = is_backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    const int64_t wanted = begin + ((block * FEW_THREADS + threadIdx.x) >> lane_bits);
    const int64_t node = min64(wanted, end - 1);
    const int lane = lane_in_group() & (lanes - 1);
    const int64_t i = node * rows + (lane < rows ? lane : 0);
    const rap_offset first = job.pattern.offsets[node];
    const node_share mine = {job.pattern.columns + first,
                             int64_t(first) * rows * cols,
                             unsigned(cols),
                             unsigned(lane),
                             unsigned(lanes),
                             wanted < end ? int(row_length(job.pattern, node)) * cols : 0};
    if (lane == 0 && lanes < GROUP_LANES)
        prefetch_node<V::SOURCE>(job, mine, rows);
    const bool has_row = wanted < end && lane < rows;
    const row_operands row = has_row ? node_operands(job.spmv, i) : row_operands{};
    const rap_value residual = row.b - sum_of_own_row<V>(job, mine, rows);
    const rap_value scaled = job.spmv.scale_block_size
                                 ? scale_by_lanes(job.spmv, rows, lane, residual, i)
                                 : row.scale * residual;
    if (has_row)
        static_cast<rap_value *>(job.spmv.result)[i] = rap_real(job.spmv.alpha) * scaled + row.rest;
}

typedef void node_kernel(node_job, int64_t, int64_t, int, bool);

/* Every kernel adds a row's terms in the same order. */
template <value_source SOURCE> static node_kernel *node_kernel_for(rap_node_shape shape)
{
    if constexpr (!RAP_COMPLEX && SOURCE != BY_ROUNDING) {
        if (shape.rows == 3 && (shape.cols == 3 || shape.cols == 6))
            return shape.cols == 3 ? node_spmv_kernel<node_variant<SOURCE, 3, 3>>
                                   : node_spmv_kernel<node_variant<SOURCE, 3, 6>>;
        if (shape.rows == 6 && (shape.cols == 3 || shape.cols == 6))
            return shape.cols == 3 ? node_spmv_kernel<node_variant<SOURCE, 6, 3>>
                                   : node_spmv_kernel<node_variant<SOURCE, 6, 6>>;
    }
    return shape.rows % 2 == 0 ? node_spmv_kernel<node_variant<SOURCE, 2, 0>>
                               : node_spmv_kernel<node_variant<SOURCE, 1, 0>>;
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
    const int64_t at_once = MAX_BLOCKS * FEW_THREADS >> lane_bits;
    const int64_t end = (a.rows - a.skipped_after) / a.nodes.rows;
    const bool is_backward = !queue->ran_backward;
    for (int64_t begin = a.skipped_before / a.nodes.rows; begin < end; begin += at_once)
        launch(queue, node_kernel_for(source_for(copy, spmv), a.nodes),
               eager({divide_up((end - begin) << lane_bits, FEW_THREADS), FEW_THREADS, 0}),
               node_job_of(a, copy, spmv), begin, end, lane_bits, is_backward);
    queue->ran_backward = is_backward;
}

#endif
