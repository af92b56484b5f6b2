/* The columns of rows of any length: a thread block marks one window of columns at a time in a
 * bitmap in shared memory, which also sorts them. Windows without a column are skipped. */
#ifndef RAP_SPGEMM_KERNELS_GPU_LONG_ROWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_LONG_ROWS_HIP

#include "spgemm/kernels/gpu/bins.hip"
#include "spgemm/kernels/gpu/block_scan.hip"
#include "spgemm/kernels/gpu/row_columns.hip"
#include "spgemm/kernels/operands.h"

constexpr int BLOCK_BITS = 8;
static_assert(1 << BLOCK_BITS == BLOCK_THREADS, "a thread block shares one row");
constexpr int MAX_WORDS_PER_THREAD = 32;
constexpr counter NO_WINDOW = ~counter(0);

struct bitmap {
    counter *next_window;
    int *group_counts;
    unsigned *words;
    int words_per_thread;
};

/* A thread reads consecutive words; a gap after every 32 keeps the threads on different banks. */
RAP_HOST_FN int spaced(int word)
{
    return word + word / 32;
}

RAP_FN unsigned &word_of_thread(const bitmap &map, int k)
{
    return map.words[spaced(int(threadIdx.x) * map.words_per_thread + k)];
}

RAP_FN void mark_window(const operands &in, int64_t i, product_subgroup lanes, const bitmap &map,
                        int64_t window)
{
    const int64_t width = int64_t(map.words_per_thread) * BLOCK_THREADS * 32;
    counter next = NO_WINDOW;
    visit_rows(in, i, lanes, [&](row_share share) {
        const int64_t end = int64_t(share.end);
        const int64_t stride = int64_t(share.stride); /* a power of two */
        int64_t k = int64_t(share.first);
        if (share.sorted && window > 0 && k < end)
            k += (lower_bound(share.columns, k, end, window) - k + stride - 1) & -stride;
        for (; k < end; k += stride) {
            const int64_t bit = share.columns[k] - window;
            if (bit >= 0 && bit < width)
                atomicOr(&map.words[spaced(int(bit / 32))], 1U << bit % 32);
            if (bit >= width && counter(share.columns[k]) < next)
                next = counter(share.columns[k]);
            if (bit >= width && share.sorted)
                break;
        }
    });
    if (next != NO_WINDOW)
        atomicMin(map.next_window, next);
}

/* Counts the marks: returns those of the threads before this one, and sets the total of all. */
RAP_FN int marks_before(const bitmap &map, int &total)
{
    int mine = 0;
    for (int k = 0; k < map.words_per_thread; k++)
        mine += __popc(word_of_thread(map, k));
    return sum_before_thread(mine, map.group_counts, total);
}

/* A group's lanes take its words side by side, so that their stores fall close together. `columns`
 * is where the group's marks begin. */
RAP_FN void write_marks(const bitmap &map, int64_t window, rap_index *columns)
{
    for (int k = 0; k < map.words_per_thread; k++) {
        const int at =
            (group_in_block() * map.words_per_thread + k) * GROUP_LANES + lane_in_group();
        unsigned word = map.words[spaced(at)];
        const int through_mine = group_inclusive_scan(__popc(word));
        const rap_index first = rap_index(window + int64_t(at) * 32);
        for (int place = through_mine - __popc(word); word; word &= word - 1)
            columns[place++] = first + (__ffs(int(word)) - 1);
        columns += group_shuffle(through_mine, GROUP_LANES - 1);
    }
}

template <bool FILL>
RAP_FN int64_t scan_windows(const operands &in, csr c, int64_t i, product_subgroup lanes,
                            const bitmap &map)
{
    int64_t length = 0;
    for (counter window = 0; window != NO_WINDOW;) {
        for (int k = 0; k < map.words_per_thread; k++)
            word_of_thread(map, k) = 0;
        if (threadIdx.x == 0)
            *map.next_window = NO_WINDOW;
        __syncthreads();
        mark_window(in, i, lanes, map, int64_t(window));
        __syncthreads();
        int total = 0;
        const int before = marks_before(map, total);
        if (FILL)
            write_marks(map, int64_t(window),
                        c.columns + c.offsets[i] + length + group_shuffle(before, 0));
        length += total;
        window = *map.next_window;
        __syncthreads();
    }
    return length;
}

constexpr size_t BITMAP_HEAD_BYTES = sizeof(counter) + BLOCK_GROUPS * sizeof(int);

/* With FILL writes the rows' columns, else their lengths. */
template <bool FILL>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    long_rows_kernel(operands in, csr c, binned_rows bin, const int64_t *tasks_before,
                     int words_per_thread)
{
    char *shared = vendor::shared_memory();
    const bitmap map = {reinterpret_cast<counter *>(shared),
                        reinterpret_cast<int *>(shared + sizeof(counter)),
                        reinterpret_cast<unsigned *>(shared + BITMAP_HEAD_BYTES), words_per_thread};
    for (int64_t k = blockIdx.x; k < bin.count; k += gridDim.x) {
        const int64_t i = row_in_bin(bin, k);
        const int b_bits = lane_bits_for(tasks_before[i + 1] - tasks_before[i],
                                         start_of(in.a, i + 1) - start_of(in.a, i), 4, BLOCK_BITS);
        const int64_t length =
            scan_windows<FILL>(in, c, i, {int(threadIdx.x), BLOCK_BITS, b_bits}, map);
        if (!FILL && threadIdx.x == 0)
            c.offsets[i] = rap_offset(length);
    }
}

template <bool FILL>
static void launch_long_rows(rap_queue *queue, const operands &in, const int64_t *tasks_before,
                             csr c, binned_rows bin)
{
    const int words = int(min64(MAX_WORDS_PER_THREAD, divide_up(c.cols, BLOCK_THREADS * 32)));
    const size_t bytes =
        BITMAP_HEAD_BYTES + size_t(spaced(words * BLOCK_THREADS)) * sizeof(unsigned);
    launch(queue, long_rows_kernel<FILL>, {bin.count, BLOCK_THREADS, bytes}, in, c, bin,
           tasks_before, words);
}

#endif
