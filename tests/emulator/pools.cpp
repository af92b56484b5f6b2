/* Memory pools that behave as ROCm's: a free buffer is reused whole, stays until a wait has shown
 * that no work uses it, and is not given up when memory runs out. Only the counts are kept. Each
 * allocation is a fresh heap buffer, so that AddressSanitizer still sees a use after its
 * release. */
#include "emulator/device.hpp"

#include <map>
#include <mutex>
#include <set>

struct emulated_pool {
    uint64_t release_threshold = 0;
    uint64_t used_bytes = 0, free_bytes = 0;
    std::multimap<size_t, bool> free_buffers; /* the size, and whether work may still use it */
};

namespace
{
struct loan {
    emulated_pool *pool;
    size_t bytes;
};

struct pool_register {
    std::mutex mutex;
    std::set<emulated_pool *> pools;
    std::map<void *, loan> loans;
};

/* It is destroyed before LeakSanitizer looks, so it hides no leak. */
pool_register &all()
{
    static pool_register instance;
    return instance;
}

void trim(emulated_pool *pool, size_t kept_bytes)
{
    auto buffer = pool->free_buffers.begin();
    while (buffer != pool->free_buffers.end() && pool->free_bytes > kept_bytes) {
        const auto [bytes, is_busy] = *buffer;
        if (is_busy) {
            ++buffer;
            continue;
        }
        pool->free_bytes -= bytes;
        emulator::give_bytes(bytes);
        buffer = pool->free_buffers.erase(buffer);
    }
}

/* Returns the size of the buffer that serves the request, or 0. */
size_t reserve(emulated_pool *pool, size_t bytes)
{
    const auto buffer = pool->free_buffers.lower_bound(bytes);
    if (buffer == pool->free_buffers.end() ||
        (buffer->first - bytes > bytes / 8 &&
         !emulated_memory_settings()->reuses_any_larger_buffer))
        return emulator::take_bytes(bytes) ? bytes : 0;
    const size_t size = pool->free_buffers.extract(buffer).key();
    pool->free_bytes -= size;
    return size;
}
} // namespace

void emulator::retire_free_buffers()
{
    const std::lock_guard lock(all().mutex);
    for (emulated_pool *pool : all().pools) {
        for (auto &buffer : pool->free_buffers)
            buffer.second = false;
        trim(pool, pool->release_threshold);
    }
}

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties)
{
    if (properties->allocType != hipMemAllocationTypePinned ||
        properties->location.type != hipMemLocationTypeDevice)
        return emulator::report(hipErrorInvalidValue, "a pool must be of pinned device memory");
    const std::lock_guard lock(all().mutex);
    *pool = new emulated_pool;
    all().pools.insert(*pool);
    return hipSuccess;
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, int attribute, void *value)
{
    if (attribute != hipMemPoolAttrReleaseThreshold)
        return emulator::report(hipErrorInvalidValue, "that attribute of a pool cannot be set");
    const std::lock_guard lock(all().mutex);
    pool->release_threshold = *static_cast<uint64_t *>(value);
    return hipSuccess;
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, int attribute, void *value)
{
    const std::lock_guard lock(all().mutex);
    *static_cast<uint64_t *>(value) =
        attribute == hipMemPoolAttrUsedMemCurrent ? pool->used_bytes : pool->release_threshold;
    return hipSuccess;
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t kept_bytes)
{
    const std::lock_guard lock(all().mutex);
    trim(pool, kept_bytes);
    return hipSuccess;
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool)
{
    const std::lock_guard lock(all().mutex);
    emulator::give_bytes(pool->free_bytes);
    all().pools.erase(pool);
    delete pool;
    return hipSuccess;
}

hipError_t hipMallocFromPoolAsync(void **buffer, size_t bytes, hipMemPool_t pool,
                                  hipStream_t /*on*/)
{
    if (!pool)
        return emulator::report(hipErrorInvalidValue, "an allocation names no pool");
    *buffer = nullptr;
    if (bytes == 0)
        return hipSuccess;
    const std::lock_guard lock(all().mutex);
    const size_t reserved = reserve(pool, bytes);
    *buffer = reserved > 0 ? emulator::new_buffer(bytes) : nullptr;
    if (!*buffer) {
        emulator::give_bytes(reserved);
        return emulated_memory_settings()->hides_lack_of_memory
                   ? hipSuccess
                   : emulator::report(hipErrorOutOfMemory, "out of memory");
    }
    pool->used_bytes += reserved;
    all().loans[*buffer] = {pool, reserved};
    return hipSuccess;
}

hipError_t hipFreeAsync(void *buffer, hipStream_t /*on*/)
{
    const std::lock_guard lock(all().mutex);
    const auto found = all().loans.extract(buffer);
    if (!found)
        return hipFree(buffer);
    const auto [pool, bytes] = found.mapped();
    pool->used_bytes -= bytes;
    pool->free_bytes += bytes;
    pool->free_buffers.emplace(bytes, true);
    return emulator::delete_buffer(buffer) > 0 ? hipSuccess : hipErrorInvalidValue;
}
