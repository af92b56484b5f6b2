/* C's pattern and the schedule on the GPU. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SYMBOLIC_HIP
#define RAP_SPGEMM_KERNELS_GPU_SYMBOLIC_HIP

#include "spgemm/kernels/gpu/long_rows.hip"
#include "spgemm/kernels/gpu/medium_rows.hip"
#include "spgemm/kernels/gpu/scheduling.hip"
#include "spgemm/kernels/gpu/tile_columns.hip"
#include "spgemm/kernels/operands.h"

constexpr int MIN_TILE_TASKS = 128;
constexpr int MAX_TILE_TASKS = 2048;
constexpr int TILES_PER_PROCESSOR = 256;
constexpr int LEAN_TILES_PER_PROCESSOR = 64; /* as many as an H100 runs at once */

/* Small products get small tiles, so that they too fill the GPU. */
static int64_t tasks_per_tile(const rap_queue *queue, const rap_spgemm_layout *layout)
{
    const int64_t tiles = layout->saves_memory ? LEAN_TILES_PER_PROCESSOR : TILES_PER_PROCESSOR;
    const int64_t tasks = layout->tasks / (tiles * queue->processors);
    return max64(MIN_TILE_TASKS, min64(MAX_TILE_TASKS, tasks));
}

static int task_bits(const rap_operands *)
{
    return 0;
}

static void choose_schedule(rap_queue *, const rap_operands *in, rap_spgemm_layout *layout,
                            rap_local_csr)
{
    layout->has_byte_slots = in->d.nnz == 0 && layout->longest_row <= TILE_ENTRIES;
}

static size_t schedule_bytes(const rap_operands *in, const rap_spgemm_layout *layout)
{
    if (layout->has_byte_slots)
        return byte_schedule_bytes(layout);
    return shifts_bytes(in) +
           size_t(first_code(layout->tasks, layout->tile_count)) * sizeof(uint16_t);
}

static size_t scratch_bytes(rap_queue *, const rap_operands *, const rap_spgemm_layout *layout,
                            rap_local_csr c, bool)
{
    return layout->has_long_rows ? window_list_bytes(c.nnz) : 0;
}

static size_t workspace_bytes(rap_queue *, const rap_operands *, rap_local_csr c)
{
    return size_t(c.rows) * sizeof(rap_index);
}

/* Linear probing is slow in a table that is nearly full. So a table that is small, or is sized by
 * its columns and not by all its products, is made twice as large. */
constexpr int MAX_DOUBLED_COUNT_BITS = 6;

static void count_bin(rap_queue *queue, const operands &in, int64_t products, csr c,
                      binned_rows bin, int table_bits)
{
    if (table_bits > MAX_GROUP_TABLE_BITS)
        count_medium_rows(queue, in, products, c, bin, table_bits);
    else
        launch_short_rows<false>(queue, in, products, c, bin,
                                 table_bits + int(table_bits <= MAX_DOUBLED_COUNT_BITS));
}

/* A table is at most four fifths full. */
RAP_HOST_FN int bin_for_count(int64_t cols, int64_t terms)
{
    const int64_t bound = min64(cols, terms);
    return bin_for(bound + bound / 4, MAX_COUNT_TABLE_BITS);
}

RAP_FN int64_t terms_in_row(csr d, const int64_t *tasks_before, int64_t i)
{
    return tasks_before[i + 1] - tasks_before[i] + (start_of(d, i + 1) - start_of(d, i));
}

static void count_rows(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                       rap_local_csr c, void *workspace)
{
    const csr d = typed(in->d);
    const int64_t cols = c.cols;
    const int64_t *tasks_before = layout->tasks_before;
    const int last_bin = bin_for_count(cols, layout->most_tasks);
    binned_rows bins[BINS] = {};
    if (d.nnz == 0 && last_bin != LONG_BIN &&
        can_share_bin(queue, c.rows, {layout->tasks, layout->most_tasks}))
        bins[last_bin].count = c.rows;
    else
        bin_rows(
            queue, c.rows,
            [=] __device__(int64_t i) -> int {
                return bin_for_count(cols, terms_in_row(d, tasks_before, i));
            },
            static_cast<rap_index *>(workspace), bins);
    launch_long_rows<false>(queue, typed_operands(in), tasks_before, typed(c), bins[LONG_BIN]);
    for (int bin = 0; bin < LONG_BIN; bin++)
        count_bin(queue, typed_operands(in), layout->products, typed(c), bins[bin],
                  bin + MIN_TABLE_BITS);
}

static bool fill_rows(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                      rap_local_csr result, void *workspace)
{
    const csr c = typed(result);
    if (layout->schedule && layout->has_byte_slots)
        return fill_by_tiles(queue, in, layout, c);
    binned_rows bins[BINS] = {};
    bin_rows_to_fill(queue, c, layout->longest_row, workspace, bins);
    launch_long_rows<true>(queue, typed_operands(in), layout->tasks_before, c, bins[LONG_BIN]);
    for (int bits = MIN_TABLE_BITS; bits <= MAX_FILL_TABLE_BITS; bits++)
        launch_short_rows<true>(queue, typed_operands(in), layout->products, c,
                                bins[bits - MIN_TABLE_BITS], bits + 1);
    if (layout->scratch)
        list_windows(queue, in->b.sorted, layout, c);
    if (layout->schedule)
        write_codes(queue, in, layout, c);
    return true;
}

#endif
