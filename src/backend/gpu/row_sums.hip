/* RAP_FOR_EACH_ROW_SUM on the GPU. A few lanes share each row, and a row far longer than the mean
 * is taken by the whole group. */
#ifndef RAP_BACKEND_GPU_ROW_SUMS_HIP
#define RAP_BACKEND_GPU_ROW_SUMS_HIP

#include "backend/rows.h"

/* Entries that a lane loads before it uses the first, to cover the latency of memory. */
constexpr int LOADS_IN_FLIGHT = 4;
constexpr int MAX_ENTRIES_PER_LANE = 64;

/* With __restrict__, the compiler might load x before the earlier kernel is done. */
template <int KIND>
RAP_FN rap_value strided_sum(csr a, const rap_value *x, int64_t begin, int64_t end, int stride)
{
    const rap_index *__restrict__ columns = a.columns + begin;
    const rap_value *__restrict__ values = a.values + begin;
    rap_value sum = rap_value();
    for (rap_offset left = rap_offset(end - begin); left > 0; left -= LOADS_IN_FLIGHT * stride) {
        rap_index column[LOADS_IN_FLIGHT];
        rap_value value[LOADS_IN_FLIGHT];
#pragma unroll
        for (int u = 0; u < LOADS_IN_FLIGHT; u++) {
            column[u] = u * stride < left ? columns[u * stride] : 0;
            value[u] = u * stride < left ? values[u * stride] : rap_value();
        }
        vendor::await_earlier_kernel();
#pragma unroll
        for (int u = 0; u < LOADS_IN_FLIGHT; u++)
            sum += u * stride < left ? row_term(KIND, value[u], x, column[u]) : rap_value();
        columns += LOADS_IN_FLIGHT * stride;
        values += LOADS_IN_FLIGHT * stride;
    }
    return sum;
}

/* Left to itself, ptxas saves registers by waiting for one load before it starts the next. */
constexpr resident_blocks BLOCKS_OF_ROW_SUMS = {0, RAP_COMPLEX ? 0 : 6, 0, 0};

/* On small levels, loading a constant matrix while the earlier kernel runs saves 2% of a step, and
 * 7% on 260,000 rows. */
template <int KIND, typename Body>
static __global__ void __launch_bounds__(BLOCK_THREADS,
                                         vendor::occupancy_bound(BLOCK_THREADS, BLOCKS_OF_ROW_SUMS))
    row_sums_kernel(csr a, int64_t first_row, const rap_value *x, int lane_bits, bool is_constant,
                    Body body)
{
    vendor::allow_next_kernel();
    if (!is_constant)
        vendor::await_earlier_kernel();
    const int lanes = 1 << lane_bits;
    const int lane = lane_in_group();
    const int lane_in_row = lane & (lanes - 1);
    for (int64_t first = thread_in_grid() - lane; first_row + (first >> lane_bits) < a.rows;
         first += threads_in_grid()) {
        const int64_t i = first_row + ((first + lane) >> lane_bits);
        const rap_offset begin = i < a.rows ? a.offsets[i] : 0;
        const rap_offset end = i < a.rows ? a.offsets[i + 1] : 0;
        const bool is_long = end - begin > MAX_ENTRIES_PER_LANE * lanes;
        rap_value sum =
            strided_sum<KIND>(a, x, int64_t(begin) + lane_in_row, is_long ? begin : end, lanes);
        sum = group_sum(sum, lanes);
        for (uint32_t todo = group_ballot(is_long && lane_in_row == 0); todo; todo &= todo - 1) {
            const int owner = __ffs(int(todo)) - 1;
            const rap_value whole =
                group_sum(strided_sum<KIND>(a, x, int64_t(group_shuffle(begin, owner)) + lane,
                                            group_shuffle(end, owner), GROUP_LANES));
            if (lane == owner)
                sum = whole;
        }
        vendor::await_earlier_kernel();
        if (i < a.rows && lane_in_row == 0)
            body(i, sum);
    }
}

template <int KIND, typename Body>
static void for_each_row_sum(rap_queue *queue, rap_local_csr a, const rap_value *x, Body body)
{
    const int lane_bits = lane_bits_for(a.nnz, a.rows, LOADS_IN_FLIGHT, GROUP_BITS);
    csr rows = typed(a);
    rows.rows -= a.skipped_after;
    launch(queue, row_sums_kernel<KIND, Body>,
           eager({divide_up(unskipped_rows(a) << lane_bits, BLOCK_THREADS), BLOCK_THREADS, 0}),
           rows, a.skipped_before, x, lane_bits, queue->recorder != nullptr, body);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_ROW_SUM(queue, kind, a, x, i, sum, call)                                      \
    for_each_row_sum<kind>(queue, a, x, [=] __device__(int64_t i, rap_value sum) { call; })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
