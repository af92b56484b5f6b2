/* The emulator's branch of backend/gpu/vendor.hip: it lets kernels compile as host C++. */
#ifndef RAP_EMULATOR_EMULATED_VENDOR_H
#define RAP_EMULATOR_EMULATED_VENDOR_H

#include "emulator/device.hpp"
#include "emulator/intrinsics.hpp"
#ifdef RAP_WITH_PRIMITIVES
#include "emulator/primitives.hpp"
#endif

#include <functional>
#include <utility>
#include <vector>

namespace vendor
{
using emulator::ballot;
using emulator::group_barrier;
using emulator::shuffle;

constexpr bool POOL_SPLITS_BUFFERS = false;
constexpr int POOL_HANDLE_TYPE = 0;

inline int wave_size()
{
    return emulator::wave_size;
}

inline char *shared_memory()
{
    return emulator::shared_memory;
}

inline void prefetch(const void * /*start*/, uint32_t /*bytes*/) {}

template <typename Word> inline uint32_t load_once(const Word *at)
{
    return uint32_t(*at);
}

inline bool is_device_pointer(const void *pointer)
{
    return emulator::is_on_device(pointer, 1);
}

/* The caller has no pinned memory. */
inline bool is_known_pointer(const void *pointer)
{
    return is_device_pointer(pointer);
}

inline hipError_t allocate_pinned(void **block, size_t bytes)
{
    *block = new char[bytes];
    return hipSuccess;
}

inline void release_pinned(void *block)
{
    delete[] static_cast<char *>(block);
}

template <typename... Parameters, typename... Arguments>
static void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                   size_t shared_bytes, hipStream_t /*on*/, Arguments... arguments)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may be a pointer */
    static_assert((sizeof(Parameters) + ... + 0) <= emulator::MAX_ARGUMENT_BYTES,
                  "a kernel's arguments are too large");
    const auto call = [&] { kernel(arguments...); };
    const auto run = [](const void *erased) { (*static_cast<decltype(call) *>(erased))(); };
    emulator::run_grid({run, &call}, blocks, threads, shared_bytes);
}

/* It keeps each call with the arguments that it had, and a recording is a copy of it. */
using recorder = std::vector<std::function<void()>>;

inline bool begin_recording(recorder * /*into*/)
{
    return true;
}

template <typename Kernel, typename... Arguments>
static hipError_t record_launch(recorder *into, Kernel kernel, unsigned blocks, unsigned threads,
                                size_t shared_bytes, bool /*is_eager*/, Arguments... arguments)
{
    into->emplace_back(
        [=] { launch(kernel, blocks, threads, shared_bytes, nullptr, arguments...); });
    return hipSuccess;
}

inline hipError_t record_copy(recorder *into, void *to, const void *from, size_t bytes)
{
    into->emplace_back([=] { hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, nullptr); });
    return hipSuccess;
}

inline hipError_t record_fill(recorder *into, void *to, int byte, size_t bytes)
{
    into->emplace_back([=] { hipMemsetAsync(to, byte, bytes, nullptr); });
    return hipSuccess;
}

inline void *end_recording(recorder *from, bool is_wanted)
{
    return is_wanted ? new recorder(std::move(*from)) : nullptr;
}

inline bool is_being_captured(hipStream_t /*stream*/)
{
    return false;
}

inline hipError_t replay(void *recording, hipStream_t /*on*/)
{
    for (const auto &run : *static_cast<recorder *>(recording))
        run();
    return hipGetLastError();
}

inline void forget(void *recording)
{
    delete static_cast<recorder *>(recording);
}
} // namespace vendor

#endif
