/* C's values on the GPU. With or without a schedule, each entry adds its products in the same
 * order. */
#ifndef RAP_SPGEMM_KERNELS_GPU_NUMERIC_HIP
#define RAP_SPGEMM_KERNELS_GPU_NUMERIC_HIP

#include "spgemm/kernels/gpu/slots.hip"
#include "spgemm/kernels/gpu/sums.hip"
#include "spgemm/kernels/gpu/window_values.hip"
#include "spgemm/kernels/operands.h"

/* Rounds loaded together, and turns taken between two votes on whether more are needed. On an H200,
 * any of 2 to 6 rounds and 1 to 3 turns is within 7% of these on Galerkin products. */
constexpr int ROUNDS = 3;
constexpr int TURNS_PER_VOTE = 2;

RAP_FN void add_in_turns(rap_value *sums, int slot, int turn, rap_value product)
{
    turn = slot == NO_SLOT ? -1 : turn;
    do {
#pragma unroll
        for (int now = 0; now < TURNS_PER_VOTE; now++) {
            if (turn == now)
                sums[slot] += product;
            group_barrier();
        }
        turn -= TURNS_PER_VOTE;
    } while (group_any(turn >= 0));
}

/* Three dependent loads lead to a product, so ROUNDS rounds are loaded together, and the codes of
 * the next ones meanwhile. */
RAP_FN void follow_schedule(const rap_value *__restrict__ a, const wrapping *__restrict__ shifts,
                            const rap_value *__restrict__ b, const uint16_t *__restrict__ codes,
                            wrapping a_entry, int rounds, rap_value *sums)
{
    wrapping my_step = wrapping(lane_in_group());
    wrapping opened = a_entry - 1;
    int next_code[ROUNDS];
#pragma unroll
    for (int u = 0; u < ROUNDS; u++)
        next_code[u] = u < rounds ? codes[u * GROUP_LANES] : IDLE_CODE;
    for (; rounds > 0; rounds -= ROUNDS, my_step += ROUNDS * GROUP_LANES) {
        int code[ROUNDS];
        wrapping b_entry[ROUNDS];
        rap_value product[ROUNDS];
        codes += ROUNDS * GROUP_LANES;
#pragma unroll
        for (int u = 0; u < ROUNDS; u++) {
            code[u] = next_code[u];
            next_code[u] = ROUNDS + u < rounds ? codes[u * GROUP_LANES] : IDLE_CODE;
            const uint32_t opening = group_ballot(opens_entry_in(code[u]));
            const wrapping entry = opened + wrapping(__popc(opening & lanes_through_this()));
            opened += wrapping(__popc(opening));
            b_entry[u] = shifts[entry] + my_step + wrapping(u) * GROUP_LANES;
            product[u] = a[entry];
        }
#pragma unroll
        for (int u = 0; u < ROUNDS; u++)
            product[u] = product[u] * b[slot_in(code[u]) == NO_SLOT ? 0 : b_entry[u]];
#pragma unroll
        for (int u = 0; u < ROUNDS; u++)
            add_in_turns(sums, slot_in(code[u]), turn_in(code[u]), product[u]);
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
        follow_schedule(a, from.shifts, b, from.codes + first_code(tile.step, t) + lane_in_group(),
                        wrapping(tile.a_entry),
                        int(divide_up(tiles[t + 1].step - tile.step, GROUP_LANES)), sums);
        store_sums(sums, entries, load_scalar(alpha), c + tile.c_entry);
    }
}

static size_t sums_bytes(int64_t entries)
{
    return aligned_16(size_t(entries) * sizeof(rap_value));
}

/* A group's shared memory where there is no schedule. */
struct walk_memory {
    entry_ring *ring;
    rap_value *sums;
    rap_index *columns;
};

struct walk_sizes {
    size_t columns_at, bytes;
};

static walk_sizes sizes_for(int64_t entries)
{
    const size_t columns_at = sizeof(entry_ring) + sums_bytes(entries);
    return {columns_at, columns_at + aligned_16(size_t(entries) * sizeof(rap_index))};
}

RAP_FN walk_memory memory_of_group(walk_sizes sizes)
{
    char *shared = shared_of_group(sizes.bytes);
    return {reinterpret_cast<entry_ring *>(shared),
            reinterpret_cast<rap_value *>(shared + sizeof(entry_ring)),
            reinterpret_cast<rap_index *>(shared + sizes.columns_at)};
}

RAP_FN void add_step(const operands &in, const step &s, walk_memory memory)
{
    int slot = NO_SLOT;
    rap_value product = rap_value();
    if (s.is_product) {
        product = in.a.values[s.a_entry] * in.b.values[s.b_entry];
        slot = find_slot(memory.columns, s.range, s.column);
    }
    add_in_turns(memory.sums, slot, turn_of(s, slot, !in.b_sorted), product);
}

static __global__ void __launch_bounds__(GROUPS_PER_BLOCK *GROUP_LANES)
    unscheduled_kernel(operands in, rap_scalar alpha, csr c, const rap_tile *tiles, int64_t count,
                       walk_sizes sizes)
{
    const walk_memory memory = memory_of_group(sizes);
    for (int64_t t = group_in_grid(); t < count; t += groups_in_grid()) {
        const int entries = entries_of(&tiles[t]);
        if (entries > MAX_SCHEDULED_ROW)
            continue;
        load_columns(c.columns + tiles[t].c_entry, entries, memory.columns);
        clear_sums(memory.sums, entries);
        walk_tile(in, c, &tiles[t], nullptr, *memory.ring,
                  [&](const step &s) { add_step(in, s, memory); });
        store_sums(memory.sums, entries, load_scalar(alpha), c.values + tiles[t].c_entry);
    }
}

static void multiply(rap_queue *queue, const rap_operands *given, const rap_product_layout *layout,
                     rap_scalar alpha, rap_view result)
{
    const operands in = typed_operands(given);
    const csr c = typed(result);
    const int64_t tiles = layout->tile_count;
    if (layout->schedule) {
        const size_t bytes = sums_bytes(layout->largest_tile);
        launch(queue, scheduled_kernel, grid_of_groups(tiles, bytes), in.a.values, in.b.values,
               alpha, c.values, layout->tiles, tiles, schedule_of(given, layout), bytes);
    } else {
        const walk_sizes sizes = sizes_for(layout->largest_tile);
        launch(queue, unscheduled_kernel, grid_of_groups(tiles, sizes.bytes), in, alpha, c,
               layout->tiles, tiles, sizes);
    }
    if (layout->has_long_rows)
        multiply_long_rows(queue, in, windows_of(layout, c.nnz),
                           layout->schedule ? schedule_of(given, layout).codes : nullptr, alpha, c);
}

#endif
