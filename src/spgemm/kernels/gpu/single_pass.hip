/* C's columns and values in one pass, for a product that is used once.
 *
 * A subgroup splits into subcrews. At each step the subcrews take consecutive entries of the
 * subgroup's row of A and spread over their rows of B, whose columns are distinct. They find their
 * places together, but add in turn, so the sums are those of the other methods. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SINGLE_PASS_HIP
#define RAP_SPGEMM_KERNELS_GPU_SINGLE_PASS_HIP

#include "spgemm/kernels/gpu/subgroup_shapes.hip"
#include "spgemm/kernels/operands.h"

/* An entry of A with its row of B. */
struct alignas(16) scaled_row {
    rap_value factor;
    wrapping begin, end;
};

struct row_table {
    scaled_row *batch; /* one for each lane of the subgroup */
    rap_value *sums;
    table_key *keys;
    int bits;
};

struct product {
    table_key column; /* NO_KEY if there is none */
    rap_value value;
};

/* Past the row's end it loads B's first entry, so that no load waits behind a branch. */
RAP_FN product product_at(csr b, scaled_row row, wrapping k)
{
    const wrapping safe = k < row.end ? k : 0;
    return {table_key(b.columns[safe]) | (k < row.end ? 0 : NO_KEY), row.factor * b.values[safe]};
}

/* For rows of B that are longer than a subcrew: the whole subgroup takes each in turn. */
RAP_FN void add_long_rows(csr b, const scaled_row *rows, int count, product_subgroup lanes,
                          row_table table)
{
    const wrapping stride = wrapping(1) << lanes.bits;
#pragma unroll 1
    for (int n = 0; n < count; n++) {
        const scaled_row row = rows[n];
#pragma unroll 1
        for (wrapping k = row.begin + wrapping(lanes.lane); k < row.end; k += 2 * stride) {
            const product pair[] = {product_at(b, row, k), product_at(b, row, k + stride)};
            for (const product one : pair)
                if (one.column != NO_KEY)
                    table.sums[place_key(table.keys, table.bits, one.column)] += one.value;
        }
        group_barrier();
    }
}

RAP_FN void add_step(product mine, int inner_subgroup, int inner_subgroups, row_table table)
{
    const int my_turn = mine.column == NO_KEY ? -1 : inner_subgroup;
    rap_value *sum = table.sums;
    if (mine.column != NO_KEY)
        sum += place_key(table.keys, table.bits, mine.column);
    if (my_turn == 0)
        *sum += mine.value;
    group_barrier();
#pragma unroll 1
    for (int turn = 1; turn < inner_subgroups; turn++) {
        if (my_turn == turn)
            *sum += mine.value;
        group_barrier();
    }
}

/* A run of steps, loaded together. */
RAP_FN void add_short_rows(csr b, const scaled_row *rows, product_subgroup lanes, row_table table)
{
    const int inner_subgroups = 1 << (lanes.bits - lanes.b_bits);
    const int inner_subgroup = lanes.lane >> lanes.b_bits;
    product products[RUN];
#pragma unroll
    for (int u = 0; u < RUN; u++) {
        const scaled_row row = rows[u * inner_subgroups + inner_subgroup];
        products[u] =
            product_at(b, row, row.begin + wrapping(lanes.lane & ((1 << lanes.b_bits) - 1)));
    }
#pragma unroll
    for (const product mine : products)
        add_step(mine, inner_subgroup, inner_subgroups, table);
}

/* `mine` is this lane's part of the batch; `left` counts A's entries from the batch on. */
RAP_FN void add_batch(csr b, scaled_row mine, rap_offset left, product_subgroup lanes,
                      row_table table)
{
    const int run_bits = RUN_BITS + lanes.bits - lanes.b_bits;
    const int needs_subgroup =
        mine.end - mine.begin > wrapping(1) << lanes.b_bits ? lanes.lane >> run_bits : -1;
    table.batch[lanes.lane] = mine;
    group_barrier();
    int run = 0;
#pragma unroll 1
    do {
        if (group_any(needs_subgroup == run))
            add_long_rows(b, table.batch + (run << run_bits), 1 << run_bits, lanes, table);
        else
            add_short_rows(b, table.batch + (run << run_bits), lanes, table);
    } while (++run < 1 << (lanes.b_bits - RUN_BITS) && group_any(run << run_bits < left));
}

