/* Sorts rows into bins by the hash table they need. The order within a bin varies from run to run,
 * which no result depends on. */
#ifndef RAP_SPGEMM_KERNELS_GPU_BINS_HIP
#define RAP_SPGEMM_KERNELS_GPU_BINS_HIP

#include "backend/kernel.h"

/* Bin b has tables of 2^(b + MIN_TABLE_BITS) columns; the last is for rows that get no table. */
constexpr int MIN_TABLE_BITS = 4;
constexpr int LONG_BIN = 9;
constexpr int BINS = LONG_BIN + 1;

using counter = unsigned long long;

struct binned_rows {
    const rap_index *rows; /* NULL for all rows, in order */
    int64_t count;
};

RAP_FN int64_t row_in_bin(binned_rows bin, int64_t k)
{
    return bin.rows ? bin.rows[k] : k;
}

RAP_HOST_FN int bin_for(int64_t table_size, int max_table_bits)
{
    int bits = MIN_TABLE_BITS;
    while (bits <= max_table_bits && (int64_t(1) << bits) < table_size)
        bits++;
    return bits > max_table_bits ? LONG_BIN : bits - MIN_TABLE_BITS;
}

/* Threads that keep a multiprocessor busy. On an H100, 256 change Galerkin products by 1%. */
constexpr int64_t BUSY_THREADS = 1024;

/* The greatest ratio of the largest row to the mean row at which all get one table size. Binning
 * has a fixed cost of about 0.1 ms on an H100, which only many rows repay. */
static inline int64_t max_alike_ratio(int64_t rows)
{
    constexpr int64_t MANY_ROWS = 1 << 20;
    return rows < MANY_ROWS ? 8 : 3;
}

/* Whether all rows may as well have the largest one's table, which saves the binning and a launch
 * for each bin: they are alike, or too few to fill the GPU. */
static inline bool can_share_bin(const rap_queue *queue, int64_t rows, rap_tally sizes)
{
    return rows <= queue->processors * BUSY_THREADS / GROUP_LANES ||
           sizes.largest / max_alike_ratio(rows) <= sizes.total / rows;
}

/* Adds each bin's rows to `totals`. With `order`, where the totals started as the bins' offsets,
 * also lists the rows. */
template <typename BinOf>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    bin_kernel(int64_t rows, BinOf bin_of, counter *totals, rap_index *order)
{
    counter *starts = reinterpret_cast<counter *>(vendor::shared_memory());
    unsigned *counts = reinterpret_cast<unsigned *>(starts + BINS);
    for (int64_t i = thread_in_grid(); i - threadIdx.x < rows; i += threads_in_grid()) {
        if (threadIdx.x < BINS)
            counts[threadIdx.x] = 0;
        __syncthreads();
        const int bin = i < rows ? bin_of(i) : 0;
        const unsigned place = i < rows ? atomicAdd(&counts[bin], 1U) : 0;
        __syncthreads();
        if (threadIdx.x < BINS && counts[threadIdx.x])
            starts[threadIdx.x] = atomicAdd(&totals[threadIdx.x], counter(counts[threadIdx.x]));
        __syncthreads();
        if (order && i < rows)
            order[starts[bin] + place] = rap_index(i);
    }
}

RAP_FN void counts_to_offsets(counter *totals)
{
    counter offset = 0;
    for (int bin = 0; bin < BINS; bin++) {
        const counter count = totals[bin];
        totals[bin] = offset;
        offset += count;
    }
}

template <typename BinOf>
static void bin_rows(rap_queue *queue, int64_t rows, BinOf bin_of, rap_index *order,
                     binned_rows (&bins)[BINS])
{
    counter *totals = static_cast<counter *>(queue->partials);
    const grid shape = {divide_up(rows, BLOCK_THREADS), BLOCK_THREADS,
                        BINS * (sizeof(counter) + sizeof(unsigned))};
    counter counts[BINS];
    rap_gpu_runtime.fill(queue, totals, 0, sizeof counts);
    launch(queue, bin_kernel<BinOf>, shape, rows, bin_of, totals,
           static_cast<rap_index *>(nullptr));
    read_back(queue, counts, totals, BINS);
    bool in_one_bin = false;
    int64_t offset = 0;
    for (int bin = 0; bin < BINS; bin++) {
        const int64_t count = int64_t(counts[bin]);
        in_one_bin |= count == rows;
        bins[bin] = {count == rows ? nullptr : order + offset, count};
        offset += count;
    }
    if (in_one_bin)
        return;
    RAP_FOR_EACH(queue, once, 1, counts_to_offsets(totals + once));
    launch(queue, bin_kernel<BinOf>, shape, rows, bin_of, totals, order);
}

#endif
