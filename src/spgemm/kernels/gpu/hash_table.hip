/* A table of one row's columns in shared memory, which a team of 4 to 32 lanes fills. */
#ifndef RAP_SPGEMM_KERNELS_GPU_HASH_TABLE_HIP
#define RAP_SPGEMM_KERNELS_GPU_HASH_TABLE_HIP

#include "spgemm/kernels/gpu/bins.hip"
#include "spgemm/kernels/gpu/row_columns.hip"
#include "spgemm/kernels/gpu/schedule.hip"

using table_key = std::conditional_t<sizeof(rap_index) == 4, unsigned, unsigned long long>;
constexpr table_key NO_KEY = ~table_key(0);

/* Counting sizes its tables by the products. Filling needs room for the columns alone, but sorts
 * them in quadratic time, so it turns to the bitmap sooner. */
constexpr int MAX_COUNT_TABLE_BITS = 12;
constexpr int MAX_FILL_TABLE_BITS = 10;
static_assert(MAX_COUNT_TABLE_BITS - MIN_TABLE_BITS < LONG_BIN, "each table size has a bin");

RAP_FN int bin_for_fill(csr c, int64_t i)
{
    return bin_for(2 * int64_t(row_length(c, i)), MAX_FILL_TABLE_BITS);
}

struct table_place {
    uint32_t at;
    bool is_new;
};

RAP_FN table_place insert(table_key *table, int table_bits, table_key column)
{
    const uint32_t folded = uint32_t(column) ^ uint32_t(uint64_t(column) >> 32);
    for (uint32_t at = folded * 0x9e3779b1U >> (32 - table_bits);;
         at = (at + 1) & ((1U << table_bits) - 1)) {
        const table_key found = atomicCAS(&table[at], NO_KEY, column);
        if (found == NO_KEY || found == column)
            return {at, found == NO_KEY};
    }
}

constexpr int KEYS_PER_LOAD = 4;

struct alignas(16) key_run {
    table_key keys[KEYS_PER_LOAD];
};

/* Moves the keys to the table's front, with their payloads if there are any, and ends them with a
 * run of NO_KEY. Returns their number. */
template <typename Payload>
RAP_FN int compact(table_key *table, Payload *payloads, int table_bits, team t)
{
    const int lanes = 1 << t.bits;
    const int first_lane = lane_in_group() - t.member;
    int count = 0;
    for (int first = 0; first < 1 << table_bits; first += lanes) {
        const table_key key = table[first + t.member];
        const Payload payload = payloads ? payloads[first + t.member] : Payload();
        const uint32_t used = group_ballot(key != NO_KEY) >> first_lane & ~0U >> (32 - lanes);
        const int to = count + __popc(used & ((1U << t.member) - 1));
        group_barrier();
        if (key != NO_KEY)
            table[to] = key;
        if (key != NO_KEY && payloads)
            payloads[to] = payload;
        count += __popc(used);
    }
    if (t.member < KEYS_PER_LOAD)
        table[count + t.member] = NO_KEY;
    group_barrier();
    return count;
}

/* A key's place in sorted order. */
RAP_FN int rank_among(const table_key *keys, int count, table_key key)
{
    int rank = 0;
    for (int first = 0; first < count; first += KEYS_PER_LOAD) {
        key_run run;
        __builtin_memcpy(&run, __builtin_assume_aligned(keys + first, alignof(key_run)),
                         sizeof run);
        for (const table_key other : run.keys)
            rank += other < key;
    }
    return rank;
}

/* Calls work(row) in every lane, with the row of its team or -1. */
template <typename Work> RAP_FN void for_rows_of_teams(binned_rows bin, int team_bits, Work work)
{
    for (int64_t first = group_in_grid() * GROUP_LANES; (first >> team_bits) < bin.count;
         first += threads_in_grid()) {
        const int64_t k = (first + lane_in_group()) >> team_bits;
        work(k < bin.count ? row_in_bin(bin, k) : -1);
        group_barrier();
    }
}

/* A gap after each table puts the teams of a group on different banks. */
RAP_HOST_FN int places_per_team(int table_bits, int team_bits)
{
    return (1 << table_bits) + (1 << team_bits);
}

static inline grid grid_of_teams(int64_t rows, int table_bits, int team_bits, size_t place_bytes)
{
    const int teams_per_group = GROUP_LANES >> team_bits;
    const int places = teams_per_group * places_per_team(table_bits, team_bits);
    return grid_of_groups(divide_up(rows, teams_per_group), size_t(places) * place_bytes);
}

#endif
