/* The emulator's branch of backend/gpu/vendor.hip: it lets kernels compile as host C++. */
#ifndef RAP_EMULATOR_EMULATED_VENDOR_H
#define RAP_EMULATOR_EMULATED_VENDOR_H

#include "emulator/device.hpp"
#include "emulator/intrinsics.hpp"
#ifdef RAP_WITH_PRIMITIVES
#include "emulator/primitives.hpp"
#endif

namespace vendor
{
using emulator::ballot;
using emulator::group_barrier;
using emulator::shuffle;

constexpr uint64_t POOL_KEPT_BYTES = 0;
constexpr int POOL_HANDLE_TYPE = 0;

inline int wave_size()
{
    return emulator::wave_size;
}

inline char *shared_memory()
{
    return emulator::shared_memory;
}

inline bool is_device_pointer(const void *pointer)
{
    return emulator::is_on_device(pointer, 1);
}

/* There is no pinned memory. */
inline bool is_known_pointer(const void *pointer)
{
    return is_device_pointer(pointer);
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
} // namespace vendor

#endif
