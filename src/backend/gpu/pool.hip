/* The memory pool of the default allocator. Where it can, it keeps what is released, so that a
 * rebuild asks the driver for nothing. It is our own, so that the program's default pool keeps its
 * settings. */
#ifndef RAP_BACKEND_GPU_POOL_HIP
#define RAP_BACKEND_GPU_POOL_HIP

#include "backend/gpu/loops.hip"

/* A pool that cannot split its buffers piles up those of sizes that are not asked for again. It
 * keeps at most the device's memory divided by this, so that they do not crowd out the program. */
constexpr uint64_t KEPT_MEMORY_DIVISOR = 8;

static inline hipMemPool_t pool_of(const rap_queue *queue)
{
    return static_cast<hipMemPool_t>(queue->pool);
}

/* Before ROCm 6.2, a pool that is out of memory reports success, and gives no buffer. */
static hipError_t take_from_pool(const rap_queue *queue, size_t bytes, void **buffer)
{
    *buffer = nullptr;
    const hipError_t result =
        hipMallocFromPoolAsync(buffer, bytes, pool_of(queue), stream_of(queue));
    return result == hipSuccess && bytes > 0 && !*buffer ? hipErrorOutOfMemory : result;
}

/* The bytes that the pool counts as used while it holds one buffer of `bytes`; 0 after an error. */
static uint64_t bytes_used_for(const rap_queue *queue, size_t bytes)
{
    void *buffer = nullptr;
    if (take_from_pool(queue, bytes, &buffer) != hipSuccess)
        return 0;
    uint64_t used = 0;
    (void)hipMemPoolGetAttribute(pool_of(queue), hipMemPoolAttrUsedMemCurrent, &used);
    (void)hipFreeAsync(buffer, stream_of(queue));
    return used;
}

/* Whether the pool refrains from giving a large free buffer to a small request. By ROCm's source,
 * 5.7 to 6.1 reuse only a buffer within an eighth of the request; 5.6, 6.2 and 6.3 take any that is
 * large enough; and later code has the limit again. So the pool is tried, and no version number is
 * trusted. */
static bool pool_matches_sizes(const rap_queue *queue)
{
    constexpr size_t LARGE = 1 << 16;
    constexpr size_t SMALL = 1 << 12;
    const uint64_t for_large = bytes_used_for(queue, LARGE);
    const uint64_t for_small = bytes_used_for(queue, SMALL);
    (void)hipGetLastError();
    return for_small > 0 && for_small < for_large;
}

static hipError_t let_pool_keep(const rap_queue *queue, uint64_t bytes)
{
    return hipMemPoolSetAttribute(pool_of(queue), hipMemPoolAttrReleaseThreshold, &bytes);
}

static hipError_t choose_kept_bytes(const rap_queue *queue, uint64_t device_bytes)
{
    if (vendor::POOL_SPLITS_BUFFERS)
        return let_pool_keep(queue, UINT64_MAX);
    const hipError_t result = let_pool_keep(queue, device_bytes / KEPT_MEMORY_DIVISOR);
    return result != hipSuccess || pool_matches_sizes(queue) ? result : let_pool_keep(queue, 0);
}

static hipError_t create_pool(rap_queue *queue, int device, uint64_t device_bytes)
{
    hipMemPoolProps properties = {};
    properties.allocType = hipMemAllocationTypePinned;
    properties.handleTypes = vendor::POOL_HANDLE_TYPE;
    properties.location.type = hipMemLocationTypeDevice;
    properties.location.id = device;
    hipMemPool_t pool = nullptr;
    hipError_t result = hipMemPoolCreate(&pool, &properties);
    if (result != hipSuccess)
        return result;
    queue->pool = pool;
    result = choose_kept_bytes(queue, device_bytes);
    if (result != hipSuccess) {
        (void)hipMemPoolDestroy(pool);
        queue->pool = nullptr;
    }
    return result;
}

/* Gives the free buffers back to the driver, which HIP's pools do not do when memory runs out. Only
 * those that no queued work uses can go, hence the wait. */
static hipError_t empty_pool(const rap_queue *queue)
{
    const hipError_t result = hipStreamSynchronize(stream_of(queue));
    return result == hipSuccess ? hipMemPoolTrimTo(pool_of(queue), 0) : result;
}

static hipError_t allocate_from_pool(const rap_queue *queue, size_t bytes, void **buffer)
{
    hipError_t result = take_from_pool(queue, bytes, buffer);
    if (result != hipErrorOutOfMemory)
        return result;
    (void)hipGetLastError();
    result = empty_pool(queue);
    return result == hipSuccess ? take_from_pool(queue, bytes, buffer) : result;
}

#endif
