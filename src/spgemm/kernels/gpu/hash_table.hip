/* A table of one row's columns in shared memory, which a subgroup of threads fills. */
#ifndef RAP_SPGEMM_KERNELS_GPU_HASH_TABLE_HIP
#define RAP_SPGEMM_KERNELS_GPU_HASH_TABLE_HIP

#include "backend/kernel.h"
#include "spgemm/kernels/gpu/row_columns.hip"
#include "spgemm/kernels/gpu/schedule.hip"

/* Greater than any column, yet with the top bit clear. */
using table_key = std::conditional_t<sizeof(rap_index) == 4, unsigned, unsigned long long>;
constexpr table_key NO_KEY = RAP_INDEX_MAX;

constexpr uint32_t GOLDEN_RATIO = 0x9e3779b1U;

/* The hash's top bits are the column's place in the table. */
RAP_FN uint32_t hash_of(table_key column)
{
    return (uint32_t(column) ^ uint32_t(uint64_t(column) >> 32)) * GOLDEN_RATIO;
}

/* Returns whether the table gained a key. The smaller of two keys keeps a place and the other moves
 * on (Amble and Knuth, 1974), since on an H100 atomicMin takes half the time of atomicCAS. */
RAP_FN bool add_key(table_key *table, int table_bits, table_key key)
{
    uint32_t at = hash_of(key) >> (32 - table_bits);
    table_key found = atomicMin(&table[at], key);
    while (found != NO_KEY && found != key) {
        key = found > key ? found : key;
        at = (at + 1) & ((1U << table_bits) - 1);
        found = atomicMin(&table[at], key);
    }
    return found == NO_KEY;
}

/* Inserts the key and returns its place, which does not change afterwards. A group waits for its
 * slowest lane, so the probes follow a pseudo-random sequence of full period, which forms no
 * clusters. */
RAP_FN uint32_t place_key(table_key *table, int table_bits, table_key key)
{
    for (uint32_t hash = hash_of(key);; hash = hash * GOLDEN_RATIO + 1) {
        const uint32_t at = hash >> (32 - table_bits);
        const table_key found = atomicCAS(&table[at], NO_KEY, key);
        if (found == NO_KEY || found == key)
            return at;
    }
}

/* A lane loads a run of items before it uses the first. */
constexpr int RUN_BITS = 2;
constexpr int RUN = 1 << RUN_BITS;

template <typename T> struct alignas(16) widest_store {
    T items[16 / sizeof(T)];
};

template <typename T>
RAP_FN void fill_table(T *table, int table_bits, product_subgroup lanes, T item)
{
    widest_store<T> store;
    for (T &place : store.items)
        place = item;
    const int stores = int((sizeof(T) << table_bits) / sizeof store);
#pragma unroll 1
    for (int at = lanes.lane; at < stores; at += 1 << lanes.bits)
        reinterpret_cast<widest_store<T> *>(table)[at] = store;
}

/* Moves the keys to the table's front, and ends them with two runs of NO_KEY. Calls move(to,
 * load(from)) for the data that goes with each key. Returns their number. */
template <typename Load, typename Move>
RAP_FN int compact_keys(table_key *table, int table_bits, product_subgroup lanes, Load load,
                        Move move)
{
    const uint32_t in_subgroup = ~0U >> (GROUP_LANES - (1 << lanes.bits))
                                            << (lane_in_group() - lanes.lane);
    int count = 0;
#pragma unroll 1
    for (int first = 0; first < 1 << table_bits; first += RUN << lanes.bits) {
        table_key keys[RUN];
        decltype(load(0)) loaded[RUN];
#pragma unroll
        for (int u = 0; u < RUN; u++) {
            keys[u] = table[first + lanes.lane + (u << lanes.bits)];
            loaded[u] = load(first + lanes.lane + (u << lanes.bits));
        }
        group_barrier();
#pragma unroll
        for (int u = 0; u < RUN; u++) {
            const uint32_t used = group_ballot(keys[u] != NO_KEY) & in_subgroup;
            const int to = count + __popc(used & lanes_before());
            if (keys[u] != NO_KEY)
                table[to] = keys[u];
            if (keys[u] != NO_KEY)
                move(to, loaded[u]);
            count += __popc(used);
        }
    }
    if (lanes.lane < RUN)
        table[count + lanes.lane] = table[count + RUN + lanes.lane] = NO_KEY;
    group_barrier();
    return count;
}

/* A key's place in sorted order. The sign of a difference costs less than a comparison. */
RAP_FN int rank_among(const table_key *keys, int count, table_key key)
{
    int rank = 0;
    const table_key *end = keys + count;
#pragma unroll 1
    do {
        table_key others[2 * RUN];
        __builtin_memcpy(others, __builtin_assume_aligned(keys, 16), sizeof others);
        for (const table_key other : others)
            rank += int((other - key) >> (8 * sizeof key - 1));
        keys += 2 * RUN;
    } while (keys < end);
    return rank;
}

#endif
