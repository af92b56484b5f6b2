/* The numeric stage of a product of blocks, on the GPU. A thread block computes one node's rows of
 * C, in shared memory if they fit. It takes the node's blocks of A one after the other, which keeps
 * the order of the sums. For each, the threads divide the columns of its row of B among them. */
#ifndef RAP_SPGEMM_KERNELS_GPU_BLOCKS_HIP
#define RAP_SPGEMM_KERNELS_GPU_BLOCKS_HIP

#include "spgemm/kernels/block_job.h"

/* With more sums in shared memory, too few thread blocks would fit a multiprocessor. */
constexpr int64_t MOST_SHARED_SUMS = 32 * 1024 / sizeof(rap_value);

namespace
{
/* A row of B's node pattern. */
struct block_row {
    rap_offset begin, count;
};

/* A thread's first block in such a row and its first column in that block, with their strides. */
struct thread_share {
    int block, block_stride, col, col_stride;
};

/* Where a thread block is in its node's rows. */
struct node_cursor {
    int64_t node;
    node_values a, sums;
    const uint16_t *slots;
};
} // namespace

/* A thread that is left over starts past the last column, and so does nothing. */
RAP_FN thread_share share_of_thread(int cols)
{
    const int width = cols < int(blockDim.x) ? cols : int(blockDim.x);
    const int across = int(blockDim.x) / width;
    const int block = int(threadIdx.x) / width;
    return {block, across, block < across ? int(threadIdx.x) % width : cols, width};
}

/* ROWS and INNER are 0 where they are known only at run time, from `sizes`. */
template <int ROWS, int INNER>
RAP_FN void add_column_product(rap_block_sizes sizes, node_values a, node_values b, node_values c)
{
    rap_value column[INNER ? INNER : 1];
#pragma unroll
    for (int k = 0; k < INNER; k++)
        column[k] = b.first[k * b.pitch];
    for (int row = 0; row < (ROWS ? ROWS : sizes.rows); row++) {
        rap_value sum = c.first[row * c.pitch];
        for (int k = 0; k < (INNER ? INNER : sizes.inner); k++)
            sum += a.first[row * a.pitch + k] * (INNER ? column[k] : b.first[k * b.pitch]);
        c.first[row * c.pitch] = sum;
    }
}

template <int ROWS, int INNER>
RAP_FN void add_block_row(const block_job &job, rap_block_sizes sizes, thread_share mine,
                          const node_cursor &at, block_row row)
{
    rap_value *b = job.b.values + int64_t(row.begin) * sizes.inner * sizes.cols;
    const int64_t pitch = int64_t(row.count) * sizes.cols;
    for (int64_t n = mine.block; n < row.count; n += mine.block_stride) {
        const int64_t slot = at.slots ? at.slots[n] : search_slot(job, at.node, row.begin + n);
        for (int col = mine.col; col < sizes.cols; col += mine.col_stride)
            add_column_product<ROWS, INNER>(
                sizes, at.a, {b + n * sizes.cols + col, pitch},
                {at.sums.first + slot * sizes.cols + col, at.sums.pitch});
    }
}

/* The rows of B are looked up a chunk at a time, so that each block of A waits for memory only
 * once. */
template <int ROWS, int INNER>
RAP_FN void sum_node(const block_job &job, rap_block_sizes sizes, block_row *chunk, node_cursor at)
{
    const thread_share mine = share_of_thread(sizes.cols);
    const int64_t end = job.a.offsets[at.node + 1];
    for (int64_t first = job.a.offsets[at.node]; first < end; first += blockDim.x) {
        const int count = int(min64(blockDim.x, end - first));
        if (int(threadIdx.x) < count) {
            const rap_index j = job.a.columns[first + threadIdx.x];
            chunk[threadIdx.x] = {job.b.offsets[j], row_length(job.b, j)};
        }
        __syncthreads();
        for (int n = 0; n < count; n++, at.a.first += sizes.inner) {
            const block_row row = chunk[n];
            add_block_row<ROWS, INNER>(job, sizes, mine, at, row);
            at.slots += at.slots ? row.count : 0;
            __syncthreads();
        }
    }
}

template <int ROWS, int INNER>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    multiply_blocks_kernel(block_job job, rap_block_sizes sizes, rap_scalar alpha, int64_t room)
{
    block_row *chunk = reinterpret_cast<block_row *>(vendor::shared_memory());
    rap_value *shared = reinterpret_cast<rap_value *>(chunk + blockDim.x);
    for (int64_t i = blockIdx.x; i < job.c.rows; i += gridDim.x) {
        const node_values c = values_of_node(job.c, sizes.rows, sizes.cols, i);
        const int64_t count = sizes.rows * c.pitch;
        const node_cursor at = {i,
                                values_of_node(job.a, sizes.rows, sizes.inner, i),
                                {count <= room ? shared : c.first, c.pitch},
                                job.slots ? job.slots + job.first_slots[i] : nullptr};
        for (int64_t k = threadIdx.x; k < count; k += blockDim.x)
            at.sums.first[k] = rap_value();
        sum_node<ROWS, INNER>(job, sizes, chunk, at);
        for (int64_t k = threadIdx.x; k < count; k += blockDim.x)
            c.first[k] = load_scalar(alpha) * at.sums.first[k];
    }
}

static void multiply_blocks(rap_queue *queue, const rap_block_plan *plan, rap_scalar alpha)
{
    const rap_block_sizes sizes = plan->sizes;
    const auto is = [=](int rows, int inner) { return sizes.rows == rows && sizes.inner == inner; };
    const int64_t mean_columns = plan->products * sizes.cols / max64(1, plan->patterns.a.nnz);
    const int threads =
        int(min64(BLOCK_THREADS, divide_up(max64(1, mean_columns), GROUP_LANES) * GROUP_LANES));
    const int64_t room = min64(MOST_SHARED_SUMS, plan->longest_row * sizes.rows * sizes.cols);
    launch(queue,
           is(3, 3)   ? multiply_blocks_kernel<3, 3>
           : is(6, 3) ? multiply_blocks_kernel<6, 3>
           : is(6, 6) ? multiply_blocks_kernel<6, 6>
                      : multiply_blocks_kernel<0, 0>,
           {plan->c.rows, threads,
            size_t(threads) * sizeof(block_row) + size_t(room) * sizeof(rap_value)},
           block_job_of(plan), sizes, alpha, room);
}

#endif
