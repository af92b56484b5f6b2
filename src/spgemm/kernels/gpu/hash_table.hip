/* A table of one row's columns in shared memory, which a team of 4 to 32 lanes fills. */
#ifndef RAP_SPGEMM_KERNELS_GPU_HASH_TABLE_HIP
#define RAP_SPGEMM_KERNELS_GPU_HASH_TABLE_HIP

#include "spgemm/kernels/gpu/bins.hip"
#include "spgemm/kernels/gpu/row_columns.hip"
#include "spgemm/kernels/gpu/schedule.hip"

/* Greater than any column, yet with the top bit clear. */
using table_key = std::conditional_t<sizeof(rap_index) == 4, unsigned, unsigned long long>;
constexpr table_key NO_KEY = RAP_INDEX_MAX;

/* Counting sizes its tables by the products. Filling needs room for the columns alone, but sorts
 * them in quadratic time, so it turns to the bitmap sooner. */
constexpr int MAX_COUNT_TABLE_BITS = 12;
constexpr int MAX_FILL_TABLE_BITS = 10;
static_assert(MAX_COUNT_TABLE_BITS - MIN_TABLE_BITS < LONG_BIN, "each table size has a bin");

RAP_HOST_FN int bin_for_fill(int64_t length)
{
    return bin_for(2 * length, MAX_FILL_TABLE_BITS);
}

/* In a shared bin, a typical row fills at most two fifths of its table, and the longest three
 * quarters. */
static inline void bin_rows_to_fill(rap_queue *queue, csr c, int64_t longest, void *workspace,
                                    binned_rows (&bins)[BINS])
{
    if (bin_for_fill(longest) != LONG_BIN && can_share_bin(queue, c.rows, {c.nnz, longest})) {
        const int64_t typical = min64(longest, divide_up(c.nnz + c.nnz / 4, max64(1, c.rows)));
        bins[max64(bin_for_fill(typical), bin_for(divide_up(4 * longest, 3), MAX_FILL_TABLE_BITS))]
            .count = c.rows;
        return;
    }
    bin_rows(
        queue, c.rows, [=] __device__(int64_t i) -> int { return bin_for_fill(row_length(c, i)); },
        static_cast<rap_index *>(workspace), bins);
}

constexpr uint32_t GOLDEN_RATIO = 0x9e3779b1U;

/* Its top bits are the column's place. */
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

/* Gives the key a place that it keeps. A group waits for its unluckiest lane, so the probes jump
 * about, in a sequence of full period, and form no clusters. */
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

template <typename T> RAP_FN void fill_table(T *table, int table_bits, team t, T item)
{
    widest_store<T> store;
    for (T &place : store.items)
        place = item;
    const int stores = int((sizeof(T) << table_bits) / sizeof store);
#pragma unroll 1
    for (int at = t.member; at < stores; at += 1 << t.bits)
        reinterpret_cast<widest_store<T> *>(table)[at] = store;
}

/* Moves the keys to the table's front, calling move(to, load(from)) for what goes with each, and
 * ends them with two runs of NO_KEY. Returns their number. */
template <typename Load, typename Move>
RAP_FN int compact(table_key *table, int table_bits, team t, Load load, Move move)
{
    const uint32_t in_team = ~0U >> (GROUP_LANES - (1 << t.bits)) << (lane_in_group() - t.member);
    int count = 0;
#pragma unroll 1
    for (int first = 0; first < 1 << table_bits; first += RUN << t.bits) {
        table_key keys[RUN];
        decltype(load(0)) loaded[RUN];
#pragma unroll
        for (int u = 0; u < RUN; u++) {
            keys[u] = table[first + t.member + (u << t.bits)];
            loaded[u] = load(first + t.member + (u << t.bits));
        }
        group_barrier();
#pragma unroll
        for (int u = 0; u < RUN; u++) {
            const uint32_t used = group_ballot(keys[u] != NO_KEY) & in_team;
            const int to = count + __popc(used & lanes_before());
            if (keys[u] != NO_KEY)
                table[to] = keys[u];
            if (keys[u] != NO_KEY)
                move(to, loaded[u]);
            count += __popc(used);
        }
    }
    if (t.member < RUN)
        table[count + t.member] = table[count + RUN + t.member] = NO_KEY;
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

/* Calls work(row) in every lane, with the row of its team or -1. */
template <typename Work> RAP_FN void for_rows_of_teams(binned_rows bin, int team_bits, Work work)
{
    const int teams = GROUP_LANES >> team_bits;
#pragma unroll 1
    for (int64_t first = group_in_grid() * teams; first < bin.count;
         first += groups_in_grid() * teams) {
        const int64_t k = first + (lane_in_group() >> team_bits);
        work(rap_index(k < bin.count ? row_in_bin(bin, k) : -1));
        group_barrier();
    }
}

/* The logarithms of a table's places, its team's lanes, and those of them that share a row of B. */
struct team_shape {
    int table_bits, team_bits, b_bits;
};

/* Teams are as small as the lanes for B and the places for each lane allow, unless that leaves the
 * GPU idle. */
static inline team_shape shape_for(const rap_queue *queue, int64_t rows, int table_bits,
                                   int lane_place_bits, int b_bits)
{
    int bits = int(min64(GROUP_BITS, max64(max64(RUN_BITS, b_bits), table_bits - lane_place_bits)));
    while (bits < GROUP_BITS && rows << bits < queue->processors * BUSY_THREADS)
        bits++;
    return {int(max64(table_bits, bits + RUN_BITS)), bits, b_bits};
}

RAP_FN team team_of_lane(team_shape shape)
{
    return {lane_in_group() & ((1 << shape.team_bits) - 1), shape.team_bits, shape.b_bits};
}

/* A gap after each table puts the teams of a group on different banks. */
RAP_HOST_FN int places_per_team(team_shape shape)
{
    return (1 << shape.table_bits) + (1 << shape.team_bits);
}

RAP_FN int team_in_block(team_shape shape)
{
    return int(threadIdx.x >> shape.team_bits);
}

static inline grid grid_of_teams(int64_t rows, team_shape shape, size_t place_bytes,
                                 size_t team_bytes)
{
    const int teams = GROUP_LANES >> shape.team_bits;
    return grid_of_groups(divide_up(rows, teams),
                          size_t(teams) *
                              (size_t(places_per_team(shape)) * place_bytes + team_bytes));
}

#endif
