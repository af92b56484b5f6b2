#define RAP_WITH_PRIMITIVES
#include "backend/gpu/loops.hip"
#include "backend/gpu/primitives.hpp"

#include <algorithm>

size_t rap_gpu_scan_bytes(rap_queue *queue, int64_t n)
{
    const size_t items = size_t(n) + 1;
    const hipStream_t on = stream_of(queue);
    size_t narrow = 0;
    size_t wide = 0;
    size_t sum = 0;
    note_result(queue, vendor::exclusive_scan<uint32_t>(nullptr, narrow, nullptr, items, on));
    note_result(queue, vendor::exclusive_scan<uint64_t>(nullptr, wide, nullptr, items, on));
    note_result(queue, vendor::reduce<uint32_t>(nullptr, sum, nullptr, nullptr, items, on));
    return std::max({narrow, wide, sum, size_t(1)});
}

int64_t rap_gpu_scan(rap_queue *queue, void *counts, int64_t n, size_t width, void *scratch)
{
    const size_t items = size_t(n) + 1;
    const hipStream_t on = stream_of(queue);
    size_t bytes = rap_gpu_scan_bytes(queue, n);
    rap_gpu_runtime.fill(queue, static_cast<char *>(counts) + size_t(n) * width, 0, width);
    if (queue->failure)
        return 0;
    uint64_t *total = static_cast<uint64_t *>(queue->partials);
    if (width == sizeof(uint32_t)) {
        uint32_t *data = static_cast<uint32_t *>(counts);
        note_result(queue, vendor::reduce(scratch, bytes, data, total, items, on));
        note_result(queue, vendor::exclusive_scan(scratch, bytes, data, items, on));
    } else {
        uint64_t *data = static_cast<uint64_t *>(counts);
        note_result(queue, vendor::exclusive_scan(scratch, bytes, data, items, on));
        total = data + n;
    }
    uint64_t result = 0;
    read_back(queue, &result, total, 1);
    return int64_t(result);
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
