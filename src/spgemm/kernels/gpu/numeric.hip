/* C's values on the GPU. With or without a schedule, each entry adds its products in the same
 * order. */
#ifndef RAP_SPGEMM_KERNELS_GPU_NUMERIC_HIP
#define RAP_SPGEMM_KERNELS_GPU_NUMERIC_HIP

#include "spgemm/kernels/gpu/follow_bytes.hip"
#include "spgemm/kernels/gpu/follow_codes.hip"
#include "spgemm/kernels/gpu/slots.hip"
#include "spgemm/kernels/gpu/sums.hip"
#include "spgemm/kernels/gpu/window_values.hip"
#include "spgemm/kernels/operands.h"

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

RAP_FN void add_task(const operands &in, const task &mine, walk_memory memory)
{
    int slot = NO_SLOT;
    rap_value product = rap_value();
    if (mine.is_product) {
        product = in.a.values[mine.a_entry] * in.b.values[mine.b_entry];
        slot = find_slot(memory.columns, mine.range, mine.column);
    }
    const int turn = turn_of(mine.opening, slot, !in.b_sorted);
    add_in_turns(memory.sums, slot, mine.is_product ? turn : NO_TURN, product);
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
                  [&](const task &mine) { add_task(in, mine, memory); });
        store_sums(memory.sums, entries, load_scalar(alpha), c.values + tiles[t].c_entry);
    }
}

static void multiply(rap_queue *queue, const rap_operands *given, const rap_spgemm_layout *layout,
                     rap_scalar alpha, rap_local_csr result)
{
    const operands in = typed_operands(given);
    const csr c = typed(result);
    const int64_t tiles = layout->tile_count;
    if (layout->schedule && layout->has_byte_slots) {
        const size_t bytes = sums_bytes(layout->largest_tile);
        launch(queue, byte_scheduled_kernel, grid_of_groups(tiles, bytes),
               byte_operands{in.a.values, in.b.values, in.a.columns, in.b.offsets,
                             given->b.may_repeat},
               alpha, c.values, layout->tiles, tiles, byte_schedule_of(layout), bytes);
    } else if (layout->schedule) {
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
