/* Counts the work in each row and cuts the rows into tiles; exports the product's pattern table. */
#include "spgemm/kernels/block_slots.h"
#include "spgemm/kernels/operands.h"

#ifdef __cplusplus
#include "spgemm/kernels/gpu/symbolic.hip"
#else
#include "spgemm/kernels/cpu/symbolic.h"
#endif

RAP_FN int64_t count_row_tasks(csr a, csr b, int bits, int64_t *tasks, int64_t i)
{
    int64_t products = 0;
    int64_t count = 0;
    const rap_offset end = start_of(a, i + 1);
    for (rap_offset k = start_of(a, i); k < end; k++) {
        const int64_t length = row_length(b, a.columns[k]);
        products += length;
        count += ((length - (length > 0)) >> bits) + 1;
    }
    tasks[i] = count;
    return products;
}

static int64_t count_tasks(rap_queue *queue, const rap_operands *in, int64_t rows, int64_t *tasks)
{
    const operands op = typed_operands(in);
    const int bits = task_bits(in);
    int64_t products;
    RAP_SUM(queue, int64_t, products, i, rows, count_row_tasks(op.a, op.b, bits, tasks, i));
    return products;
}

/* The end of the tile that starts at row `first`: as many rows as fit, and at least one. */
RAP_FN int64_t end_of_tile(csr c, const int64_t *tasks_before, int64_t max_tasks, int64_t first,
                           int64_t limit)
{
    int64_t fits = first + 1;
    while (fits < limit) {
        const int64_t middle = limit - (limit - fits) / 2;
        if (c.offsets[middle] - c.offsets[first] <= TILE_ENTRIES &&
            tasks_before[middle] - tasks_before[first] <= max_tasks)
            fits = middle;
        else
            limit = middle - 1;
    }
    return fits;
}

RAP_FN rap_tile tile_at(csr a, csr c, const int64_t *tasks_before, int64_t row)
{
    const rap_tile tile = {row, start_of(a, row), c.offsets[row], tasks_before[row]};
    return tile;
}

/* One thread cuts a chunk into tiles, and the last of them is partly empty. So long chunks give
 * fewer tiles, but take longer to cut. For a small product the time to cut matters more. */
enum { MIN_TILES_PER_CHUNK = 3, MAX_TILES_PER_CHUNK = 12, TASKS_PER_CHUNK_TILE = 4 << 20 };

static int64_t chunk_rows(rap_queue *queue, const rap_spgemm_layout *layout, rap_local_csr c)
{
    const int64_t tiles =
        max64(c.nnz / TILE_ENTRIES, layout->tasks / tasks_per_tile(queue, layout));
    const int64_t per_chunk =
        min64(MAX_TILES_PER_CHUNK, MIN_TILES_PER_CHUNK + layout->tasks / TASKS_PER_CHUNK_TILE);
    return per_chunk * min64(c.rows / (tiles + 1) + 1, TILE_ENTRIES);
}

typedef struct cut_sizes {
    int64_t chunk_rows, tile_tasks;
} cut_sizes;

RAP_FN void cut_chunk(csr a, csr c, rap_spgemm_layout layout, cut_sizes sizes, int64_t *chunks,
                      uint64_t *cells, int64_t chunk)
{
    const int64_t limit = min64((chunk + 1) * sizes.chunk_rows, c.rows);
    int64_t count = 0;
    int64_t largest = 0;
    for (int64_t row = chunk * sizes.chunk_rows; row < limit; count++) {
        const int64_t end = end_of_tile(c, layout.tasks_before, sizes.tile_tasks, row, limit);
        const int64_t entries = c.offsets[end] - c.offsets[row];
        if (entries > MAX_SCHEDULED_ROW)
            atomic_raise(&cells[RAP_CELL_LONG_ROWS], 1);
        else
            largest = max64(largest, entries);
        if (layout.tiles)
            layout.tiles[chunks[chunk] + count] = tile_at(a, c, layout.tasks_before, row);
        row = end;
    }
    atomic_raise(&cells[RAP_CELL_LARGEST_TILE], (uint64_t)largest);
    if (!layout.tiles)
        chunks[chunk] = count;
    else if (limit == c.rows)
        layout.tiles[layout.tile_count] = tile_at(a, c, layout.tasks_before, limit);
}

static void cut_tiles(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                      rap_local_csr c, int64_t *chunks, uint64_t *cells)
{
    const csr a = typed(in->a);
    const rap_spgemm_layout cut = *layout;
    const cut_sizes sizes = {chunk_rows(queue, layout, c), tasks_per_tile(queue, layout)};
    RAP_FOR_EACH(queue, chunk, (c.rows + sizes.chunk_rows - 1) / sizes.chunk_rows,
                 cut_chunk(a, typed(c), cut, sizes, chunks, cells, chunk));
}

RAP_KERNEL_TABLE(rap_spgemm_pattern_kernels) = {
    .workspace_bytes = workspace_bytes,
    .schedule_bytes = schedule_bytes,
    .scratch_bytes = scratch_bytes,
    .count_tasks = count_tasks,
    .take_samples = CPU_ONLY(take_samples),
    .count_rows = count_rows,
    .chunk_rows = chunk_rows,
    .cut_tiles = cut_tiles,
    .choose_schedule = choose_schedule,
    .fill_rows = fill_rows,
    .write_schedule = CPU_ONLY(write_schedule),
    .count_slots = count_slots,
    .write_slots = write_slots,
};