RAP_FN scaled_row scaled_row_at(const operands &in, wrapping entry)
{
    const rap_offset *row = in.b.offsets + in.a.columns[entry];
    return {in.a.values[entry], wrapping(row[0]), wrapping(row[1])};
}

RAP_FN void add_products(const operands &in, rap_index i, product_subgroup lanes, row_table table)
{
    wrapping entry = i < 0 ? 0 : wrapping(in.a.offsets[i]) + wrapping(lanes.lane);
    rap_offset left = i < 0 ? 0 : row_length(in.a, i);
#pragma unroll 1
    while (group_any(left > 0)) {
        add_batch(in.b, lanes.lane < left ? scaled_row_at(in, entry) : scaled_row(), left, lanes,
                  table);
        entry += wrapping(1) << lanes.bits;
        left -= 1 << lanes.bits;
    }
}

RAP_FN void write_row(row_table table, product_subgroup lanes, rap_value alpha, csr c, rap_index i)
{
    const int count = sell(
        table.keys, table.bits, lanes, [&](int from) { return table.sums[from]; },
        [&](int to, rap_value sum) { table.sums[to] = sum; });
    const rap_offset begin = count ? c.offsets[i] : 0;
#pragma unroll 1
    for (int k = lanes.lane; k < count; k += 1 << lanes.bits) {
        const table_key key = table.keys[k];
        const rap_offset at = begin + rank_among(table.keys, count, key);
        c.columns[at] = rap_index(key);
        c.values[at] = alpha * table.sums[k];
    }
}

/* A gap after each batch puts the subcrews of a group on different banks. */
RAP_HOST_FN int batch_places(subgroup_shape shape)
{
    return (1 << shape.subgroup_bits) + (1 << (shape.subgroup_bits - shape.b_bits));
}

/* A block's shared memory holds all subgroups' batches, then their sums, then their keys. */
RAP_FN row_table table_of_subgroup(subgroup_shape shape)
{
    const int subgroups = int(blockDim.x >> shape.subgroup_bits);
    scaled_row *batches = reinterpret_cast<scaled_row *>(vendor::shared_memory());
    rap_value *sums = reinterpret_cast<rap_value *>(batches + subgroups * batch_places(shape));
    table_key *keys = reinterpret_cast<table_key *>(sums + subgroups * places_per_subgroup(shape));
    const int first = subgroup_in_block(shape) * places_per_subgroup(shape);
    return {batches + subgroup_in_block(shape) * batch_places(shape), sums + first, keys + first,
            shape.table_bits};
}

static __global__ void single_pass_kernel(operands in, rap_scalar alpha, csr c, binned_rows bin,
                                          subgroup_shape shape)
{
    const product_subgroup lanes = subgroup_of_lane(shape);
    const row_table table = table_of_subgroup(shape);
    for_rows_of_subgroups(bin, lanes.bits, [&](rap_index i) {
        fill_table(table.keys, table.bits, lanes, NO_KEY);
        fill_table(table.sums, table.bits, lanes, rap_value());
        group_barrier();
        add_products(in, i, lanes, table);
        write_row(table, lanes, load_scalar(alpha), c, i);
    });
}

/* The logarithm of a table's places for each lane. On an H100, 2 and 4 are up to 7% slower. */
constexpr int SUM_PLACE_BITS = 3;

static bool fill_and_multiply(rap_queue *queue, const rap_operands *given,
                              const rap_spgemm_layout *layout, rap_scalar alpha,
                              rap_local_csr *result, void *workspace)
{
    const operands in = typed_operands(given);
    const csr c = typed(*result);
    if (given->b.may_repeat || bin_for_fill(layout->longest_row) == LONG_BIN)
        return false;
    binned_rows bins[BINS] = {};
    bin_rows_to_fill(queue, c, layout->longest_row, workspace, bins);
    const int b_bits =
        int(max64(RUN_BITS, lane_bits_for(layout->products, in.a.nnz, 1, GROUP_BITS)));
    for (int bits = MIN_TABLE_BITS; bits <= MAX_FILL_TABLE_BITS; bits++) {
        const binned_rows bin = bins[bits - MIN_TABLE_BITS];
        const subgroup_shape shape = shape_for(queue, bin.count, bits, SUM_PLACE_BITS, b_bits);
        launch(queue, single_pass_kernel,
               grid_of_subgroups(bin.count, shape, sizeof(rap_value) + sizeof(table_key),
                                 size_t(batch_places(shape)) * sizeof(scaled_row)),
               in, alpha, c, bin, shape);
    }
    result->sorted = true;
    return true;
}

#endif
