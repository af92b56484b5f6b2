/* Device memory: heap buffers of the exact size, so that AddressSanitizer checks kernels' accesses,
 * in a register that tells the two memory spaces apart. */
#include "emulator/device.hpp"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <map>
#include <mutex>

namespace
{
constexpr size_t DEVICE_ALIGNMENT = 256;

struct device_heap {
    std::mutex mutex;
    std::map<const char *, size_t> buffers;
    size_t bytes = 0;
    int accesses = 0; /* live device_access objects, on all threads */
};

/* It is destroyed before LeakSanitizer looks, so it hides no leak. */
device_heap &heap()
{
    static device_heap instance;
    return instance;
}

bool is_guarded()
{
    static const char *const setting = getenv("RAP_EMULATED_GUARD");
    return setting && strcmp(setting, "1") == 0;
}

/* Counts an access that begins (+1) or ends (-1). */
void count_access(int change)
{
    if (!is_guarded())
        return;
    const std::lock_guard lock(heap().mutex);
    heap().accesses += change;
    for (const auto &[start, bytes] : heap().buffers) {
        if (heap().accesses > 0) /* NOLINT(bugprone-branch-clone): both are empty without ASan */
            ASAN_UNPOISON_MEMORY_REGION(start, bytes);
        else
            ASAN_POISON_MEMORY_REGION(start, bytes);
    }
}

bool is_in_space(const void *pointer, size_t bytes, bool on_device)
{
    return on_device ? emulator::is_on_device(pointer, bytes) : !emulator::is_on_device(pointer, 1);
}
} // namespace

emulator::device_access::device_access()
{
    count_access(+1);
}

emulator::device_access::~device_access()
{
    count_access(-1);
}

bool emulator::is_on_device(const void *pointer, size_t bytes)
{
    const std::lock_guard lock(heap().mutex);
    const auto after = heap().buffers.upper_bound(static_cast<const char *>(pointer));
    if (after == heap().buffers.begin())
        return false;
    const auto &[start, size] = *std::prev(after);
    return bytes <= size && uintptr_t(pointer) - uintptr_t(start) <= size - bytes;
}

void emulator::fill_with_garbage(void *buffer, size_t bytes)
{
    const uint32_t pattern = 0x7ff5a5a5;
    char *start = static_cast<char *>(buffer);
    memcpy(start, &pattern, std::min(bytes, sizeof pattern));
    for (size_t done = sizeof pattern; done < bytes; done *= 2)
        memcpy(start + done, start, std::min(done, bytes - done));
}

emulated_memory *emulated_memory_settings()
{
    static emulated_memory settings = {size_t(8) << 30, false, false};
    return &settings;
}

size_t emulated_bytes_taken()
{
    const std::lock_guard lock(heap().mutex);
    return heap().bytes;
}

bool emulator::take_bytes(size_t bytes)
{
    const std::lock_guard lock(heap().mutex);
    if (bytes > emulated_memory_settings()->bytes - heap().bytes)
        return false;
    heap().bytes += bytes;
    return true;
}

void emulator::give_bytes(size_t bytes)
{
    const std::lock_guard lock(heap().mutex);
    heap().bytes -= bytes;
}

void *emulator::new_buffer(size_t bytes)
{
    const device_access access;
    const std::lock_guard lock(heap().mutex);
    void *buffer = nullptr;
    if (posix_memalign(&buffer, DEVICE_ALIGNMENT, bytes) != 0)
        return nullptr;
    fill_with_garbage(buffer, bytes);
    heap().buffers[static_cast<char *>(buffer)] = bytes;
    return buffer;
}

size_t emulator::delete_buffer(void *buffer)
{
    const device_access access;
    const std::lock_guard lock(heap().mutex);
    const auto found = heap().buffers.extract(static_cast<char *>(buffer));
    if (!found) {
        report(hipErrorInvalidValue, "a freed pointer is not a device block");
        return 0;
    }
    free(buffer);
    return found.mapped();
}

hipError_t hipMalloc(void **buffer, size_t bytes)
{
    *buffer = nullptr;
    if (bytes > 0 && emulator::take_bytes(bytes)) {
        *buffer = emulator::new_buffer(bytes);
        if (!*buffer)
            emulator::give_bytes(bytes);
    }
    return *buffer || bytes == 0 ? hipSuccess
                                 : emulator::report(hipErrorOutOfMemory, "out of memory");
}

hipError_t hipFree(void *buffer)
{
    const size_t bytes = buffer ? emulator::delete_buffer(buffer) : 0;
    emulator::give_bytes(bytes);
    return bytes > 0 || !buffer ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t bytes, size_t lines, hipMemcpyKind kind, hipStream_t /*on*/)
{
    if (bytes == 0 || lines == 0)
        return hipSuccess;
    if (to_pitch < bytes || from_pitch < bytes)
        return emulator::report(hipErrorInvalidValue, "a copy's pitch is less than its width");
    const bool to_device = kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice;
    const bool from_device = kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice;
    if (!is_in_space(to, (lines - 1) * to_pitch + bytes, to_device))
        return emulator::report(hipErrorInvalidValue,
                                "a copy's target is short or in the other memory space");
    if (!is_in_space(from, (lines - 1) * from_pitch + bytes, from_device))
        return emulator::report(hipErrorInvalidValue,
                                "a copy's source is short or in the other memory space");
    const emulator::device_access access;
    for (size_t line = 0; line < lines; line++)
        memcpy(static_cast<char *>(to) + line * to_pitch,
               static_cast<const char *>(from) + line * from_pitch, bytes);
    return hipSuccess;
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t on)
{
    return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, on);
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind)
{
    const hipError_t result = hipMemcpyAsync(to, from, bytes, kind, nullptr);
    return result == hipSuccess ? hipStreamSynchronize(nullptr) : result;
}

hipError_t hipMemsetAsync(void *to, int byte, size_t bytes, hipStream_t /*on*/)
{
    if (bytes == 0)
        return hipSuccess;
    if (!emulator::is_on_device(to, bytes))
        return emulator::report(hipErrorInvalidValue,
                                "a fill's target is short or not device memory");
    const emulator::device_access access;
    memset(to, byte, bytes);
    return hipSuccess;
}
