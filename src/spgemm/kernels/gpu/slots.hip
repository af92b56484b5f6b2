/* Finds a task's slot, which is its entry of C among those that a lane group holds, and its turn to
 * add there. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SLOTS_HIP
#define RAP_SPGEMM_KERNELS_GPU_SLOTS_HIP

#include "spgemm/kernels/gpu/walk.hip"

RAP_FN void load_columns(const rap_index *from, int count, rap_index *columns)
{
#pragma unroll 4
    for (int k = lane_in_group(); k < count; k += GROUP_LANES)
        columns[k] = from[k];
}

/* The part of a binary search that jumps by 2^(HIGH - 1) down to 2^LOW columns. */
template <int HIGH, int LOW>
RAP_FN int narrow_search(const rap_index *columns, int at, int last, rap_index column)
{
#pragma unroll
    for (int bit = HIGH - 1; bit >= LOW; bit--) {
        const int jumped = at + (int(sizeof(rap_index)) << bit);
        const int probe = jumped < last ? jumped : last;
        const char *place = reinterpret_cast<const char *>(columns) + probe;
        at = *reinterpret_cast<const rap_index *>(place) <= column ? probe : at;
    }
    return at;
}

/* The last slot in the range with at most this column. These kernels are bound by their integer
 * instructions, so the search is unrolled and counts in bytes. */
RAP_FN int find_slot(const rap_index *columns, search_range range, rap_index column)
{
    const int bytes = range.last - range.first;
    int at = range.first;
    if (bytes >= int(sizeof(rap_index)) << 4) {
        if (bytes >= int(sizeof(rap_index)) << 6) {
            if (bytes >= int(sizeof(rap_index)) << 8)
                at = narrow_search<SLOT_BITS, 8>(columns, at, range.last, column);
            at = narrow_search<8, 6>(columns, at, range.last, column);
        }
        at = narrow_search<6, 4>(columns, at, range.last, column);
    }
    return int(unsigned(narrow_search<4, 0>(columns, at, range.last, column)) / sizeof(rap_index));
}

/* If a batch spans at most this many entries of A, each entry simply gets a turn of its own. On an
 * H100 that is cheaper than comparing the slots. */
constexpr int MAX_ENTRIES_IN_TURN = 4;

/* Only the slots' low bits need be compared. A batch's slots lie close together, and a false match
 * only costs a turn. */
constexpr int COMPARED_SLOT_BITS = 6;

/* Of the tasks that add to one slot, the earlier get the earlier turns. `opening` is as in
 * `task`. */
RAP_FN int turn_of(uint32_t opening, int slot, bool b_may_repeat)
{
    const uint32_t later_entries = opening & ~1U;
    if (!b_may_repeat && __popc(later_entries) < MAX_ENTRIES_IN_TURN)
        return __popc(later_entries & lanes_through_this());
    return __popc(lanes_alike<COMPARED_SLOT_BITS>(slot) & lanes_before());
}

#endif
