/* The numeric stage of a product of blocks, on the GPU. A thread block computes one node's rows of
 * C, in shared memory if they fit. It takes the node's blocks of A one after the other, which keeps
 * the order of the sums. For each, the threads divide the columns of its row of B among them. */
#ifndef RAP_SPGEMM_KERNELS_GPU_BLOCKS_HIP
#define RAP_SPGEMM_KERNELS_GPU_BLOCKS_HIP

#include "spgemm/kernels/block_job.h"

/* With more sums in shared memory, too few thread blocks would fit a multiprocessor. */
constexpr int64_t MOST_SHARED_SUMS = 32 * 1024 / sizeof(rap_value);

/* A node's blocks of A are staged in shared memory so many at a time. */
constexpr int CHUNK_BLOCKS = 32;

namespace
{
/* The sizes of a tuned kernel. The general one has zeros, and reads the sizes at run time. */
template <int ROWS_, int INNER_, int COLS_> struct tuned {
    static constexpr int ROWS = ROWS_, INNER = INNER_, COLS = COLS_;
    /* Turns whose loads are made together. On an H100, 1, 2 and 6 take up to 20% longer. */
    static constexpr int AHEAD = ROWS ? 4 : 1;
};

/* A row of B's node pattern. */
struct block_row {
    rap_offset begin, count;
};

/* A chunk of one node's blocks of A. */
struct chunk {
    int64_t node;
    int count;
    const block_row *rows; /* of B, for each block */
    node_values a, sums;
};

/* In one turn each thread takes a column of B, from `first_column` on in the row for this block. */
struct turn {
    int block;
    rap_offset first_column;
    const uint16_t *slots; /* of that row */
};

/* What a thread loads for its turn. */
template <typename Sizes> struct loaded_column {
    rap_value values[Sizes::INNER ? Sizes::INNER : 1];
    node_values b; /* the general kernel reads them from here */
    int block, col;
    rap_offset slot; /* -1 for an idle thread */
};
} // namespace

RAP_FN void advance(const chunk &in, int cols, turn &at)
{
    const rap_offset count = in.rows[at.block].count;
    if (count * cols - at.first_column > rap_offset(blockDim.x))
        at.first_column += rap_offset(blockDim.x);
    else
        at = {at.block + 1, 0, at.slots ? at.slots + count : nullptr};
}

template <typename Sizes>
RAP_FN loaded_column<Sizes> load_column(const block_job &job, rap_block_sizes sizes,
                                        const chunk &in, turn &at)
{
    loaded_column<Sizes> mine = {{}, {}, at.block, 0, -1};
    if (at.block == in.count)
        return mine;
    const block_row row = in.rows[at.block];
    if (rap_offset(threadIdx.x) < row.count * sizes.cols - at.first_column) {
        const rap_offset column = at.first_column + rap_offset(threadIdx.x);
        const rap_offset n = column / sizes.cols;
        mine.b = {job.b.values + (row.begin * sizes.inner * sizes.cols + column),
                  row.count * sizes.cols};
#pragma unroll
        for (int k = 0; k < Sizes::INNER; k++)
            mine.values[k] = mine.b.first[k * mine.b.pitch];
        mine.slot = at.slots ? at.slots[n] : rap_offset(search_slot(job, in.node, row.begin + n));
        mine.col = int(column - n * sizes.cols);
    }
    advance(in, sizes.cols, at);
    return mine;
}

template <typename Sizes>
RAP_FN rap_value add_row_product(rap_block_sizes sizes, const rap_value *a,
                                 const loaded_column<Sizes> &mine, rap_value sum)
{
    for (int k = 0; k < sizes.inner; k++)
        sum += a[k] * (Sizes::INNER ? mine.values[k] : mine.b.first[k * mine.b.pitch]);
    return sum;
}

/* A tuned kernel stores no sum before it has them all, so that its loads need not wait. */
template <typename Sizes>
RAP_FN void add_column(rap_block_sizes sizes, const chunk &in, const loaded_column<Sizes> &mine)
{
    constexpr int AT_ONCE = Sizes::ROWS ? Sizes::ROWS : 1;
    const rap_value *a = in.a.first + mine.block * sizes.inner;
    rap_value *c = in.sums.first + (mine.slot * sizes.cols + mine.col);
    for (int first = 0; first < sizes.rows; first += AT_ONCE) {
        rap_value sums[AT_ONCE];
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++)
            sums[n] = add_row_product(sizes, a + (first + n) * in.a.pitch, mine,
                                      c[(first + n) * in.sums.pitch]);
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++)
            c[(first + n) * in.sums.pitch] = sums[n];
    }
}

/* Returns the slots of the next chunk. */
template <typename Sizes>
RAP_FN const uint16_t *add_chunk(const block_job &job, rap_block_sizes sizes, const chunk &in,
                                 const uint16_t *slots)
{
    for (turn at = {0, 0, slots};;) {
        loaded_column<Sizes> loaded[Sizes::AHEAD];
#pragma unroll
        for (int n = 0; n < Sizes::AHEAD; n++)
            loaded[n] = load_column<Sizes>(job, sizes, in, at);
#pragma unroll
        for (int n = 0; n < Sizes::AHEAD; n++) {
            if (loaded[n].slot >= 0)
                add_column(sizes, in, loaded[n]);
            __syncthreads();
        }
        if (at.block == in.count)
            return at.slots;
    }
}

