/* The loops of backend/places.h on the GPU. A thread strides by whole thread blocks, and so keeps
 * its place. */
#ifndef RAP_BACKEND_GPU_PLACES_HIP
#define RAP_BACKEND_GPU_PLACES_HIP

#include "backend/gpu/loops.hip"

constexpr int GROUPS_IN_BLOCK = BLOCK_THREADS / GROUP_LANES;

/* Threads whose numbers agree modulo `period` add up their terms. The first `period` get the sums.
 * The whole thread block calls this, with room for `period` sums of each group. */
RAP_FN rap_wide add_across_block(rap_wide term, int period, rap_wide *of_groups)
{
    for (int stride = GROUP_LANES / 2; stride >= period; stride /= 2)
        term = term + group_shuffle(term, lane_in_group() ^ stride);
    if (lane_in_group() < period)
        of_groups[group_in_block() * period + lane_in_group()] = term;
    __syncthreads();
    const int groups = int(blockDim.x) / GROUP_LANES;
    for (int group = 1; int(threadIdx.x) < period && group < groups; group++)
        term = term + of_groups[group * period + int(threadIdx.x)];
    return term;
}

template <typename Term>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    sum_by_place_kernel(int64_t n, Term term, rap_wide *partials)
{
    const int place = int(threadIdx.x % RAP_WIDE_MULTIVECTOR);
    rap_wide sum = rap_wide();
#pragma unroll 2
    for (int64_t k = thread_in_grid(); k < n; k += threads_in_grid())
        sum = sum + term(k, place);
    sum = add_across_block(sum, RAP_WIDE_MULTIVECTOR,
                           reinterpret_cast<rap_wide *>(vendor::shared_memory()));
    if (threadIdx.x < RAP_WIDE_MULTIVECTOR)
        partials[int64_t(blockIdx.x) * RAP_WIDE_MULTIVECTOR + place] = sum;
}

template <typename Term> static rap_by_place sum_by_place(rap_queue *queue, int64_t n, Term term)
{
    const int64_t blocks = min64(divide_up(n, BLOCK_THREADS), RAP_MAX_PARTIALS);
    rap_wide *partials = static_cast<rap_wide *>(queue->results);
    launch(queue, sum_by_place_kernel<Term>,
           {blocks, BLOCK_THREADS, sizeof(rap_wide) * GROUPS_IN_BLOCK * RAP_WIDE_MULTIVECTOR}, n,
           term, partials);
    rap_gpu_runtime.synchronize(queue);
    return add_partials(partials, queue->failure ? 0 : blocks);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_PLACED(queue, k, place, n, call)                                              \
    RAP_FOR_EACH(queue, k, n, {                                                                    \
        const int place = int(k % RAP_WIDE_MULTIVECTOR);                                           \
        call;                                                                                      \
    })

#define RAP_SUM_BY_PLACE(queue, totals, k, place, n, term)                                         \
    totals = sum_by_place(queue, n, [=] __device__(int64_t k, int place) -> rap_wide {             \
        (void)place;                                                                               \
        return term;                                                                               \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
