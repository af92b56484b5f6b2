#define RAP_WITH_PRIMITIVES
#include "backend/gpu/loops.hip"
#include "backend/gpu/primitives.hpp"
#include "backend/gpu/short_scan.hip"

#include <algorithm>

size_t rap_gpu_scan_bytes(rap_queue *queue, int64_t n)
{
    if (n <= MAX_SHORT_SCAN)
        return 0;
    const size_t items = size_t(n) + 1;
    const hipStream_t on = stream_of(queue);
    size_t narrow = 0;
    size_t wide = 0;
    note_result(queue, vendor::exclusive_scan<uint32_t>(nullptr, narrow, nullptr, items, on));
    note_result(queue, vendor::exclusive_scan<uint64_t>(nullptr, wide, nullptr, items, on));
    return std::max({narrow, wide, size_t(1)});
}

/* Also clears the place after the counts, which the scan reads. */
template <typename T> RAP_FN rap_tally tally_item(T *counts, int64_t n, int64_t i)
{
    if (i == n)
        counts[i] = 0;
    return {int64_t(counts[i]), int64_t(counts[i])};
}

/* The tally comes first, so that the host goes on while the scan runs. */
template <typename T>
static rap_tally scan_as(rap_queue *queue, T *counts, int64_t n, void *scratch)
{
    if (n <= MAX_SHORT_SCAN)
        return short_scan(queue, counts, n);
    size_t bytes = rap_gpu_scan_bytes(queue, n);
    rap_tally tally;
    RAP_SUM(queue, rap_tally, tally, i, n + 1, tally_item(counts, n, i));
    if (!queue->failure)
        note_result(
            queue, vendor::exclusive_scan(scratch, bytes, counts, size_t(n) + 1, stream_of(queue)));
    return tally;
}

rap_tally rap_gpu_scan(rap_queue *queue, void *counts, int64_t n, size_t width, void *scratch)
{
    return width == sizeof(uint32_t) ? scan_as(queue, static_cast<uint32_t *>(counts), n, scratch)
                                     : scan_as(queue, static_cast<uint64_t *>(counts), n, scratch);
}

template <typename K, typename V>
static hipError_t sort_as(const rap_gpu_pairs &pairs, void *scratch, size_t &bytes, hipStream_t on)
{
    int bits = 1;
    while ((pairs.cols - 1) >> bits > 0)
        bits++;
    return vendor::sort_pairs(scratch, bytes, static_cast<const K *>(pairs.columns),
                              static_cast<K *>(pairs.sorted_columns),
                              static_cast<const V *>(pairs.offsets),
                              static_cast<V *>(pairs.sorted_offsets), size_t(pairs.n), bits, on);
}

static void sort(rap_queue *queue, const rap_gpu_pairs &pairs, void *scratch, size_t &bytes)
{
    const hipStream_t on = stream_of(queue);
    abandon_any_recording(queue);
    if (queue->failure || pairs.n == 0)
        return;
    if (pairs.index_type == RAP_INDEX_32)
        note_result(queue, sort_as<uint32_t, uint32_t>(pairs, scratch, bytes, on));
    else if (pairs.index_type == RAP_INDEX_MIXED)
        note_result(queue, sort_as<uint32_t, uint64_t>(pairs, scratch, bytes, on));
    else
        note_result(queue, sort_as<uint64_t, uint64_t>(pairs, scratch, bytes, on));
}

size_t rap_gpu_sort_bytes(rap_queue *queue, const rap_gpu_pairs &pairs)
{
    size_t bytes = 0;
    sort(queue, pairs, nullptr, bytes);
    return bytes;
}

void rap_gpu_sort(rap_queue *queue, const rap_gpu_pairs &pairs, void *scratch)
{
    size_t bytes = rap_gpu_sort_bytes(queue, pairs);
    sort(queue, pairs, scratch, bytes);
}
