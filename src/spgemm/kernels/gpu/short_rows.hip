/* The columns of short and medium rows, through hash tables. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SHORT_ROWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_SHORT_ROWS_HIP

#include "spgemm/kernels/gpu/hash_table.hip"

/* Returns how many of the columns that this lane inserted were new. */
RAP_FN int insert_row(const operands &in, int64_t i, team t, table_key *table, int table_bits)
{
    int count = 0;
    visit_rows(in, i, t,
               [&](const rap_index *columns, rap_offset length, int from, int stride, bool) {
                   for (wrapping j = wrapping(from); j < wrapping(length); j += wrapping(stride))
                       count += insert(table, table_bits, table_key(columns[j])).is_new;
               });
    return count;
}

/* With FILL writes the rows' columns, else their lengths. */
template <bool FILL>
static __global__ void short_rows_kernel(operands in, csr c, binned_rows bin, int table_bits,
                                         int team_bits, int b_bits)
{
    const int lanes = 1 << team_bits;
    const team t = {lane_in_group() & (lanes - 1), team_bits, b_bits};
    table_key *table = reinterpret_cast<table_key *>(vendor::shared_memory()) +
                       int(threadIdx.x >> team_bits) * places_per_team(table_bits, team_bits);
    for_rows_of_teams(bin, team_bits, [&](int64_t i) {
        for (int at = t.member; at < 1 << table_bits; at += lanes)
            table[at] = NO_KEY;
        group_barrier();
        int count = i >= 0 ? insert_row(in, i, t, table, table_bits) : 0;
        group_barrier();
        count = FILL ? compact<int>(table, nullptr, table_bits, t) : group_sum(count, lanes);
        for (int k = t.member; FILL && k < count; k += lanes)
            c.columns[c.offsets[i] + rank_among(table, count, table[k])] = rap_index(table[k]);
        if (!FILL && i >= 0 && t.member == 0)
            c.offsets[i] = count;
    });
}

template <bool FILL>
static void launch_short_rows(rap_queue *queue, const operands &in, int64_t products, csr c,
                              binned_rows bin, int table_bits)
{
    /* A lane for every 8 places of a table that is filled, or 16 of one that only counts. */
    const int team_bits = int(min64(5, max64(2, table_bits - (FILL ? 3 : 4))));
    launch(queue, short_rows_kernel<FILL>,
           grid_of_teams(bin.count, table_bits, team_bits, sizeof(table_key)), in, c, bin,
           table_bits, team_bits, bits_for_b(products, in.a.nnz, team_bits));
}

#endif
