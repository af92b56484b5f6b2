/* The values of a wide window. A thread block takes its products in order, one for each thread at a
 * time, and adds them up in C itself. */
#ifndef RAP_SPGEMM_KERNELS_GPU_WIDE_WINDOWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_WIDE_WINDOWS_HIP

#include "spgemm/kernels/gpu/block_scan.hip"
#include "spgemm/kernels/gpu/hash_table.hip"
#include "spgemm/kernels/gpu/windows.hip"

constexpr int BUCKET_BITS = 8;

struct wide_memory {
    /* Of a chunk of entries of A, one for each thread. */
    int64_t first_tasks[BLOCK_THREADS];
    wrapping b_entries[BLOCK_THREADS];
    int64_t tasks_of_group[BLOCK_GROUPS];
    /* Of a batch, which here has a product for each thread. A thread finds the others that add to
     * its entry of C in the hash bucket of that entry. */
    rap_value products[BLOCK_THREADS];
    rap_offset targets[BLOCK_THREADS];
    unsigned lanes_in_bucket[BLOCK_GROUPS][1 << BUCKET_BITS];
};

constexpr rap_offset NO_TARGET = -1;

/* Adds the batch's products for one entry of C in order. Returns the last thread that has one. */
RAP_FN int add_bucket(const wide_memory &shared, uint32_t bucket, rap_offset target, rap_value &sum)
{
    int last = 0;
#pragma unroll
    for (int group = 0; group < BLOCK_GROUPS; group++)
        for (unsigned lanes = shared.lanes_in_bucket[group][bucket]; lanes; lanes &= lanes - 1) {
            const int thread = group * GROUP_LANES + __ffs(int(lanes)) - 1;
            const rap_value added = sum + shared.products[thread];
            const bool is_same = shared.targets[thread] == target;
            sum = is_same ? added : sum;
            last = is_same ? thread : last;
        }
    return last;
}

RAP_FN void add_batch(rap_value *c, rap_offset target, rap_value product, wide_memory &shared)
{
    const uint32_t bucket = hash_of(table_key(target)) >> (32 - BUCKET_BITS);
    unsigned &my_lanes = shared.lanes_in_bucket[group_in_block()][bucket];
    rap_value sum = target == NO_TARGET ? rap_value() : c[target];
    shared.products[threadIdx.x] = product;
    shared.targets[threadIdx.x] = target;
    const bool is_first = target != NO_TARGET && atomicOr(&my_lanes, 1U << lane_in_group()) == 0;
    __syncthreads();
    if (target != NO_TARGET && add_bucket(shared, bucket, target, sum) == int(threadIdx.x))
        c[target] = sum;
    __syncthreads();
    if (is_first)
        my_lanes = 0;
    group_barrier();
}

/* The last entry of the chunk that starts at or before the task. */
RAP_FN int owner_of(const wide_memory &shared, int64_t chunk_task)
{
    int owner = 0;
#pragma unroll
    for (int jump = BLOCK_THREADS / 2; jump > 0; jump /= 2)
        owner += shared.first_tasks[owner + jump] <= chunk_task ? jump : 0;
    return owner;
}

RAP_FN rap_offset target_of(csr c, const window &w, rap_index column)
{
    wrapping at = wrapping(w.c_entry);
#pragma unroll 1
    for (wrapping count = wrapping(w.entries); count > 1; count -= count / 2)
        at += c.columns[at + count / 2] <= column ? count / 2 : 0;
    return c.columns[at] == column ? rap_offset(at) : NO_TARGET;
}

RAP_FN void add_wide_chunk(const operands &in, csr c, const window &w, int64_t chunk, b_run mine,
                           wide_memory &shared)
{
    int64_t tasks = 0;
    shared.first_tasks[threadIdx.x] =
        sum_before_thread(int64_t(mine.end - mine.begin), shared.tasks_of_group, tasks);
    shared.b_entries[threadIdx.x] = mine.begin;
    __syncthreads();
    for (int64_t batch = 0; batch < tasks; batch += BLOCK_THREADS) {
        const int64_t my_task = min64(batch + threadIdx.x, tasks - 1);
        const int owner = owner_of(shared, my_task);
        const wrapping k = shared.b_entries[owner] + wrapping(my_task - shared.first_tasks[owner]);
        const rap_value product = in.a.values[chunk + owner] * in.b.values[k];
        const rap_offset target = target_of(c, w, in.b.columns[k]);
        add_batch(c.values, batch + threadIdx.x < tasks ? target : NO_TARGET, product, shared);
    }
}

RAP_FN void multiply_wide_window(const operands &in, rap_value alpha, csr c, const window &w,
                                 wide_memory &shared)
{
    rap_value *values = c.values + w.c_entry;
    const int64_t end = int64_t(w.a_end);
    for (int64_t k = threadIdx.x; k < w.entries; k += BLOCK_THREADS)
        values[k] = rap_value();
    for (int64_t chunk = int64_t(w.a_begin); chunk < end; chunk += BLOCK_THREADS) {
        const int64_t entry = chunk + threadIdx.x;
        const b_run row = entry < end ? row_of_b(in.b, in.a.columns[entry]) : b_run();
        add_wide_chunk(in, c, w, chunk, in.b_sorted ? part_in_window(in.b, row, w) : row, shared);
    }
    for (int64_t k = threadIdx.x; k < w.entries; k += BLOCK_THREADS)
        values[k] = alpha * values[k];
}

/* Takes this thread block's windows from the list. */
RAP_FN void multiply_wide_windows(const operands &in, rap_scalar alpha, csr c, window_list list)
{
    wide_memory &shared = *reinterpret_cast<wide_memory *>(vendor::shared_memory());
    const int64_t count = int64_t(*list.wide_count);
    for (int bucket = lane_in_group(); bucket < 1 << BUCKET_BITS; bucket += GROUP_LANES)
        shared.lanes_in_bucket[group_in_block()][bucket] = 0;
    for (int64_t n = blockIdx.x; n < count; n += gridDim.x) {
        const window w = list.windows[list.capacity - 1 - n];
        multiply_wide_window(in, load_scalar(alpha), c, w, shared);
    }
}

#endif
