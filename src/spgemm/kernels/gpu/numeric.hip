/* C's values on the GPU. With or without a schedule, each entry adds its products in the same
 * order. */
#ifndef RAP_SPGEMM_KERNELS_GPU_NUMERIC_HIP
#define RAP_SPGEMM_KERNELS_GPU_NUMERIC_HIP

#include "spgemm/kernels/gpu/walk.hip"
#include "spgemm/kernels/operands.h"

RAP_FN void clear_sums(rap_value *sums, int entries)
{
#pragma unroll 1
    for (int k = lane_in_group(); k < entries; k += GROUP_LANES)
        sums[k] = rap_value();
    group_barrier();
}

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

RAP_FN void store_sums(const rap_value *sums, int entries, rap_value alpha, rap_value *to)
{
#pragma unroll 1
    for (int k = lane_in_group(); k < entries; k += GROUP_LANES)
        to[k] = alpha * sums[k];
}

/* Three dependent loads lead to a product, so ROUNDS rounds are loaded together, and the codes of
 * the next ones meanwhile. */
RAP_FN void follow_schedule(const rap_value *__restrict__ a, const wrapping *__restrict__ shifts,
                            const rap_value *__restrict__ b, const uint16_t *__restrict__ codes,
                            wrapping a_entry, int rounds, rap_value *sums)
{
    const uint32_t up_to_this_lane = lanes_before() * 2 + 1;
    wrapping step = wrapping(lane_in_group());
    wrapping opened = a_entry - 1;
    int next_code[ROUNDS];
#pragma unroll
    for (int u = 0; u < ROUNDS; u++)
        next_code[u] = u < rounds ? codes[u * GROUP_LANES] : IDLE_CODE;
    for (; rounds > 0; rounds -= ROUNDS, step += ROUNDS * GROUP_LANES) {
        int code[ROUNDS];
        wrapping b_entry[ROUNDS];
        rap_value product[ROUNDS];
        codes += ROUNDS * GROUP_LANES;
#pragma unroll
        for (int u = 0; u < ROUNDS; u++) {
            code[u] = next_code[u];
            next_code[u] = ROUNDS + u < rounds ? codes[u * GROUP_LANES] : IDLE_CODE;
            const uint32_t opening = group_ballot(opens_entry_in(code[u]));
            const wrapping entry = opened + wrapping(__popc(opening & up_to_this_lane));
            opened += wrapping(__popc(opening));
            b_entry[u] = shifts[entry] + step + wrapping(u) * GROUP_LANES;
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
        const int entries = piece_of(&tiles[t]).entries;
        if (entries > MAX_SCHEDULED_ROW)
            continue;
        clear_sums(sums, entries);
        follow_schedule(a, from.shifts, b, from.codes + first_code(tile.step, t) + lane_in_group(),
                        wrapping(tile.a_entry),
                        int(divide_up(tiles[t + 1].step - tile.step, GROUP_LANES)), sums);
        store_sums(sums, entries, load_scalar(alpha), c + tile.c_entry);
    }
}

namespace
{
struct product_adder {
    static constexpr int MIN_STEPS = 0;
    const rap_value *a, *b;
    rap_value *sums;
    int entries;
    int slot = NO_SLOT;
    rap_value product = rap_value();

    __device__ void see_entry(rap_offset, wrapping) const {}

    __device__ void see_step(rap_offset a_entry, rap_offset b_entry, bool, int its_slot)
    {
        slot = its_slot;
        product = a[a_entry] * b[b_entry];
    }

    __device__ void end_round()
    {
        add_in_turns(sums, slot, turn_of(slot, entries), product);
        slot = NO_SLOT;
    }
};
} // namespace

static size_t sums_bytes(int64_t entries)
{
    return aligned_16(size_t(entries) * sizeof(rap_value));
}

/* A group's shared memory holds sums, then columns. */
struct piece_memory {
    size_t columns_at, bytes;
};

static piece_memory memory_for(int64_t entries)
{
    return {sums_bytes(entries),
            sums_bytes(entries) + aligned_16(size_t(entries) * sizeof(rap_index))};
}

RAP_FN void multiply_piece(const operands &in, rap_scalar alpha, csr c, const piece &p,
                           piece_memory memory)
{
    char *shared = shared_of_group(memory.bytes);
    product_adder adder = {in.a.values, in.b.values, reinterpret_cast<rap_value *>(shared),
                           p.entries};
    clear_sums(adder.sums, p.entries);
    walk(in, c, p, reinterpret_cast<rap_index *>(shared + memory.columns_at), adder);
    store_sums(adder.sums, p.entries, load_scalar(alpha), c.values + p.c_entry);
}

static __global__ void unscheduled_kernel(operands in, rap_scalar alpha, csr c,
                                          const rap_tile *tiles, int64_t count, piece_memory memory)
{
    for (int64_t t = group_in_grid(); t < count; t += groups_in_grid()) {
        const piece p = piece_of(&tiles[t]);
        if (p.entries <= MAX_SCHEDULED_ROW)
            multiply_piece(in, alpha, c, p, memory);
    }
}

/* All of C is cut into windows. A long row is longer than a window, so only the rows of a window's
 * first and last entry can be long. */
constexpr int WINDOW_ENTRIES = 512;

static __global__ void windows_kernel(operands in, rap_scalar alpha, csr c, piece_memory memory)
{
    for (int64_t first = group_in_grid() * WINDOW_ENTRIES; first < c.nnz;
         first += groups_in_grid() * WINDOW_ENTRIES) {
        const int64_t end = min64(first + WINDOW_ENTRIES, c.nnz);
        const int64_t last_row = row_of_entry(c.offsets, 0, c.rows, end - 1);
        for (int64_t i = row_of_entry(c.offsets, 0, c.rows, first);; i = last_row) {
            const int64_t begin = max64(first, c.offsets[i]);
            const piece window = {i,
                                  i + 1,
                                  in.a.offsets[i],
                                  in.a.offsets[i + 1],
                                  rap_offset(begin),
                                  int(min64(end, c.offsets[i + 1]) - begin),
                                  true};
            if (row_length(c, i) > MAX_SCHEDULED_ROW)
                multiply_piece(in, alpha, c, window, memory);
            if (i == last_row)
                break;
        }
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
        const piece_memory memory = memory_for(layout->largest_tile);
        launch(queue, unscheduled_kernel, grid_of_groups(tiles, memory.bytes), in, alpha, c,
               layout->tiles, tiles, memory);
    }
    if (layout->has_long_rows) {
        const piece_memory memory = memory_for(WINDOW_ENTRIES);
        launch(queue, windows_kernel,
               grid_of_groups(divide_up(c.nnz, WINDOW_ENTRIES), memory.bytes), in, alpha, c,
               memory);
    }
}

#endif
