/* The lengths of rows with many products. A lane group alone on so large a table would leave most
 * of a multiprocessor idle, so a thread block shares it. */
#ifndef RAP_SPGEMM_KERNELS_GPU_MEDIUM_ROWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_MEDIUM_ROWS_HIP

#include "spgemm/kernels/gpu/short_rows.hip"
#include "spgemm/kernels/operands.h"

constexpr int MAX_GROUP_TABLE_BITS = GROUP_BITS + KEY_PLACE_BITS;
static_assert(1 << (MAX_COUNT_TABLE_BITS - KEY_PLACE_BITS) <= BLOCK_THREADS,
              "one thread block is enough");

static __global__ void __launch_bounds__(BLOCK_THREADS)
    medium_rows_kernel(operands in, csr c, binned_rows bin, subgroup_shape shape)
{
    const product_subgroup lanes = {int(threadIdx.x), shape.subgroup_bits, shape.b_bits};
    table_key *table = reinterpret_cast<table_key *>(vendor::shared_memory());
    int *length = reinterpret_cast<int *>(table + (1 << shape.table_bits));
    for (int64_t k = blockIdx.x; k < bin.count; k += gridDim.x) {
        const int64_t i = row_in_bin(bin, k);
        fill_table(table, shape.table_bits, lanes, NO_KEY);
        if (lanes.lane == 0)
            *length = 0;
        __syncthreads();
        const int count = group_sum(add_row(in, i, lanes, table, shape.table_bits));
        if (lane_in_group() == 0)
            atomicAdd(length, count);
        __syncthreads();
        if (lanes.lane == 0)
            c.offsets[i] = *length;
    }
}

static void count_medium_rows(rap_queue *queue, const operands &in, int64_t products, csr c,
                              binned_rows bin, int table_bits)
{
    const int subgroup_bits = table_bits - KEY_PLACE_BITS;
    const grid blocks = {bin.count, 1 << subgroup_bits,
                         (sizeof(table_key) << table_bits) + sizeof(int)};
    launch(queue, medium_rows_kernel, blocks, in, c, bin,
           subgroup_shape{table_bits, subgroup_bits,
                          lane_bits_for(products, in.a.nnz, RUN, subgroup_bits)});
}

#endif