namespace
{
template <typename Sizes> struct alignas(16) chunk_memory {
    block_row rows[CHUNK_BLOCKS];
    rap_value a[Sizes::ROWS ? Sizes::ROWS * CHUNK_BLOCKS * Sizes::INNER : 1];
};
} // namespace

/* The general kernel leaves A where it is. */
template <typename Sizes>
RAP_FN node_values stage_a(node_values a, int count, chunk_memory<Sizes> &shared)
{
    constexpr int PITCH = CHUNK_BLOCKS * Sizes::INNER;
    for (int k = int(threadIdx.x); k < count * Sizes::INNER; k += int(blockDim.x))
#pragma unroll
        for (int row = 0; row < Sizes::ROWS; row++)
            shared.a[row * PITCH + k] = a.first[row * a.pitch + k];
    return Sizes::ROWS ? node_values{shared.a, PITCH} : a;
}

template <typename Sizes>
RAP_FN void sum_node(const block_job &job, rap_block_sizes sizes, int64_t node, node_values sums,
                     chunk_memory<Sizes> &shared)
{
    const uint16_t *slots = job.slots ? job.slots + job.first_slots[node] : nullptr;
    const int64_t end = job.a.offsets[node + 1];
    node_values a = values_of_node(job.a, sizes.rows, sizes.inner, node);
    for (int64_t first = job.a.offsets[node]; first < end; first += CHUNK_BLOCKS) {
        const int count = int(min64(CHUNK_BLOCKS, end - first));
        if (int(threadIdx.x) < count) {
            const rap_index j = job.a.columns[first + threadIdx.x];
            shared.rows[threadIdx.x] = {job.b.offsets[j], row_length(job.b, j)};
        }
        const chunk in = {node, count, shared.rows, stage_a(a, count, shared), sums};
        __syncthreads();
        slots = add_chunk<Sizes>(job, sizes, in, slots);
        a.first += count * sizes.inner;
    }
}

template <typename Sizes>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    multiply_blocks_kernel(block_job job, rap_block_sizes given, rap_scalar alpha, int64_t room)
{
    const rap_block_sizes sizes =
        Sizes::ROWS ? rap_block_sizes{Sizes::ROWS, Sizes::INNER, Sizes::COLS} : given;
    auto *shared = reinterpret_cast<chunk_memory<Sizes> *>(vendor::shared_memory());
    for (int64_t i = blockIdx.x; i < job.c.rows; i += gridDim.x) {
        const node_values c = values_of_node(job.c, sizes.rows, sizes.cols, i);
        const int64_t count = sizes.rows * c.pitch;
        rap_value *sums = count <= room ? reinterpret_cast<rap_value *>(shared + 1) : c.first;
        for (int64_t k = threadIdx.x; k < count; k += blockDim.x)
            sums[k] = rap_value();
        sum_node(job, sizes, i, {sums, c.pitch}, *shared);
        for (int64_t k = threadIdx.x; k < count; k += blockDim.x)
            c.first[k] = load_scalar(alpha) * sums[k];
    }
}

/* Launches only if the plan has these sizes, and returns whether it has. */
template <typename Sizes>
static bool multiply_if_tuned(rap_queue *queue, const rap_block_plan *plan, rap_scalar alpha)
{
    const rap_block_sizes sizes = plan->sizes;
    if (Sizes::ROWS &&
        (sizes.rows != Sizes::ROWS || sizes.inner != Sizes::INNER || sizes.cols != Sizes::COLS))
        return false;
    const int64_t mean_columns = plan->products * sizes.cols / max64(1, plan->patterns.a.nnz);
    const int threads =
        int(min64(BLOCK_THREADS, divide_up(max64(1, mean_columns), GROUP_LANES) * GROUP_LANES));
    const int64_t room = min64(MOST_SHARED_SUMS, plan->longest_row * sizes.rows * sizes.cols);
    launch(queue, multiply_blocks_kernel<Sizes>,
           {plan->c.rows, threads, sizeof(chunk_memory<Sizes>) + size_t(room) * sizeof(rap_value)},
           block_job_of(plan), sizes, alpha, room);
    return true;
}

/* The tuned sizes are those of elasticity in three dimensions. */
static void multiply_blocks(rap_queue *queue, const rap_block_plan *plan, rap_scalar alpha)
{
    if constexpr (!RAP_COMPLEX)
        if (multiply_if_tuned<tuned<3, 3, 3>>(queue, plan, alpha) ||
            multiply_if_tuned<tuned<3, 3, 6>>(queue, plan, alpha) ||
            multiply_if_tuned<tuned<6, 3, 6>>(queue, plan, alpha) ||
            multiply_if_tuned<tuned<6, 6, 6>>(queue, plan, alpha))
            return;
    (void)multiply_if_tuned<tuned<0, 0, 0>>(queue, plan, alpha);
}

#endif
