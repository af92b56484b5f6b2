/* A scan and its tally by one thread block, for arrays so short that the launches are the whole
 * cost. */
#ifndef RAP_BACKEND_GPU_SHORT_SCAN_HIP
#define RAP_BACKEND_GPU_SHORT_SCAN_HIP

#include "backend/gpu/loops.hip"

constexpr int SCAN_THREADS = 1024;
constexpr int SCAN_ITEMS = 8; /* of a thread, in one pass */
constexpr int MAX_SHORT_SCAN = 2 * SCAN_THREADS * SCAN_ITEMS;

RAP_HOST_FN rap_tally operator+(rap_tally a, rap_tally b)
{
    return {a.total + b.total, a.largest > b.largest ? a.largest : b.largest};
}

/* Returns the total of the thread block's earlier threads, and adds all of them to `so_far`. */
RAP_FN int64_t total_before(rap_tally mine, rap_tally &so_far)
{
    rap_tally *of_group = reinterpret_cast<rap_tally *>(vendor::shared_memory());
    const rap_tally through_me = group_inclusive_scan(mine);
    if (lane_in_group() == GROUP_LANES - 1)
        of_group[group_in_block()] = through_me;
    __syncthreads();
    const bool has_group = lane_in_group() * GROUP_LANES < int(blockDim.x);
    const rap_tally through_group =
        group_inclusive_scan(has_group ? of_group[lane_in_group()] : rap_tally());
    const int64_t earlier_groups =
        group_shuffle(through_group.total, group_in_block()) - of_group[group_in_block()].total;
    so_far = so_far + group_shuffle(through_group, GROUP_LANES - 1);
    __syncthreads();
    return earlier_groups + through_me.total - mine.total;
}

template <typename T>
static __global__ void __launch_bounds__(SCAN_THREADS)
    short_scan_kernel(T *counts, int n, rap_tally *result)
{
    rap_tally so_far = {};
    for (int pass = 0; pass <= n; pass += int(blockDim.x) * SCAN_ITEMS) {
        const int first = pass + int(threadIdx.x) * SCAN_ITEMS;
        int64_t items[SCAN_ITEMS];
        rap_tally mine = {};
        for (int u = 0; u < SCAN_ITEMS; u++) {
            items[u] = first + u < n ? int64_t(counts[first + u]) : 0;
            mine = mine + rap_tally{items[u], items[u]};
        }
        int64_t offset = so_far.total;
        offset += total_before(mine, so_far);
        for (int u = 0; u < SCAN_ITEMS; u++) {
            if (first + u <= n)
                counts[first + u] = T(offset);
            offset += items[u];
        }
    }
    if (threadIdx.x == 0)
        *result = so_far;
}

template <typename T> static rap_tally short_scan(rap_queue *queue, T *counts, int64_t n)
{
    const int wanted = int(divide_up(n + 1, int64_t(GROUP_LANES) * SCAN_ITEMS)) * GROUP_LANES;
    const grid shape = {1, wanted < SCAN_THREADS ? wanted : SCAN_THREADS,
                        GROUP_LANES * sizeof(rap_tally)};
    rap_tally *tally = expect_results<rap_tally>(queue, 1);
    launch(queue, short_scan_kernel<T>, shape, counts, int(n), tally);
    await_results<rap_tally>(queue, 1);
    return queue->failure ? rap_tally() : *tally;
}

#endif
