/* Visits the products of a narrow window. B's rows are sorted, so the products of one entry of A
 * have distinct columns, and a lane group can take them in any order.
 *
 * In a schedule, the code of such a product's task is just its slot in the window. */
#ifndef RAP_SPGEMM_KERNELS_GPU_NARROW_WINDOWS_HIP
#define RAP_SPGEMM_KERNELS_GPU_NARROW_WINDOWS_HIP

#include "spgemm/kernels/gpu/slots.hip"
#include "spgemm/kernels/gpu/windows.hip"

/* The products of an entry of A that fall in the window. */
struct window_run {
    wrapping a_entry, b_entry, length;
    int64_t code; /* of the first */
};

/* Calls see_run(run) in all lanes together, in the order of A's row. */
template <typename SeeRun>
RAP_FN void visit_runs(const operands &in, const window &w, SeeRun see_run)
{
    int64_t chunk_code = w.first_code;
    for (wrapping chunk = w.a_begin; chunk < w.a_end; chunk += GROUP_LANES) {
        const wrapping entry = chunk + wrapping(lane_in_group());
        const b_run row = entry < w.a_end ? row_of_b(in.b, in.a.columns[entry]) : b_run();
        const b_run part = part_in_window(in.b, row, w);
        const int64_t tasks = int64_t(tasks_of(row));
        const int64_t end_code = chunk_code + group_inclusive_scan(tasks);
        const int64_t code = end_code - tasks + int64_t(part.begin - row.begin);
        chunk_code = group_shuffle(end_code, GROUP_LANES - 1);
#pragma unroll 1
        for (uint32_t left = group_ballot(part.begin < part.end); left; left &= left - 1) {
            const int owner = __ffs(int(left)) - 1;
            see_run(window_run{chunk + wrapping(owner), group_shuffle(part.begin, owner),
                               group_shuffle(part.end - part.begin, owner),
                               group_shuffle(code, owner)});
        }
    }
}

RAP_FN int slot_in_window(const rap_index *columns, const window &w, rap_index column)
{
    return find_slot(columns, range_of(0, int(w.entries)), column);
}

#endif
