/* C's columns and values in one pass, for a product that is used once. A team takes the entries of
 * its row of A in order and spreads over each row of B, whose columns are distinct. So its lanes
 * never meet in a sum, and the sums are those of the other methods. */
#include "spgemm/kernels/gpu/hash_table.hip"

struct row_table {
    rap_value *sums;
    table_key *keys;
    int bits;
};

/* An entry of A with its row of B; and this lane's first entry of that row, loaded ahead. */
struct scaled_row {
    rap_value factor;
    rap_offset begin, length;
};

struct b_entry {
    rap_index column;
    rap_value value;
};

RAP_FN b_entry entry_of(csr b, scaled_row row, rap_offset j)
{
    return j < row.length ? b_entry{b.columns[row.begin + j], b.values[row.begin + j]} : b_entry();
}

RAP_FN void add_scaled_row(csr b, scaled_row row, b_entry entry, team t, row_table table)
{
    for (rap_offset j = t.member; j < row.length; j += 1 << t.bits, entry = entry_of(b, row, j))
        table.sums[insert(table.keys, table.bits, table_key(entry.column)).at] +=
            row.factor * entry.value;
    group_barrier();
}

/* Each lane has loaded one entry of A; the team works through `count` of them. */
RAP_FN void add_batch(csr b, scaled_row mine, int count, team t, row_table table)
{
    const int first_lane = lane_in_group() - t.member;
    scaled_row next = group_shuffle(mine, first_lane);
    b_entry ahead = entry_of(b, next, t.member);
    for (int n = 1; group_any(n <= count); n++) {
        const scaled_row row = next;
        const b_entry entry = ahead;
        next = group_shuffle(mine, first_lane + n);
        next.length = n < count ? next.length : 0;
        ahead = entry_of(b, next, t.member);
        add_scaled_row(b, row, entry, t, table);
    }
}

RAP_FN void add_products(const operands &in, int64_t i, team t, row_table table)
{
    const int lanes = 1 << t.bits;
    const int64_t end = i < 0 ? 0 : in.a.offsets[i + 1];
    for (int64_t batch = i < 0 ? 0 : in.a.offsets[i]; group_any(batch < end); batch += lanes) {
        scaled_row mine = {};
        if (batch + t.member < end) {
            const rap_index k = in.a.columns[batch + t.member];
            mine = {in.a.values[batch + t.member], in.b.offsets[k], row_length(in.b, k)};
        }
        add_batch(in.b, mine, int(max64(0, min64(lanes, end - batch))), t, table);
    }
}

constexpr size_t BYTES_PER_PLACE = sizeof(rap_value) + sizeof(table_key);

static __global__ void single_pass_kernel(operands in, rap_scalar alpha, csr c, binned_rows bin,
                                          int table_bits, int team_bits)
{
    const int lanes = 1 << team_bits;
    const team t = {lane_in_group() & (lanes - 1), team_bits, team_bits};
    /* All teams' sums, then all their keys. */
    const int places = places_per_team(table_bits, team_bits);
    const int first = int(threadIdx.x >> team_bits) * places;
    rap_value *sums = reinterpret_cast<rap_value *>(vendor::shared_memory());
    table_key *keys = reinterpret_cast<table_key *>(sums + int(blockDim.x >> team_bits) * places);
    const row_table table = {sums + first, keys + first, table_bits};
    for_rows_of_teams(bin, team_bits, [&](int64_t i) {
        for (int at = t.member; at < 1 << table_bits; at += lanes) {
            table.keys[at] = NO_KEY;
            table.sums[at] = rap_value();
        }
        group_barrier();
        add_products(in, i, t, table);
        const int count = compact(table.keys, table.sums, table_bits, t);
        for (int k = t.member; k < count; k += lanes) {
            const rap_offset at = c.offsets[i] + rank_among(table.keys, count, table.keys[k]);
            c.columns[at] = rap_index(table.keys[k]);
            c.values[at] = load_scalar(alpha) * table.sums[k];
        }
    });
}

/* A lane for each entry of a typical row of B, and enough of them that a group's tables stay small.
 */
static int team_bits_for(int64_t products, int64_t a_entries, int table_bits)
{
    int bits = int(min64(5, max64(2, table_bits - 4)));
    while (bits < 5 && (a_entries << bits) < products && bits < table_bits)
        bits++;
    return bits;
}

static bool fill_and_multiply(rap_queue *queue, const rap_operands *given,
                              const rap_product_layout *layout, rap_scalar alpha, rap_view *result,
                              void *workspace)
{
    const operands in = typed_operands(given);
    const csr c = typed(*result);
    if (given->b.may_repeat)
        return false;
    binned_rows bins[BINS];
    bin_rows(
        queue, c.rows, [=] __device__(int64_t i) -> int { return bin_for_fill(c, i); },
        static_cast<rap_index *>(workspace), bins);
    if (bins[LONG_BIN].count > 0)
        return false;
    for (int bits = MIN_TABLE_BITS; bits <= MAX_FILL_TABLE_BITS; bits++) {
        const binned_rows bin = bins[bits - MIN_TABLE_BITS];
        const int team_bits = team_bits_for(layout->products, in.a.nnz, bits);
        launch(queue, single_pass_kernel,
               grid_of_teams(bin.count, bits, team_bits, BYTES_PER_PLACE), in, alpha, c, bin, bits,
               team_bits);
    }
    result->sorted = true;
    return true;
}
