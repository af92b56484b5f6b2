/* Serial scan and sort, which hold their callers to the rules of rocPRIM and CUB. */
#ifndef RAP_EMULATOR_PRIMITIVES_HPP
#define RAP_EMULATOR_PRIMITIVES_HPP

#include "emulator/device.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace emulator
{
template <typename... T> bool are_on_device(size_t n, const T *...arrays)
{
    return n == 0 || (is_on_device(arrays, n * sizeof(T)) && ...);
}

/* With a null `scratch`, only sets `bytes`. Otherwise checks the scratch, spoils it and runs. */
template <typename Work>
hipError_t run_primitive(void *scratch, size_t &bytes, size_t needed, bool valid, Work work)
{
    if (!scratch) {
        bytes = needed;
        return hipSuccess;
    }
    if (bytes < needed || !is_on_device(scratch, needed))
        return report(hipErrorInvalidValue, "a primitive's scratch is short or not device memory");
    if (!valid)
        return report(hipErrorInvalidValue,
                      "a primitive's array is short, aliased or not device memory");
    const device_access access;
    fill_with_garbage(scratch, needed);
    work();
    return hipSuccess;
}

/* Like the real ones, it grows with the number of tiles. */
inline size_t tile_state_bytes(size_t n)
{
    return 256 + n / 64;
}
} // namespace emulator

namespace vendor
{
template <typename T>
static hipError_t exclusive_scan(void *scratch, size_t &bytes, T *data, size_t n,
                                 hipStream_t /*on*/)
{
    return emulator::run_primitive(scratch, bytes, emulator::tile_state_bytes(n),
                                   emulator::are_on_device(n, data),
                                   [=] { std::exclusive_scan(data, data + n, data, T(0)); });
}

template <typename K, typename V>
static hipError_t sort_pairs(void *scratch, size_t &bytes, const K *keys, K *sorted_keys,
                             const V *values, V *sorted_values, size_t n, int bits,
                             hipStream_t /*on*/)
{
    const size_t needed = emulator::tile_state_bytes(n) + n * (sizeof(K) + sizeof(V));
    const bool valid = emulator::are_on_device(n, keys, sorted_keys, values, sorted_values) &&
                       keys != sorted_keys && values != sorted_values;
    return emulator::run_primitive(scratch, bytes, needed, valid, [=] {
        const K mask = K(~K(0)) >> (int(8 * sizeof(K)) - bits);
        std::vector<size_t> order(n);
        std::iota(order.begin(), order.end(), size_t(0));
        std::stable_sort(order.begin(), order.end(),
                         [=](size_t a, size_t b) { return (keys[a] & mask) < (keys[b] & mask); });
        for (size_t k = 0; k < n; k++) {
            sorted_keys[k] = keys[order[k]];
            sorted_values[k] = values[order[k]];
        }
    });
}
} // namespace vendor

#endif
