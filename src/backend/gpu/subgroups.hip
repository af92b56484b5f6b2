/* RAP_FOR_EACH_ROW on the GPU: a few lanes share each row, so that they read and write it in runs.
 */
#ifndef RAP_BACKEND_GPU_SUBGROUPS_HIP
#define RAP_BACKEND_GPU_SUBGROUPS_HIP

#include "backend/rows.h"

/* The subgroups of a group make their collective calls together. One without a row repeats the last
 * row with this lane number, and so takes none of its entries. */
constexpr int64_t IDLE_LANE = int64_t(1) << 62;

RAP_FN bool subgroup_goes_on(subgroup sg, bool has_more)
{
    return sg.size == 1 ? has_more : group_any(has_more);
}

RAP_FN rap_value subgroup_sum(subgroup sg, rap_value value)
{
    return group_sum(value, sg.size);
}

RAP_FN double subgroup_sum_real(subgroup sg, double value)
{
    return group_sum(value, sg.size);
}

RAP_FN rap_offset subgroup_count(subgroup sg, rap_offset count)
{
    return group_sum(count, sg.size);
}

RAP_FN double subgroup_max(subgroup sg, double value)
{
    for (int stride = sg.size / 2; stride > 0; stride /= 2)
        value = fmax(value, group_shuffle(value, lane_in_group() ^ stride));
    return value;
}

RAP_FN void subgroup_barrier(subgroup sg)
{
    if (sg.size > 1)
        group_barrier();
}

/* Bit l is the vote of the subgroup's lane l. */
RAP_FN uint32_t subgroup_ballot(subgroup sg, bool vote)
{
    return group_ballot(vote) >> (lane_in_group() & -sg.size) & ~0U >> (GROUP_LANES - sg.size);
}

RAP_FN rap_offset subgroup_place(subgroup sg, int kept, rap_offset *next)
{
    const uint32_t keeping = sg.size == 1 ? uint32_t(kept) : subgroup_ballot(sg, kept);
    const rap_offset place = *next + __popc(keeping & ((1U << (sg.lane & (sg.size - 1))) - 1));
    *next += __popc(keeping);
    return place;
}

RAP_FN rap_offset append_if(subgroup sg, int kept, csr a, rap_offset next, int64_t column,
                            rap_value value)
{
    const rap_offset at = subgroup_place(sg, kept, &next);
    if (kept) {
        a.columns[at] = rap_index(column);
        a.values[at] = value;
    }
    return next;
}

template <typename Body>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    rows_kernel(int64_t rows, int lane_bits, Body body)
{
    const int size = 1 << lane_bits;
    for (int64_t first = thread_in_grid() - lane_in_group(); (first >> lane_bits) < rows;
         first += threads_in_grid()) {
        const int64_t i = (first + lane_in_group()) >> lane_bits;
        body(min64(i, rows - 1),
             subgroup{i < rows ? lane_in_group() & (size - 1) : IDLE_LANE, size});
    }
}

template <typename Body>
static void for_each_row(rap_queue *queue, int64_t rows, int lane_bits, Body body)
{
    launch(queue, rows_kernel<Body>,
           {divide_up(rows << lane_bits, BLOCK_THREADS), BLOCK_THREADS, 0}, rows, lane_bits, body);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_ROW(queue, a, i, sg, call)                                                    \
    for_each_row(queue, (a).rows, lane_bits_for((a).nnz, (a).rows, 2, GROUP_BITS),                 \
                 [=] __device__(int64_t i, subgroup sg) { call; })

/* The same with a whole group for each row, or else with one lane. */
#define RAP_FOR_EACH_ROW_BY(queue, a, by_groups, i, sg, call)                                      \
    for_each_row(queue, (a).rows, (by_groups) ? GROUP_BITS : 0,                                    \
                 [=] __device__(int64_t i, subgroup sg) { call; })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
