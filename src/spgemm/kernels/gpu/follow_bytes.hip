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
    const uint8_t *slot; /* this lane's, in the next batch */
    wrapping opened;
    wrapping my_task; /* this lane's in the next batch, counted within entry `opened` */
};

/* The number of this lane's task within its own entry of A. Advances `my_task` by a batch. */
RAP_FN wrapping task_in_entry(uint32_t opening, byte_cursor &at)
{
    const uint32_t until_me = opening & lanes_through_this();
    const wrapping lane = wrapping(lane_in_group());
    const wrapping mine =
        until_me ? lane + wrapping(__clz(int(until_me))) - (GROUP_LANES - 1) : at.my_task;
    at.my_task = opening ? lane + wrapping(__clz(int(opening))) + 1 : at.my_task + GROUP_LANES;
    return mine;
}

/* Takes BATCHES_IN_FLIGHT batches from `first` on, or those before `end`. Lane n holds the
 * `opening` of batch n. The barriers keep the compiler from using one batch's loads before it has
 * issued those of the others. */
RAP_FN void follow_batches(byte_operands in, uint32_t opening, int first, int end, byte_cursor &at,
                           rap_value *sums)
{
    uint32_t openings[BATCHES_IN_FLIGHT];
    int slots[BATCHES_IN_FLIGHT];
    rap_index b_rows[BATCHES_IN_FLIGHT];
    wrapping b_entries[BATCHES_IN_FLIGHT];
    rap_value factors[BATCHES_IN_FLIGHT];
    rap_value b_values[BATCHES_IN_FLIGHT];
#pragma unroll
    for (int u = 0; u < BATCHES_IN_FLIGHT; u++) {
        openings[u] = group_shuffle(opening, first + u);
        const wrapping entry = at.opened + wrapping(__popc(openings[u] & lanes_through_this()));
        at.opened += wrapping(__popc(openings[u]));
        slots[u] = first + u < end ? at.slot[u * GROUP_LANES] : IDLE_BYTE;
        b_rows[u] = in.a_columns[entry];
        b_entries[u] = task_in_entry(openings[u], at);
        factors[u] = in.a[entry];
    }
    group_barrier();
#pragma unroll
    for (int u = 0; u < BATCHES_IN_FLIGHT; u++)
        b_entries[u] += wrapping(in.b_offsets[b_rows[u]]);
    group_barrier();
#pragma unroll
    for (int u = 0; u < BATCHES_IN_FLIGHT; u++)
        b_values[u] = in.b[slots[u] == IDLE_BYTE ? 0 : b_entries[u]];
    group_barrier();
#pragma unroll
    for (int u = 0; u < BATCHES_IN_FLIGHT; u++) {
        const int turn = turn_of(openings[u], slots[u], in.b_may_repeat);
        add_in_turns(sums, slots[u], slots[u] == IDLE_BYTE ? NO_TURN : turn,
                     factors[u] * b_values[u]);
    }
    at.slot += BATCHES_IN_FLIGHT * GROUP_LANES;
}

RAP_FN void follow_bytes(byte_operands in, byte_schedule from, wrapping a_entry, int batches,
                         rap_value *sums)
{
    constexpr int OPENINGS_AT_ONCE = GROUP_LANES / BATCHES_IN_FLIGHT * BATCHES_IN_FLIGHT;
    byte_cursor at = {from.slots + lane_in_group(), a_entry - 1, wrapping(lane_in_group())};
    for (; batches > 0; batches -= OPENINGS_AT_ONCE, from.openings += OPENINGS_AT_ONCE) {
        const int end = batches < OPENINGS_AT_ONCE ? batches : OPENINGS_AT_ONCE;
        const uint32_t opening = lane_in_group() < end ? from.openings[lane_in_group()] : 0;
#pragma unroll 1
        for (int first = 0; first < end; first += BATCHES_IN_FLIGHT)
            follow_batches(in, opening, first, end, at, sums);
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
                     int(divide_up(tiles[t + 1].task - tiles[t].task, GROUP_LANES)), sums);
        store_sums(sums, entries, load_scalar(alpha), c + tiles[t].c_entry);
    }
}

#endif
