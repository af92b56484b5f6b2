/* The planning of panels on the GPU; see shapes.h. */
#ifndef RAP_SELL_KERNELS_GPU_SHAPES_HIP
#define RAP_SELL_KERNELS_GPU_SHAPES_HIP

#include "sell/kernels/shapes.h"

static_assert(int(RAP_PANEL_ROWS) == BLOCK_THREADS, "a thread takes one row");

RAP_FN int32_t group_max(int32_t value)
{
    for (int stride = GROUP_LANES / 2; stride > 0; stride /= 2)
        value = int32_t(max64(value, group_shuffle(value, lane_in_group() ^ stride)));
    return value;
}

RAP_FN void start_panel_in_group(rap_sell_plan plan, int64_t panel)
{
    const outline mine = outline_rows(typed(plan.a), panel, lane_in_group(), GROUP_LANES);
    const outline all = {group_max(mine.greatest_key), -group_max(-mine.least_first_column)};
    if (lane_in_group() == 0)
        start_panel(plan, panel, all);
}

static void start_panels(rap_queue *queue, rap_sell_plan plan)
{
    RAP_FOR_EACH(queue, lane, panel_count(plan.a.rows) * GROUP_LANES,
                 start_panel_in_group(plan, lane / GROUP_LANES));
}

struct alignas(16) sort_memory {
    int32_t keys[RAP_PANEL_ROWS];
    int32_t lengths_by_place[RAP_PANEL_ROWS];
    int32_t widths[SLICES_IN_PANEL];
};

/* A row's place is the number of greater keys. */
RAP_FN void sort_rows(rap_sell_plan plan, int64_t panel, sort_memory &shared)
{
    const int row = int(threadIdx.x);
    const int32_t length = int32_t(entries_of(typed(plan.a), panel * RAP_PANEL_ROWS + row).count);
    const int32_t key = key_of_row(min64(length, LONGEST_SORTED_ROW), row);
    shared.keys[row] = key;
    __syncthreads();
    int place = 0;
#pragma unroll 16
    for (const int32_t other : shared.keys)
        place += int(uint32_t(key - other) >> 31);
    place_row(plan.arrays, panel, place, row, length);
    shared.lengths_by_place[place] = length;
    __syncthreads();
    const int32_t width = group_max(shared.lengths_by_place[row]);
    if (lane_in_group() == 0)
        shared.widths[group_in_block()] = width;
    __syncthreads();
    if (row == 0)
        end_slices(plan.arrays, panel, shared.widths);
}

static __global__ void __launch_bounds__(BLOCK_THREADS) sort_kernel(rap_sell_plan plan)
{
    for (int64_t panel = blockIdx.x; panel < panel_count(plan.a.rows); panel += gridDim.x)
        if (plan.arrays.panels[panel].kind != RAP_PANEL_DIAGONALS)
            sort_rows(plan, panel, *reinterpret_cast<sort_memory *>(vendor::shared_memory()));
}

static void sort_panels(rap_queue *queue, rap_sell_plan plan)
{
    launch(queue, sort_kernel, {panel_count(plan.a.rows), BLOCK_THREADS, sizeof(sort_memory)},
           plan);
}

#endif
