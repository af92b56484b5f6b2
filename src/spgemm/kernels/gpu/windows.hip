/* A row of C that is too long for a tile is cut into windows of consecutive entries, which the plan
 * lists in its scratch memory.
 *
 * Each window goes over the whole row of A, and searches each row of B for its own part. A lane
 * group does that for a narrow window, which fits in shared memory. Where the row of A is long too,
 * so many searches would take quadratic time: there a thread block takes a wide window, whose width
 * grows with the row of A. If B is not sorted it cannot be searched, and the window is the whole
 * row. */
#ifndef RAP_SPGEMM_KERNELS_GPU_WINDOWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_WINDOWS_HIP

#include "spgemm/kernels/gpu/walk.hip"

/* Tuned on an H100, with the square of a power-law graph. */
constexpr int NARROW_WINDOW = 256;
constexpr int MIN_WIDE_WINDOW = 2048;
constexpr int MAX_NARROW_A_ROW = 128;

constexpr int MAX_SEARCHES_PER_ENTRY = 16; /* of C, in a wide window */

struct window {
    wrapping a_begin, a_end;
    rap_offset c_entry, entries;
    rap_index first_column, last_column;
    int64_t first_code; /* of the whole row */
};

/* The narrow windows fill the array from its front, and the wide ones from its back. */
struct window_list {
    unsigned long long *narrow_count, *wide_count;
    window *windows;
    int64_t capacity;
};

constexpr size_t WINDOW_COUNTS_BYTES = 2 * sizeof(unsigned long long);

static inline int64_t most_windows(int64_t c_entries)
{
    return c_entries / NARROW_WINDOW + c_entries / MAX_SCHEDULED_ROW;
}

static inline size_t window_list_bytes(int64_t c_entries)
{
    return WINDOW_COUNTS_BYTES + size_t(most_windows(c_entries)) * sizeof(window);
}

static inline window_list windows_of(const rap_spgemm_layout *layout, int64_t c_entries)
{
    auto *counts = static_cast<unsigned long long *>(layout->scratch);
    return {counts, counts + 1, reinterpret_cast<window *>(counts + 2), most_windows(c_entries)};
}

/* Only the device knows how many windows there are, so each thread block takes several. */
static inline grid grid_of_windows(const rap_queue *queue, window_list list, size_t shared_bytes)
{
    constexpr int64_t BLOCKS_PER_PROCESSOR = 256;
    return {min64(list.capacity, BLOCKS_PER_PROCESSOR * queue->processors), BLOCK_THREADS,
            shared_bytes};
}

RAP_FN window window_of(csr c, const rap_tile *tiles, int64_t t, int64_t begin, int64_t end)
{
    return {wrapping(tiles[t].a_entry),
            wrapping(tiles[t + 1].a_entry),
            rap_offset(begin),
            rap_offset(end - begin),
            c.columns[begin],
            c.columns[end - 1],
            first_code(tiles[t].task, t)};
}

/* A long row is a tile of its own. */
RAP_FN void list_row_windows(csr c, bool b_sorted, const rap_tile *tiles, window_list list,
                             int64_t t)
{
    const int64_t end = tiles[t + 1].c_entry;
    const int64_t length = end - tiles[t].c_entry;
    if (length <= MAX_SCHEDULED_ROW)
        return;
    const int64_t a_length = tiles[t + 1].a_entry - tiles[t].a_entry;
    const bool is_narrow = b_sorted && a_length <= MAX_NARROW_A_ROW;
    const int64_t wide = max64(MIN_WIDE_WINDOW, a_length / MAX_SEARCHES_PER_ENTRY);
    const int64_t width = is_narrow ? NARROW_WINDOW : b_sorted ? wide : length;
    int64_t place = int64_t(atomicAdd(is_narrow ? list.narrow_count : list.wide_count,
                                      (unsigned long long)divide_up(length, width)));
    for (int64_t begin = tiles[t].c_entry; begin < end; begin += width, place++)
        list.windows[is_narrow ? place : list.capacity - 1 - place] =
            window_of(c, tiles, t, begin, min64(begin + width, end));
}

/* The order of the list varies from run to run, which no result depends on. */
static inline void list_windows(rap_queue *queue, bool b_sorted, const rap_spgemm_layout *layout,
                                csr c)
{
    const window_list list = windows_of(layout, c.nnz);
    const rap_tile *tiles = layout->tiles;
    rap_gpu_runtime.fill(queue, layout->scratch, 0, WINDOW_COUNTS_BYTES);
    RAP_FOR_EACH(queue, t, layout->tile_count, list_row_windows(c, b_sorted, tiles, list, t));
}

/* The part of a sorted row of B that falls in the window. Its two ends are searched for together,
 * so that their loads overlap. */
RAP_FN b_run part_in_window(csr b, b_run row, const window &w)
{
    if (row.begin == row.end)
        return row;
    wrapping begin = row.begin;
    wrapping end = row.begin;
#pragma unroll 1
    for (wrapping count = row.end - row.begin; count > 1; count -= count / 2) {
        begin += b.columns[begin + count / 2 - 1] < w.first_column ? count / 2 : 0;
        end += b.columns[end + count / 2 - 1] <= w.last_column ? count / 2 : 0;
    }
    return {begin + (b.columns[begin] < w.first_column), end + (b.columns[end] <= w.last_column)};
}

#endif
