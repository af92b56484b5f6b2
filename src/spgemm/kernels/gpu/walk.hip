/* Walks a tile's steps, 32 to a round, and works out what a schedule would hold for each. The
 * symbolic stage stores that; the numeric stage, where it has no schedule, uses it at once. */
#ifndef RAP_SPGEMM_KERNELS_GPU_WALK_HIP
#define RAP_SPGEMM_KERNELS_GPU_WALK_HIP

#include "spgemm/kernels/gpu/schedule.hip"
#include "spgemm/kernels/operands.h"

/* Entries of C, and the rows and entries of A that feed them. A window is part of one long row. */
struct piece {
    int64_t row, end_row;
    rap_offset a_entry, end_a_entry;
    rap_offset c_entry;
    int entries;
    bool is_window;
};

RAP_FN piece piece_of(const rap_tile *tile)
{
    return {tile->row,
            tile[1].row,
            rap_offset(tile->a_entry),
            rap_offset(tile[1].a_entry),
            rap_offset(tile->c_entry),
            int(min64(tile[1].c_entry - tile->c_entry, MAX_SCHEDULED_ROW + 1)),
            false};
}

/* The last row in [begin, end) that starts at or before `entry`. */
RAP_FN int64_t row_of_entry(const rap_offset *offsets, int64_t begin, int64_t end, int64_t entry)
{
    while (end - begin > 1) {
        const int64_t middle = begin + (end - begin) / 2;
        if (offsets[middle] <= entry)
            begin = middle;
        else
            end = middle;
    }
    return begin;
}

/* What one entry of A brings: a run of B's entries, and the slots that they can land in. */
struct contribution {
    wrapping b_entry, length;
    uint32_t slots; /* the first in the low half, their count in the high half */
};

RAP_FN contribution contribution_of(const operands &in, csr c, const piece &p,
                                    const rap_index *columns, rap_offset entry)
{
    int64_t begin = in.b.offsets[in.a.columns[entry]];
    int64_t end = in.b.offsets[in.a.columns[entry] + 1];
    int first = 0;
    int count = p.entries;
    if (!p.is_window) {
        const int64_t row = row_of_entry(in.a.offsets, p.row, p.end_row, entry);
        first = int(c.offsets[row] - p.c_entry);
        count = int(row_length(c, row));
    } else if (in.b_sorted) {
        begin = lower_bound(in.b.columns, begin, end, columns[0]);
        end = lower_bound(in.b.columns, begin, end, int64_t(columns[count - 1]) + 1);
    }
    return {wrapping(begin), wrapping(end - begin),
            begin < end ? uint32_t(first | count << 16) : 0};
}

RAP_FN int find_slot(const rap_index *columns, uint32_t slots, rap_index column)
{
    int first = int(slots & 0xffff);
    for (int count = int(slots >> 16); count > 1;) {
        const int half = count / 2;
        first += columns[first + half] <= column ? half : 0;
        count -= half;
    }
    return columns[first] == column ? first : NO_SLOT;
}

/* How many earlier lanes have the same slot. */
RAP_FN int turn_of(int slot, int entries)
{
    uint32_t same = group_ballot(slot != NO_SLOT) & lanes_before();
#pragma unroll
    for (int bit = 1; bit <= NO_SLOT; bit *= 2) {
        if (bit >= TILE_ENTRIES && bit >= entries)
            break;
        const uint32_t set = group_ballot(slot & bit);
        same &= slot & bit ? set : ~set;
    }
    return slot == NO_SLOT ? 0 : __popc(same);
}

/* The first lane whose `end` lies beyond `step`, and where its steps begin. */
RAP_FN int find_owner(wrapping end, wrapping step, wrapping &begin)
{
    int owner = 0;
#pragma unroll
    for (int jump = GROUP_LANES / 2; jump > 0; jump /= 2) {
        const wrapping passed = group_shuffle(end, owner + jump - 1);
        if (passed <= step) {
            owner += jump;
            begin = passed;
        }
    }
    return owner;
}

/* Takes a batch of up to 32 entries of A, one a lane, whose steps continue a round in which
 * `filled` lanes are taken. Returns how far into that round its last step lies, plus one. */
template <typename Visitor>
RAP_FN wrapping walk_batch(const operands &in, const rap_index *columns, rap_offset batch,
                           bool has_entry, contribution mine, wrapping filled, Visitor &visitor)
{
    const wrapping end = filled + group_inclusive_scan(mine.length);
    const wrapping total = group_shuffle(end, GROUP_LANES - 1);
    const wrapping shift = mine.b_entry - (end - mine.length);
    if (has_entry)
        visitor.see_entry(batch + lane_in_group(), shift);
    for (wrapping round = 0; round < total; round += GROUP_LANES) {
        const wrapping step = round + wrapping(lane_in_group());
        wrapping begin = filled;
        const int owner = find_owner(end, step, begin);
        const wrapping b_entry = group_shuffle(shift, owner) + step;
        const uint32_t slots = group_shuffle(mine.slots, owner);
        if (step >= filled && step < total)
            visitor.see_step(batch + owner, rap_offset(b_entry), step == begin,
                             slots ? find_slot(columns, slots, in.b.columns[b_entry]) : NO_SLOT);
        if (total - round >= GROUP_LANES)
            visitor.end_round();
    }
    return total;
}

/* Rows of B this long could wrap a batch's count of steps, so they go one at a time. */
constexpr wrapping MAX_BATCHED_ROW = 1 << 26;

/* `columns` is shared memory for the piece's columns. The visitor has:
 *   MIN_STEPS
 *       for each entry of A
 *   see_entry(a_entry, shift)
 *       where shift + a step's place from the start of the current round = its b_entry
 *   see_step(a_entry, b_entry, is_first, slot)
 *       called in the lane that the step falls to
 *   end_round()
 *       called in all lanes together */
template <typename Visitor>
RAP_FN void walk(const operands &in, csr c, const piece &p, rap_index *columns, Visitor &visitor)
{
    const int lane = lane_in_group();
    for (int k = lane; k < p.entries; k += GROUP_LANES)
        columns[k] = c.columns[p.c_entry + k];
    group_barrier();
    wrapping filled = 0;
    for (rap_offset batch = p.a_entry; batch < p.end_a_entry;) {
        int width = int(min64(GROUP_LANES, p.end_a_entry - batch));
        contribution mine = {};
        if (lane < width)
            mine = contribution_of(in, c, p, columns, batch + lane);
        if (group_any(mine.length > MAX_BATCHED_ROW))
            width = 1;
        mine.length = lane < width ? wrapping(max64(int64_t(mine.length), Visitor::MIN_STEPS)) : 0;
        filled = walk_batch(in, columns, batch, lane < width, mine, filled, visitor) % GROUP_LANES;
        batch += width;
    }
    if (filled)
        visitor.end_round();
    group_barrier();
}

#endif
