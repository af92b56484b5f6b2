/* The tiles' values, from a byte schedule. */
#ifndef RAP_SPGEMM_KERNELS_GPU_FOLLOW_BYTES_HIP
#define RAP_SPGEMM_KERNELS_GPU_FOLLOW_BYTES_HIP

#include "spgemm/kernels/gpu/byte_schedule.hip"
#include "spgemm/kernels/gpu/slots.hip"
#include "spgemm/kernels/gpu/sums.hip"

struct byte_operands {
    const rap_value *a, *b;
    const rap_index *a_columns;
    const rap_offset *b_offsets;
    bool b_may_repeat;
};

/* Where the numeric stage is in a byte schedule. */
struct byte_cursor {
    const uint8_t *slot; /* this lane's, in the next round */
    wrapping opened;
    wrapping my_step; /* this lane's in the next round, counted from the first of entry `opened` */
};

/* This lane's step within its own entry of A. Moves on by a round. */
RAP_FN wrapping step_in_entry(uint32_t opening, byte_cursor &at)
{
    const uint32_t until_me = opening & lanes_through_this();
    const wrapping lane = wrapping(lane_in_group());
    const wrapping mine =
        until_me ? lane + wrapping(__clz(int(until_me))) - (GROUP_LANES - 1) : at.my_step;
    at.my_step = opening ? lane + wrapping(__clz(int(opening))) + 1 : at.my_step + GROUP_LANES;
    return mine;
}

/* Takes ROUNDS rounds from `first` on, or those before `end`. Lane r has round r's `opening`. The
 * barriers keep the compiler from using one round's loads before it has issued the others'. */
RAP_FN void follow_rounds(byte_operands in, uint32_t opening, int first, int end, byte_cursor &at,
                          rap_value *sums)
{
    uint32_t openings[ROUNDS];
    int slots[ROUNDS];
    rap_index b_rows[ROUNDS];
    wrapping b_entries[ROUNDS];
    rap_value factors[ROUNDS];
    rap_value b_values[ROUNDS];
#pragma unroll
    for (int u = 0; u < ROUNDS; u++) {
        openings[u] = group_shuffle(opening, first + u);
        const wrapping entry = at.opened + wrapping(__popc(openings[u] & lanes_through_this()));
        at.opened += wrapping(__popc(openings[u]));
        slots[u] = first + u < end ? at.slot[u * GROUP_LANES] : IDLE_BYTE;
        b_rows[u] = in.a_columns[entry];
        b_entries[u] = step_in_entry(openings[u], at);
        factors[u] = in.a[entry];
    }
    group_barrier();
#pragma unroll
    for (int u = 0; u < ROUNDS; u++)
        b_entries[u] += wrapping(in.b_offsets[b_rows[u]]);
    group_barrier();
#pragma unroll
    for (int u = 0; u < ROUNDS; u++)
        b_values[u] = in.b[slots[u] == IDLE_BYTE ? 0 : b_entries[u]];
    group_barrier();
#pragma unroll
    for (int u = 0; u < ROUNDS; u++) {
        const int turn = turn_of(openings[u], slots[u], in.b_may_repeat);
        add_in_turns(sums, slots[u], slots[u] == IDLE_BYTE ? NO_TURN : turn,
                     factors[u] * b_values[u]);
    }
    at.slot += ROUNDS * GROUP_LANES;
}

RAP_FN void follow_bytes(byte_operands in, byte_schedule from, wrapping a_entry, int rounds,
                         rap_value *sums)
{
    constexpr int BATCH = GROUP_LANES / ROUNDS * ROUNDS;
    byte_cursor at = {from.slots + lane_in_group(), a_entry - 1, wrapping(lane_in_group())};
    for (; rounds > 0; rounds -= BATCH, from.openings += BATCH) {
        const int end = rounds < BATCH ? rounds : BATCH;
        const uint32_t opening = lane_in_group() < end ? from.openings[lane_in_group()] : 0;
#pragma unroll 1
        for (int first = 0; first < end; first += ROUNDS)
            follow_rounds(in, opening, first, end, at, sums);
    }
}

static __global__ void __launch_bounds__(GROUPS_PER_BLOCK *GROUP_LANES)
    byte_scheduled_kernel(byte_operands in, rap_scalar alpha, rap_value *c,
                          const rap_tile *__restrict__ tiles, int64_t count, byte_schedule all,
                          size_t shared_bytes)
{
    rap_value *sums = reinterpret_cast<rap_value *>(shared_of_group(shared_bytes));
    for (int64_t t = group_in_grid(); t < count; t += groups_in_grid()) {
        const int entries = entries_of(&tiles[t]);
        clear_sums(sums, entries);
        follow_bytes(in, from_tile(all, tiles, t), wrapping(tiles[t].a_entry),
                     int(divide_up(tiles[t + 1].step - tiles[t].step, GROUP_LANES)), sums);
        store_sums(sums, entries, load_scalar(alpha), c + tiles[t].c_entry);
    }
}

#endif
