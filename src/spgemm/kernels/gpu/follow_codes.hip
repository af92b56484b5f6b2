/* The tiles' values, from a schedule of 16-bit codes. */
#ifndef RAP_SPGEMM_KERNELS_GPU_FOLLOW_CODES_HIP
#define RAP_SPGEMM_KERNELS_GPU_FOLLOW_CODES_HIP

#include "spgemm/kernels/gpu/sums.hip"
#include "spgemm/kernels/gpu/walk.hip"

/* Three dependent loads lead to a product, so several batches are loaded together, and the codes of
 * the next ones meanwhile. */
RAP_FN void follow_schedule(const rap_value *__restrict__ a, const wrapping *__restrict__ shifts,
                            const rap_value *__restrict__ b, const uint16_t *__restrict__ codes,
                            wrapping a_entry, int batches, rap_value *sums)
{
    wrapping my_task = wrapping(lane_in_group());
    wrapping opened = a_entry - 1;
    int next_code[BATCHES_IN_FLIGHT];
#pragma unroll
    for (int u = 0; u < BATCHES_IN_FLIGHT; u++)
        next_code[u] = u < batches ? codes[u * GROUP_LANES] : IDLE_CODE;
    for (; batches > 0; batches -= BATCHES_IN_FLIGHT, my_task += BATCHES_IN_FLIGHT * GROUP_LANES) {
        int code[BATCHES_IN_FLIGHT];
        wrapping b_entry[BATCHES_IN_FLIGHT];
        rap_value product[BATCHES_IN_FLIGHT];
        codes += BATCHES_IN_FLIGHT * GROUP_LANES;
#pragma unroll
        for (int u = 0; u < BATCHES_IN_FLIGHT; u++) {
            code[u] = next_code[u];
            next_code[u] = BATCHES_IN_FLIGHT + u < batches ? codes[u * GROUP_LANES] : IDLE_CODE;
            const uint32_t opening = group_ballot(opens_entry_in(code[u]));
            const wrapping entry = opened + wrapping(__popc(opening & lanes_through_this()));
            opened += wrapping(__popc(opening));
            b_entry[u] = shifts[entry] + my_task + wrapping(u) * GROUP_LANES;
            product[u] = a[entry];
        }
#pragma unroll
        for (int u = 0; u < BATCHES_IN_FLIGHT; u++)
            product[u] = product[u] * b[slot_in(code[u]) == NO_SLOT ? 0 : b_entry[u]];
#pragma unroll
        for (int u = 0; u < BATCHES_IN_FLIGHT; u++)
            add_in_turns(sums, slot_in(code[u]),
                         slot_in(code[u]) == NO_SLOT ? NO_TURN : turn_in(code[u]), product[u]);
    }
}

static __global__ void __launch_bounds__(GROUPS_PER_BLOCK *GROUP_LANES)
    scheduled_kernel(const rap_value *a, const rap_value *b, rap_scalar alpha, rap_value *c,
                     const rap_tile *__restrict__ tiles, int64_t count, schedule from,
                     size_t shared_bytes)
{
    rap_value *sums = reinterpret_cast<rap_value *>(shared_of_group(shared_bytes));
    for (int64_t t = group_in_grid(); t < count; t += groups_in_grid()) {
        const rap_tile tile = tiles[t];
        const int entries = entries_of(&tiles[t]);
        if (entries > MAX_SCHEDULED_ROW)
            continue;
        clear_sums(sums, entries);
        follow_schedule(a, from.shifts, b, from.codes + first_code(tile.task, t) + lane_in_group(),
                        wrapping(tile.a_entry),
                        int(divide_up(tiles[t + 1].task - tile.task, GROUP_LANES)), sums);
        store_sums(sums, entries, load_scalar(alpha), c + tile.c_entry);
    }
}

#endif
