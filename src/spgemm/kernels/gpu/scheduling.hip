/* Writes the 16-bit schedule of a product whose columns are known. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SCHEDULING_HIP
#define RAP_SPGEMM_KERNELS_GPU_SCHEDULING_HIP

#include "spgemm/kernels/gpu/block_scan.hip"
#include "spgemm/kernels/gpu/narrow_windows.hip"

RAP_FN uint16_t code_of(const task &mine, int slot, bool b_may_repeat)
{
    return uint16_t(encode(slot, turn_of(mine.opening, slot, b_may_repeat),
                           mine.opening >> lane_in_group() & 1));
}

/* A group's shared memory holds a ring, then its tile's columns. */
static __global__ void __launch_bounds__(GROUPS_PER_BLOCK *GROUP_LANES)
    schedule_kernel(operands in, bool b_may_repeat, csr c, const rap_tile *tiles, int64_t count,
                    schedule to, size_t shared_bytes)
{
    entry_ring *ring = reinterpret_cast<entry_ring *>(shared_of_group(shared_bytes));
    rap_index *columns = reinterpret_cast<rap_index *>(ring + 1);
    for (int64_t t = group_in_grid(); t < count; t += groups_in_grid()) {
        const int entries = entries_of(&tiles[t]);
        if (entries > MAX_SCHEDULED_ROW)
            continue;
        uint16_t *code = to.codes + first_code(tiles[t].task, t) + lane_in_group();
        load_columns(c.columns + tiles[t].c_entry, entries, columns);
        walk_tile(in, c, &tiles[t], to.shifts, *ring, [&](const task &mine) {
            const int slot =
                mine.is_product ? find_slot(columns, mine.range, mine.column) : NO_SLOT;
            *code = code_of(mine, slot, b_may_repeat);
            code += GROUP_LANES;
        });
        group_barrier();
    }
}

constexpr size_t WINDOW_COLUMNS_BYTES = NARROW_WINDOW * sizeof(rap_index);

static __global__ void __launch_bounds__(BLOCK_THREADS)
    schedule_windows_kernel(operands in, csr c, window_list list, uint16_t *codes)
{
    rap_index *columns = reinterpret_cast<rap_index *>(shared_of_group(WINDOW_COLUMNS_BYTES));
    const int64_t count = int64_t(*list.narrow_count);
    for (int64_t n = group_in_grid(); n < count; n += groups_in_grid()) {
        const window w = list.windows[n];
        load_columns(c.columns + w.c_entry, int(w.entries), columns);
        group_barrier();
        visit_runs(in, w, [&](const window_run &run) {
            for (wrapping k = wrapping(lane_in_group()); k < run.length; k += GROUP_LANES)
                (codes + run.code)[k] =
                    uint16_t(slot_in_window(columns, w, in.b.columns[run.b_entry + k]));
        });
        group_barrier();
    }
}

static void write_codes(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                        csr c)
{
    const schedule to = schedule_of(in, layout);
    const size_t bytes =
        sizeof(entry_ring) + aligned_16(size_t(layout->largest_tile) * sizeof(rap_index));
    launch(queue, schedule_kernel, grid_of_groups(layout->tile_count, bytes), typed_operands(in),
           in->b.may_repeat, c, layout->tiles, layout->tile_count, to, bytes);
    if (!layout->has_long_rows)
        return;
    const window_list list = windows_of(layout, c.nnz);
    launch(queue, schedule_windows_kernel,
           grid_of_windows(queue, list, BLOCK_GROUPS * WINDOW_COLUMNS_BYTES), typed_operands(in), c,
           list, to.codes);
}

#endif
