/* Chooses the rows' table sizes and subgroups of 4 to 32 lanes, and lays those over a grid. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SUBGROUP_SHAPES_HIP
#define RAP_SPGEMM_KERNELS_GPU_SUBGROUP_SHAPES_HIP

#include "backend/kernel.h"
#include "spgemm/kernels/gpu/bins.hip"
#include "spgemm/kernels/gpu/hash_table.hip"

/* The count stage sizes its tables by the number of products. The symbolic stage needs room only
 * for the columns, but sorts them in quadratic time, so it changes to the bitmap of long_rows.hip
 * sooner. */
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

/* Calls work(row) in every lane, with the row of its subgroup or -1. */
template <typename Work>
RAP_FN void for_rows_of_subgroups(binned_rows bin, int subgroup_bits, Work work)
{
    const int subgroups = GROUP_LANES >> subgroup_bits;
#pragma unroll 1
    for (int64_t first = group_in_grid() * subgroups; first < bin.count;
         first += groups_in_grid() * subgroups) {
        const int64_t k = first + (lane_in_group() >> subgroup_bits);
        work(rap_index(k < bin.count ? row_in_bin(bin, k) : -1));
        group_barrier();
    }
}

/* The logarithms of a table's places, its subgroup's lanes, and those of them that share a row of
 * B. */
struct subgroup_shape {
    int table_bits, subgroup_bits, b_bits;
};

/* Subgroups are as small as b_bits and lane_place_bits allow, unless that leaves the GPU idle. */
static inline subgroup_shape shape_for(const rap_queue *queue, int64_t rows, int table_bits,
                                       int lane_place_bits, int b_bits)
{
    int bits = int(min64(GROUP_BITS, max64(max64(RUN_BITS, b_bits), table_bits - lane_place_bits)));
    while (bits < GROUP_BITS && rows << bits < queue->processors * BUSY_THREADS)
        bits++;
    return {int(max64(table_bits, bits + RUN_BITS)), bits, b_bits};
}

RAP_FN product_subgroup subgroup_of_lane(subgroup_shape shape)
{
    return {lane_in_group() & ((1 << shape.subgroup_bits) - 1), shape.subgroup_bits, shape.b_bits};
}

/* A gap after each table puts the subgroups of a group on different banks. */
RAP_HOST_FN int places_per_subgroup(subgroup_shape shape)
{
    return (1 << shape.table_bits) + (1 << shape.subgroup_bits);
}

RAP_FN int subgroup_in_block(subgroup_shape shape)
{
    return int(threadIdx.x >> shape.subgroup_bits);
}

static inline grid grid_of_subgroups(int64_t rows, subgroup_shape shape, size_t place_bytes,
                                     size_t subgroup_bytes)
{
    const int subgroups = GROUP_LANES >> shape.subgroup_bits;
    return grid_of_groups(divide_up(rows, subgroups),
                          size_t(subgroups) *
                              (size_t(places_per_subgroup(shape)) * place_bytes + subgroup_bytes));
}

#endif
