/* Walks over a tile's tasks in batches of 32, and works out what a schedule holds for each. The
 * symbolic stage stores that. A numeric stage without a schedule uses it at once. */
#ifndef RAP_SPGEMM_KERNELS_GPU_WALK_HIP
#define RAP_SPGEMM_KERNELS_GPU_WALK_HIP

#include "spgemm/kernels/gpu/schedule.hip"
#include "spgemm/kernels/operands.h"

struct b_run {
    wrapping begin, end;
};

RAP_FN b_run row_of_b(csr b, rap_index k)
{
    return {wrapping(b.offsets[k]), wrapping(b.offsets[k + 1])};
}

/* An entry of A takes a task even if it has no product. */
RAP_FN wrapping tasks_of(b_run row)
{
    return row.end > row.begin ? row.end - row.begin : 1;
}

/* Where a task's column is looked for in shared memory: the byte offsets of the first and the last
 * candidate. */
struct alignas(4) search_range {
    uint16_t first, last;
};

constexpr uint16_t NOWHERE = 0xffff;

RAP_FN search_range range_of(int first_slot, int slots)
{
    return {uint16_t(first_slot * int(sizeof(rap_index))),
            uint16_t((first_slot + slots - 1) * int(sizeof(rap_index)))};
}

/* More than MAX_SCHEDULED_ROW for a long row. */
RAP_FN int entries_of(const rap_tile *tile)
{
    return int(min64(tile[1].c_entry - tile->c_entry, MAX_SCHEDULED_ROW + 1));
}

/* The last of so many rows that starts at or before the entry. */
RAP_FN int row_with_entry(const rap_offset *offsets, int rows, wrapping entry)
{
    int row = 0;
#pragma unroll 1
    for (int count = rows; count > 1; count -= count >> 1) {
        const int middle = row + (count >> 1);
        row = wrapping(offsets[middle]) <= entry ? middle : row;
    }
    return row;
}

/* What a walk reads of its tile's rows, and where it leaves their entries' shifts. */
struct tile_rows {
    const rap_offset *a_offsets, *c_offsets; /* from the tile's first row on */
    int count;
    rap_offset c_entry;
    wrapping *shifts; /* may be NULL */
};

RAP_FN search_range range_of_entry(const tile_rows &rows, wrapping a_entry)
{
    const rap_offset *c_row = rows.c_offsets + row_with_entry(rows.a_offsets, rows.count, a_entry);
    return range_of(int(c_row[0] - rows.c_entry), int(c_row[1] - c_row[0]));
}

/* One lane's task in a batch. */
struct task {
    wrapping a_entry, b_entry;
    search_range range;
    uint32_t opening; /* bit l is set if lane l has the first task of an entry of A */
    bool is_product;
    rap_index column; /* of the product */
};

/* A ring buffer in shared memory holds the entries of A for the coming batches, each at its offset
 * modulo RING_PLACES: up to 32 that are left over, and a chunk of 32 new ones. */
constexpr int RING_PLACES = 2 * GROUP_LANES;

struct alignas(8) staged_entry {
    wrapping shift;
    search_range range;
};

struct entry_ring {
    wrapping first_tasks[RING_PLACES];
    staged_entry entries[RING_PLACES];
};

/* Tasks are numbered from the start of the walk. */
struct walk_state {
    wrapping opened;   /* the last entry of A that a batch has reached */
    wrapping unstaged; /* the first that is not yet in the ring */
    wrapping end;
    wrapping batch_task, unstaged_task;
};

/* With rows of B this long, a chunk's number of tasks could overflow, so they are staged one at a
 * time. */
constexpr wrapping MAX_ROW_IN_CHUNK = 1 << 26;

/* Puts the next chunk of A's entries into the ring, one for each lane. `k` is the column of this
 * lane's entry. */
