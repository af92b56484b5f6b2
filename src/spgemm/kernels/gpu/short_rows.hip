/* The columns of short rows, through hash tables. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SHORT_ROWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_SHORT_ROWS_HIP

#include "spgemm/kernels/gpu/subgroup_shapes.hip"
#include "spgemm/kernels/operands.h"

/* The logarithm of a table's places for each thread. On an H100, 3 and 5 are up to 4% slower. */
constexpr int KEY_PLACE_BITS = 4;

/* Loads a run at a time. Returns how many keys were new. */
RAP_FN int add_columns(row_share share, table_key *table, int table_bits)
{
    int count = 0;
#pragma unroll 1
    for (wrapping k = share.first; k < share.end; k += RUN * share.stride) {
        table_key keys[RUN];
#pragma unroll
        for (wrapping u = 0; u < RUN; u++)
            keys[u] = table_key(
                share.columns[k + u * share.stride < share.end ? k + u * share.stride : k]);
#pragma unroll
        for (wrapping u = 0; u < RUN; u++)
            if (k + u * share.stride < share.end)
                count += add_key(table, table_bits, keys[u]);
    }
    return count;
}

/* Returns how many of this thread's keys were new. */
RAP_FN int add_row(const operands &in, int64_t i, product_subgroup lanes, table_key *table,
                   int table_bits)
{
    int count = 0;
    visit_rows(in, i, lanes,
               [&](row_share share) { count += add_columns(share, table, table_bits); });
    return count;
}

RAP_FN void write_columns(table_key *table, int table_bits, product_subgroup lanes, csr c,
                          rap_index i)
{
    const int count = compact_keys(
        table, table_bits, lanes, [](int) { return 0; }, [](int, int) {});
    rap_index *columns = c.columns + (count ? c.offsets[i] : 0);
#pragma unroll 1
    for (int k = lanes.lane; k < count; k += 1 << lanes.bits)
        columns[rank_among(table, count, table[k])] = rap_index(table[k]);
}

/* With FILL writes the rows' columns, else their lengths. */
template <bool FILL>
static __global__ void short_rows_kernel(operands in, csr c, binned_rows bin, subgroup_shape shape)
{
    const product_subgroup lanes = subgroup_of_lane(shape);
    table_key *table = reinterpret_cast<table_key *>(vendor::shared_memory()) +
                       subgroup_in_block(shape) * places_per_subgroup(shape);
    for_rows_of_subgroups(bin, lanes.bits, [&](rap_index i) {
        fill_table(table, shape.table_bits, lanes, NO_KEY);
        group_barrier();
        int count = i >= 0 ? add_row(in, i, lanes, table, shape.table_bits) : 0;
        group_barrier();
        if (FILL)
            write_columns(table, shape.table_bits, lanes, c, i);
        else
            count = group_sum(count, 1 << lanes.bits);
        if (!FILL && i >= 0 && lanes.lane == 0)
            c.offsets[i] = count;
    });
}

template <bool FILL>
static void launch_short_rows(rap_queue *queue, const operands &in, int64_t products, csr c,
                              binned_rows bin, int table_bits)
{
    const subgroup_shape shape = shape_for(queue, bin.count, table_bits, KEY_PLACE_BITS,
                                           lane_bits_for(products, in.a.nnz, RUN, GROUP_BITS));
    launch(queue, short_rows_kernel<FILL>,
           grid_of_subgroups(bin.count, shape, sizeof(table_key), 0), in, c, bin, shape);
}

#endif
