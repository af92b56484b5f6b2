/* A compact copy on the GPU: a thread block takes a block of rows, and a thread one row. */
#ifndef RAP_COMPACT_KERNELS_GPU_PASS_HIP
#define RAP_COMPACT_KERNELS_GPU_PASS_HIP

#include "compact/kernels/fill.h"
#include "compact/kernels/gpu_bundles.hip"
#include "compact/kernels/gpu_slots.hip"

static_assert(int(RAP_BLOCK_ROWS) == BLOCK_THREADS, "a thread takes one row");

namespace
{
struct stored_vector {
    const rap_value *values;

    __device__ rap_value operator()(int64_t j) const
    {
        return values[j];
    }
};

/* The result of a pass without a matrix, worked out where it is needed. */
struct scaled_vector {
    const rap_value *scales, *b;
    rap_real step;

    __device__ rap_value operator()(int64_t j) const
    {
        return step * (scales[j] * b[j]);
    }
};
} // namespace

/* The sum of the thread's own row. Sorted rows pass theirs through `shared`. */
template <bool MAY_HAVE_TAILS, typename Vector>
RAP_FN rap_value sum_own_row(rap_slices slices, rap_pass pass, int64_t number, Vector x,
                             rap_value *shared)
{
    const int place = int(threadIdx.x);
    const int64_t i = number * RAP_BLOCK_ROWS + place;
    const rap_block block = slices.blocks[number];
    if (block.kind == RAP_BLOCK_DIAGONALS)
        return sum_place<RAP_BLOCK_DIAGONALS, MAY_HAVE_TAILS>(
            slices, pass, block, diagonal_slots(block.diagonals, place), wide_words(slices, &block),
            int32_t(i), x);
    row_slots slots = strided_slots(slices, number, place);
    const uint16_t *strides = slices.column_words + block.first_column_word + slots.first;
    const rap_placed_row placed = slices.order[i];
    const int row = placed.row;
    slots.count = placed.length < UINT8_MAX ? placed.length : slots.count;
    shared[row] = block.kind == RAP_BLOCK_NARROW
                      ? sum_place<RAP_BLOCK_NARROW, MAY_HAVE_TAILS>(slices, pass, block, slots,
                                                                    strides, block.base, x)
                      : sum_place<RAP_BLOCK_WIDE, MAY_HAVE_TAILS>(
                            slices, pass, block, slots, wide_words(slices, &block) + slots.first,
                            block.base, x);
    __syncthreads();
    return shared[place];
}

RAP_FN rap_value sum_without_copy(csr a, rap_pass pass, int64_t i)
{
    const row_entries row = entries_of(a, i);
    rap_value sum = rap_value();
    for (rap_offset done = 0; done < row.count; done += VALUES_AT_ONCE) {
        rap_value terms[VALUES_AT_ONCE];
#pragma unroll
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            terms[n] = done + n < row.count ? term_without_copy(a, pass, row.begin + done + n)
                                            : rap_value();
#pragma unroll
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            sum += terms[n];
    }
    return sum;
}

RAP_FN void add_up_block(rap_wide term, rap_wide *of_group, rap_wide *block_sum)
{
    term = group_sum(term);
    if (lane_in_group() == 0)
        of_group[group_in_block()] = term;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (int group = 1; group < BLOCK_THREADS / GROUP_LANES; group++)
        term = term + of_group[group];
    *block_sum = term;
}

/* FROM_ZERO takes heads, and does the work of a pass without a matrix before it. */
enum class variant { HEADS, HEADS_AND_TAILS, CSR, FROM_ZERO };

constexpr size_t GROUP_SUMS_BYTES = BLOCK_THREADS / GROUP_LANES * sizeof(rap_wide);

namespace
{
struct pass_job {
    csr a;
    rap_slices slices;
    rap_pass pass;
    rap_wide *block_sums;
    /* FROM_ZERO: the pass's x, which is its y too, and where to store it; that may be NULL. */
    scaled_vector made;
    rap_value *made_at;
};
} // namespace

RAP_FN void finish_row(const pass_job &job, int64_t number, rap_value result)
{
    const int64_t i = number * RAP_BLOCK_ROWS + threadIdx.x;
    const rap_value *partner = static_cast<const rap_value *>(job.pass.partner);
    if (i < job.a.rows)
        static_cast<rap_value *>(job.pass.result)[i] = result;
    if (partner)
        add_up_block(i < job.a.rows ? widen(conjugate(partner[i])) * widen(result) : rap_wide(),
                     reinterpret_cast<rap_wide *>(vendor::shared_memory()),
                     &job.block_sums[number]);
}

/* Long rows with strides gain more from loads in flight than from another block. */
constexpr resident_blocks blocks_of_pass(variant kind, bool has_long_strided_rows)
{
    if (kind == variant::HEADS_AND_TAILS)
        return {3, has_long_strided_rows ? 4 : 5, RAP_COMPLEX ? 2 : 4, 2};
    if (RAP_COMPLEX)
        return {kind == variant::CSR ? 3 : 4, 5, 3, 3};
    if (kind == variant::FROM_ZERO)
        return {4, 5, 4, 3};
    if (kind == variant::CSR)
        return {5, 5, 5, 5};
    return has_long_strided_rows ? resident_blocks{5, 5, 4, 5} : resident_blocks{6, 6, 6, 6};
}

