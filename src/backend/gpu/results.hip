/* A kernel's few results for the host, which it writes to pinned memory.
 *
 * The host watches that memory, and so sees them microseconds before a wait for the stream would
 * end. On an H100 that saves 3% of a step and 7% of a setup on 260,000 rows. */
#ifndef RAP_BACKEND_GPU_RESULTS_HIP
#define RAP_BACKEND_GPU_RESULTS_HIP

#include "backend/backend.h"

/* A result that happens to hold this word is only seen later. */
constexpr uint32_t NOT_YET = 0xfff5a11eU;

template <typename T> static uint32_t *end_of_results(const rap_queue *queue, int64_t count)
{
    static_assert(sizeof(T) % sizeof(uint32_t) == 0, "results are whole words");
    return reinterpret_cast<uint32_t *>(static_cast<T *>(queue->results) + count);
}

/* Where the next kernel is to write them. */
template <typename T> static T *expect_results(const rap_queue *queue, int64_t count)
{
    const uint32_t *end = end_of_results<T>(queue, count);
    for (uint32_t *word = static_cast<uint32_t *>(queue->results); word < end; word++)
        __atomic_store_n(word, NOT_YET, __ATOMIC_RELAXED);
    return static_cast<T *>(queue->results);
}

/* After about a millisecond it waits for the stream, which also finds any failure. */
template <typename T> static void await_results(rap_queue *queue, int64_t count)
{
    constexpr int MOST_LOOKS = 1 << 21;
    const uint32_t *word = static_cast<const uint32_t *>(queue->results);
    const uint32_t *end = end_of_results<T>(queue, count);
    const bool is_running = !queue->failure && !queue->recorder;
    for (int looks = 0; is_running && word < end && looks < MOST_LOOKS; looks++)
        word += __atomic_load_n(word, __ATOMIC_ACQUIRE) != NOT_YET;
    if (word < end || !is_running)
        rap_gpu_runtime.synchronize(queue);
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* the caller reads them as another type */
}

#endif
