/* A lane group is 32 consecutive threads: a wavefront, or half of one that is 64 wide. All 32 lanes
 * make each of these calls together; the two groups of a wavefront need not. A thread block has
 * whole groups. */
#ifndef RAP_BACKEND_GPU_LANES_HIP
#define RAP_BACKEND_GPU_LANES_HIP

#include "backend/gpu/vendor.hip"

#include <string.h>

#define RAP_FN static __device__ __forceinline__
#define RAP_HOST_FN static __host__ __device__ __forceinline__

constexpr int GROUP_BITS = 5;
constexpr int GROUP_LANES = 1 << GROUP_BITS;

/* The logarithm, up to most_bits, of the fewest lanes that split a mean row so that each has at
 * most `per_lane` entries. */
RAP_HOST_FN int lane_bits_for(int64_t entries, int64_t rows, int per_lane, int most_bits)
{
    int bits = 0;
    while (bits < most_bits && (per_lane * rows << bits) < entries)
        bits++;
    return bits;
}

RAP_FN int lane_in_group()
{
    return int(threadIdx.x % GROUP_LANES);
}

RAP_FN int group_in_block()
{
    return int(threadIdx.x / GROUP_LANES);
}

RAP_FN int first_lane_in_wave()
{
    return int(threadIdx.x % unsigned(vendor::wave_size())) & ~(GROUP_LANES - 1);
}

/* Orders the group's accesses to shared memory. */
RAP_FN void group_barrier()
{
    vendor::group_barrier();
}

/* Bit l is lane l's vote. */
RAP_FN uint32_t group_ballot(bool vote)
{
    return uint32_t(vendor::ballot(vote) >> first_lane_in_wave());
}

RAP_FN bool group_any(bool vote)
{
    return group_ballot(vote) != 0;
}

RAP_FN uint32_t lanes_before()
{
    return (1U << lane_in_group()) - 1;
}

RAP_FN uint32_t lanes_through_this()
{
    return lanes_before() * 2 + 1;
}

/* The `value` of lane `from`, modulo 32. */
template <typename T> RAP_FN T group_shuffle(T value, int from)
{
    static_assert(sizeof(T) % 4 == 0, "shuffles move 32-bit words");
    uint32_t words[sizeof(T) / 4];
    __builtin_memcpy(words, &value, sizeof(T));
    for (uint32_t &word : words)
        word = vendor::shuffle(word, first_lane_in_wave() + (from & (GROUP_LANES - 1)));
    __builtin_memcpy(&value, words, sizeof(T));
    return value;
}

/* The sum over each run of `width` lanes (a power of two), in all of them, in a fixed order. */
template <typename T> RAP_FN T group_sum(T value, int width = GROUP_LANES)
{
    for (int stride = width / 2; stride > 0; stride /= 2)
        value = value + group_shuffle(value, lane_in_group() ^ stride);
    return value;
}

RAP_FN uint32_t group_or(uint32_t bits)
{
#ifdef RAP_VENDOR_HAS_GROUP_OPERATIONS
    return vendor::group_or(bits);
#else
    for (int stride = GROUP_LANES / 2; stride > 0; stride /= 2)
        bits |= group_shuffle(bits, lane_in_group() ^ stride);
    return bits;
#endif
}

/* The lanes that have this lane's value, and perhaps others that agree in its low BITS bits. */
template <int BITS> RAP_FN uint32_t lanes_alike(int value)
{
#ifdef RAP_VENDOR_HAS_GROUP_OPERATIONS
    return vendor::group_match(value);
#else
    uint32_t alike = ~0U;
#pragma unroll
    for (int bit = 0; bit < BITS; bit++) {
        const uint32_t set = group_ballot(value >> bit & 1);
        alike &= value >> bit & 1 ? set : ~set;
    }
    return alike;
#endif
}

/* The sum over this lane and those before it. */
template <typename T> RAP_FN T group_inclusive_scan(T value)
{
    for (int stride = 1; stride < GROUP_LANES; stride *= 2) {
        const T earlier = group_shuffle(value, lane_in_group() - stride);
        if (lane_in_group() >= stride)
            value = value + earlier;
    }
    return value;
}

#endif