RAP_FN void stage_chunk(csr b, const tile_rows &rows, rap_index k, entry_ring &ring, walk_state &at)
{
    const wrapping lane = wrapping(lane_in_group());
    const wrapping entry = at.unstaged + lane;
    const b_run row = entry < at.end ? row_of_b(b, k) : b_run();
    const search_range range = range_of_entry(rows, entry);
    wrapping width = at.end - at.unstaged < GROUP_LANES ? at.end - at.unstaged : GROUP_LANES;
    if (group_any(row.end - row.begin > MAX_ROW_IN_CHUNK))
        width = 1;
    const wrapping tasks = lane < width ? tasks_of(row) : 0;
    const wrapping end_task = at.unstaged_task + group_inclusive_scan(tasks);
    const wrapping shift = row.begin - (end_task - tasks);
    group_barrier();
    if (lane < width) {
        ring.first_tasks[entry % RING_PLACES] = end_task - tasks;
        ring.entries[entry % RING_PLACES] = {
            shift, {row.begin < row.end ? range.first : NOWHERE, range.last}};
        if (rows.shifts)
            rows.shifts[entry] = shift;
    }
    group_barrier();
    at.unstaged += width;
    at.unstaged_task = group_shuffle(end_task, GROUP_LANES - 1);
}

/* Each lane looks at one of the next entries, and flags the lane that gets its first task. */
RAP_FN task take_batch(csr b, const entry_ring &ring, walk_state &at)
{
    const wrapping lane = wrapping(lane_in_group());
    const wrapping next = at.opened + 1 + lane;
    const wrapping opener =
        next < at.unstaged ? ring.first_tasks[next % RING_PLACES] - at.batch_task : GROUP_LANES;
    const uint32_t opening = group_or(opener < GROUP_LANES ? 1U << opener : 0);
    const wrapping entry = at.opened + wrapping(__popc(opening & lanes_through_this()));
    const staged_entry staged = ring.entries[entry % RING_PLACES];
    const wrapping b_entry = staged.shift + at.batch_task + lane;
    const bool is_product =
        lane < at.unstaged_task - at.batch_task && staged.range.first != NOWHERE;
    at.opened += wrapping(__popc(opening));
    at.batch_task += GROUP_LANES;
    return {entry, b_entry, staged.range, opening, is_product, is_product ? b.columns[b_entry] : 0};
}

/* The number of batches that the staged entries fill. At the tile's end a partial one counts
 * too. */
RAP_FN wrapping batches_ready(const walk_state &at)
{
    const wrapping padding = at.unstaged == at.end ? GROUP_LANES - 1 : 0;
    return (at.unstaged_task - at.batch_task + padding) / GROUP_LANES;
}

RAP_FN rap_index unstaged_column(csr a, const walk_state &at)
{
    const wrapping entry = at.unstaged + wrapping(lane_in_group());
    return entry < at.end ? a.columns[entry] : 0;
}

/* Calls see_batch(task) in all lanes together. Writes the schedule's `shifts`, unless that is NULL.
 * The columns of the next chunk of A and of the next batch load during the call. */
template <typename SeeBatch>
RAP_FN void walk_tile(const operands &in, csr c, const rap_tile *tile, wrapping *shifts,
                      entry_ring &ring, SeeBatch see_batch)
{
    const tile_rows rows = {in.a.offsets + tile->row, c.offsets + tile->row,
                            int(tile[1].row - tile->row), rap_offset(tile->c_entry), shifts};
    const wrapping begin = wrapping(tile->a_entry);
    walk_state at = {begin - 1, begin, wrapping(tile[1].a_entry), 0, 0};
    task pending = {};
    bool has_pending = false;
    for (rap_index k = unstaged_column(in.a, at); at.unstaged < at.end;) {
        stage_chunk(in.b, rows, k, ring, at);
        k = unstaged_column(in.a, at);
#pragma unroll 1
        for (wrapping batches = batches_ready(at); batches > 0; batches--) {
            const task next = take_batch(in.b, ring, at);
            if (has_pending)
                see_batch(pending);
            pending = next;
            has_pending = true;
        }
    }
    if (has_pending)
        see_batch(pending);
}

#endif