template <variant VARIANT, bool HAS_LONG_STRIDED_ROWS = false>
static __global__ void __launch_bounds__(
    BLOCK_THREADS,
    vendor::occupancy_bound(BLOCK_THREADS, blocks_of_pass(VARIANT, HAS_LONG_STRIDED_ROWS)))
    pass_kernel(pass_job job, int64_t first_block, bool is_backward)
{
    vendor::await_earlier_kernel();
    rap_value *shared = reinterpret_cast<rap_value *>(vendor::shared_memory() + GROUP_SUMS_BYTES);
    const rap_pass &pass = job.pass;
    const int64_t number = first_block + (is_backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    const int64_t i = number * RAP_BLOCK_ROWS + threadIdx.x;
    row_operands row = operands_of(pass, min64(i, job.a.rows - 1));
    rap_value sum;
    if (VARIANT == variant::CSR) {
        sum = sum_without_copy(job.a, pass, i);
    } else if (VARIANT == variant::FROM_ZERO) {
        const rap_value own = job.made(min64(i, job.a.rows - 1)) + rap_value();
        sum = sum_own_row<false>(job.slices, pass, number, job.made, shared);
        row.rest = rap_real(pass.keep) * own;
        if (job.made_at && i < job.a.rows)
            job.made_at[i] = own;
    } else {
        const stored_vector x = {static_cast<const rap_value *>(pass.x)};
        sum = sum_own_row<VARIANT == variant::HEADS_AND_TAILS>(job.slices, pass, number, x, shared);
    }
    finish_row(job, number, row_result(pass, row, sum));
}

using pass_function = void (*)(pass_job, int64_t, bool);

/* Each pass starts where the kernel before it ended, whose data is still in the cache. */
static void launch_pass(rap_queue *queue, pass_function kernel, rap_view a, pass_job job)
{
    const size_t shared_bytes = GROUP_SUMS_BYTES + BLOCK_THREADS * sizeof(rap_value);
    const int64_t end = block_count(a.rows - a.skipped_after);
    const bool is_backward = !queue->ran_backward;
    for (int64_t first = block_count(a.skipped_before); first < end; first += MAX_BLOCKS)
        launch(queue, kernel, eager({end - first, BLOCK_THREADS, shared_bytes}), job, first,
               is_backward);
    queue->ran_backward = is_backward;
}

static pass_job job_of(const rap_link *link)
{
    return {typed(link->a), link->slices, link->pass, static_cast<rap_wide *>(link->block_sums), {},
            nullptr};
}

static bool takes_heads(const rap_link *link)
{
    return link->slices.blocks && (link->pass.is_rounded || !CAN_HAVE_TAILS);
}

static bool has_long_strided_rows(const rap_link *link)
{
    constexpr int64_t LEAST_MEAN_LENGTH = 6;
    return !link->slices.is_mostly_diagonals && link->a.nnz >= LEAST_MEAN_LENGTH * link->a.rows;
}

template <variant VARIANT> static pass_function kernel_for(const rap_link *link)
{
    return has_long_strided_rows(link) ? pass_kernel<VARIANT, true> : pass_kernel<VARIANT>;
}

static void compact_pass(rap_queue *queue, const rap_link *link)
{
    constexpr variant EXACT = CAN_HAVE_TAILS ? variant::HEADS_AND_TAILS : variant::HEADS;
    launch_pass(queue,
                takes_heads(link)     ? kernel_for<variant::HEADS>(link)
                : link->slices.blocks ? kernel_for<EXACT>(link)
                                      : pass_kernel<variant::CSR>,
                link->a, job_of(link));
}

/* Whether the first pass only scales b, and the second reads nothing but that and b. With strides,
 * a second gather costs more than is saved. */
static bool can_fuse(const rap_link *first, const rap_link *second)
{
    const rap_pass before = first->pass;
    const rap_pass pass = second->pass;
    return second->slices.is_mostly_diagonals && !first->a.offsets && before.b && before.scales &&
           !before.y && before.recall == 0 && takes_heads(second) && pass.x == before.result &&
           pass.recall == 0 && (pass.y ? pass.y == before.result : pass.keep == 0);
}

static void run_fused(rap_queue *queue, rap_pass before, const rap_link *link)
{
    pass_job job = job_of(link);
    job.pass.y = nullptr;
    job.made = {static_cast<const rap_value *>(before.scales),
                static_cast<const rap_value *>(before.b), rap_real(before.step)};
    job.made_at = before.is_scratch ? nullptr : static_cast<rap_value *>(before.result);
    launch_pass(queue, pass_kernel<variant::FROM_ZERO>, link->a, job);
}

static void run_links(rap_queue *queue, const rap_links *links)
{
    const rap_link *link = links->items;
    const rap_link *end = link + links->count;
    if (links->count > 1 && !link->pass.width && can_fuse(link, link + 1)) {
        run_fused(queue, link->pass, link + 1);
        link += 2;
    }
    for (; link < end; link++)
        if (link->pass.width)
            bundle_pass(queue, link);
        else if (link->a.offsets)
            compact_pass(queue, link);
        else
            empty_pass(queue, link->a.rows, link->pass);
}

#endif
