/* The keywords, vector types and intrinsics of device code. */
#ifndef RAP_EMULATOR_INTRINSICS_HPP
#define RAP_EMULATOR_INTRINSICS_HPP

#include "emulator/device.hpp"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are HIP's */
#define __device__
#define __global__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)

inline void __syncthreads(int line = __builtin_LINE())
{
    emulator::block_barrier(line);
}

inline int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}

inline int __popcll(unsigned long long bits)
{
    return __builtin_popcountll(bits);
}

inline int __ffs(int bits)
{
    return __builtin_ffs(bits);
}

inline int __ffsll(long long bits)
{
    return __builtin_ffsll(bits);
}

inline int __clz(int bits)
{
    return bits ? __builtin_clz(unsigned(bits)) : 32;
}

inline int __clzll(long long bits)
{
    return bits ? __builtin_clzll(uint64_t(bits)) : 64;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Aligned as on a device, so that UBSan reports a load that would fault there. */
struct alignas(8) uint2 {
    unsigned x, y;
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

inline uint2 make_uint2(unsigned x, unsigned y)
{
    return {x, y};
}

inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w)
{
    return {x, y, z, w};
}

namespace emulator
{
/* The types for which both vendors have every atomic. */
int atomic_operand(int *cell);
unsigned atomic_operand(unsigned *cell);
unsigned long long atomic_operand(unsigned long long *cell);

template <typename T> using operand = decltype(atomic_operand(static_cast<T *>(nullptr)));

/* A grid runs on one host thread and changes lanes only at collectives, so this is atomic. */
template <typename T> T exchange(T *cell, T value)
{
    const T old = *cell;
    *cell = value;
    return old;
}
} // namespace emulator

template <typename T> T atomicAdd(T *cell, emulator::operand<T> value)
{
    const uint64_t wrapped = uint64_t(*cell) + uint64_t(value);
    return emulator::exchange(cell, T(wrapped));
}

template <typename T> T atomicMin(T *cell, emulator::operand<T> value)
{
    return emulator::exchange(cell, value < *cell ? value : *cell);
}

template <typename T> T atomicMax(T *cell, emulator::operand<T> value)
{
    return emulator::exchange(cell, value > *cell ? value : *cell);
}

template <typename T> T atomicOr(T *cell, emulator::operand<T> value)
{
    return emulator::exchange(cell, *cell | value);
}

template <typename T>
T atomicCAS(T *cell, emulator::operand<T> expected, emulator::operand<T> value)
{
    return emulator::exchange(cell, *cell == expected ? value : *cell);
}

#endif
