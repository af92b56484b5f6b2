/* C's columns and values in one pass, for a product that is used once.
 *
 * A subgroup has a row of C, and splits into parts. The parts take consecutive entries of the row
 * of A, and each gives its lanes the entries of its row of B, whose columns are distinct. All parts
 * find their places in the hash table at once, but they add one after the other, so the sums have
 * the same bits as with a plan. */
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
    scaled_row *chunk; /* one for each lane of the subgroup */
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

/* For rows of B with more entries than a part has lanes: the whole subgroup takes each in turn. */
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

RAP_FN void add_part_by_part(product mine, int part, int parts, row_table table)
{
    const int my_turn = mine.column == NO_KEY ? -1 : part;
    rap_value *sum = table.sums;
    if (mine.column != NO_KEY)
        sum += place_key(table.keys, table.bits, mine.column);
    if (my_turn == 0)
        *sum += mine.value;
    group_barrier();
#pragma unroll 1
    for (int turn = 1; turn < parts; turn++) {
        if (my_turn == turn)
            *sum += mine.value;
        group_barrier();
    }
}

/* Each part takes RUN rows of B, which are loaded together. */
RAP_FN void add_short_rows(csr b, const scaled_row *rows, product_subgroup lanes, row_table table)
{
    const int parts = 1 << (lanes.bits - lanes.b_bits);
    const int part = lanes.lane >> lanes.b_bits;
    product products[RUN];
#pragma unroll
    for (int u = 0; u < RUN; u++) {
        const scaled_row row = rows[u * parts + part];
        products[u] =
            product_at(b, row, row.begin + wrapping(lanes.lane & ((1 << lanes.b_bits) - 1)));
    }
#pragma unroll
    for (const product mine : products)
        add_part_by_part(mine, part, parts, table);
}

/* `mine` is this lane's row of the chunk; `left` counts A's entries from the chunk on. */
RAP_FN void add_chunk(csr b, scaled_row mine, rap_offset left, product_subgroup lanes,
                      row_table table)
{
    const int run_bits = RUN_BITS + lanes.bits - lanes.b_bits;
    const int needs_subgroup =
        mine.end - mine.begin > wrapping(1) << lanes.b_bits ? lanes.lane >> run_bits : -1;
    table.chunk[lanes.lane] = mine;
    group_barrier();
    int run = 0;
#pragma unroll 1
    do {
        if (group_any(needs_subgroup == run))
            add_long_rows(b, table.chunk + (run << run_bits), 1 << run_bits, lanes, table);
        else
            add_short_rows(b, table.chunk + (run << run_bits), lanes, table);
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
        add_chunk(in.b, lanes.lane < left ? scaled_row_at(in, entry) : scaled_row(), left, lanes,
                  table);
        entry += wrapping(1) << lanes.bits;
        left -= 1 << lanes.bits;
    }
}

RAP_FN void write_row(row_table table, product_subgroup lanes, rap_value alpha, csr c, rap_index i)
{
    const int count = compact_keys(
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

/* A gap after each chunk puts the parts of a group's subgroups on different banks. */
RAP_HOST_FN int chunk_places(subgroup_shape shape)
{
    return (1 << shape.subgroup_bits) + (1 << (shape.subgroup_bits - shape.b_bits));
}

/* A thread block's shared memory holds all subgroups' chunks, then their sums, then their keys. */
RAP_FN row_table table_of_subgroup(subgroup_shape shape)
{
    const int subgroups = int(blockDim.x >> shape.subgroup_bits);
    scaled_row *chunks = reinterpret_cast<scaled_row *>(vendor::shared_memory());
    rap_value *sums = reinterpret_cast<rap_value *>(chunks + subgroups * chunk_places(shape));
    table_key *keys = reinterpret_cast<table_key *>(sums + subgroups * places_per_subgroup(shape));
    const int first = subgroup_in_block(shape) * places_per_subgroup(shape);
    return {chunks + subgroup_in_block(shape) * chunk_places(shape), sums + first, keys + first,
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
                                 size_t(chunk_places(shape)) * sizeof(scaled_row)),
               in, alpha, c, bin, shape);
    }
    result->sorted = true;
    return true;
}

#endif
