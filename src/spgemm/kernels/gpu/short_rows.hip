/* The columns of short and medium rows: 4 to 32 lanes share a hash table in shared memory. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SHORT_ROWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_SHORT_ROWS_HIP

#include "spgemm/kernels/gpu/bins.hip"
#include "spgemm/kernels/gpu/row_columns.hip"
#include "spgemm/kernels/gpu/schedule.hip"

using table_key = std::conditional_t<sizeof(rap_index) == 4, unsigned, unsigned long long>;
constexpr table_key NO_KEY = ~table_key(0);

/* Whether the column was new. */
RAP_FN bool insert(table_key *table, int table_bits, table_key column)
{
    const uint32_t folded = uint32_t(column) ^ uint32_t(uint64_t(column) >> 32);
    for (uint32_t at = folded * 0x9e3779b1U >> (32 - table_bits);;
         at = (at + 1) & ((1U << table_bits) - 1)) {
        const table_key found = atomicCAS(&table[at], NO_KEY, column);
        if (found == NO_KEY || found == column)
            return found == NO_KEY;
    }
}

/* Moves the table's keys to its front, and returns their number. */
RAP_FN int compact(table_key *table, int table_bits, team t)
{
    const int lanes = 1 << t.bits;
    const int first_lane = lane_in_group() - t.member;
    int count = 0;
    for (int at = t.member; at < 1 << table_bits; at += lanes) {
        const table_key key = table[at];
        const uint32_t used = group_ballot(key != NO_KEY) >> first_lane & ~0U >> (32 - lanes);
        group_barrier();
        if (key != NO_KEY)
            table[count + __popc(used & ((1U << t.member) - 1))] = key;
        count += __popc(used);
    }
    group_barrier();
    return count;
}

/* A key's place is the number of smaller ones. */
RAP_FN void write_sorted(const table_key *keys, int count, team t, rap_index *columns)
{
    for (int k = t.member; k < count; k += 1 << t.bits) {
        const table_key key = keys[k];
        int rank = 0;
#pragma unroll 4
        for (int other = 0; other < count; other++)
            rank += keys[other] < key;
        columns[rank] = rap_index(key);
    }
}

/* With FILL writes the rows' columns, else their lengths. */
template <bool FILL>
static __global__ void short_rows_kernel(operands in, csr c, binned_rows bin, int table_bits,
                                         int team_bits, int b_bits)
{
    const team t = {lane_in_group() & ((1 << team_bits) - 1), team_bits, b_bits};
    table_key *table = reinterpret_cast<table_key *>(vendor::shared_memory()) +
                       (threadIdx.x >> team_bits << table_bits);
    for (int64_t first = thread_in_grid() - lane_in_group(); (first >> team_bits) < bin.count;
         first += threads_in_grid()) {
        const int64_t k = (first + lane_in_group()) >> team_bits;
        const int64_t i = k < bin.count ? row_in_bin(bin, k) : -1;
        for (int at = t.member; at < 1 << table_bits; at += 1 << team_bits)
            table[at] = NO_KEY;
        group_barrier();
        int count = 0;
        if (i >= 0)
            visit_rows(
                in, i, t,
                [&](const rap_index *columns, rap_offset length, int from, int stride, bool) {
                    for (wrapping j = wrapping(from); j < wrapping(length); j += wrapping(stride))
                        count += insert(table, table_bits, table_key(columns[j]));
                });
        group_barrier();
        count = FILL ? compact(table, table_bits, t) : group_sum(count, 1 << team_bits);
        if (FILL && i >= 0)
            write_sorted(table, count, t, c.columns + c.offsets[i]);
        if (!FILL && i >= 0 && t.member == 0)
            c.offsets[i] = count;
        group_barrier();
    }
}

/* Counting sizes its tables by the products, filling by the far fewer columns. */
template <bool FILL>
static void launch_short_rows(rap_queue *queue, const operands &in, int64_t products, csr c,
                              binned_rows bin, int table_bits)
{
    const int team_bits =
        int(min64(5, max64(2, table_bits - (FILL ? tune("T_FILL", 3) : tune("T_COUNT", 4)))));
    const int rows_per_group = GROUP_LANES >> team_bits;
    launch(queue, short_rows_kernel<FILL>,
           grid_of_groups(divide_up(bin.count, rows_per_group),
                          size_t(rows_per_group) * sizeof(table_key) << table_bits),
           in, c, bin, table_bits, team_bits, bits_for_b(products, in.a.nnz, team_bits));
}

#endif
