/* The fused SpMV with a SELL copy on the GPU: a thread block takes a panel, and a thread one
 * row. */
#ifndef RAP_SELL_KERNELS_GPU_SPMV_HIP
#define RAP_SELL_KERNELS_GPU_SPMV_HIP

#include "sell/kernels/fill.h"
#include "sell/kernels/gpu_multivectors.hip"
#include "sell/kernels/gpu_slots.hip"

static_assert(int(RAP_PANEL_ROWS) == BLOCK_THREADS, "a thread takes one row");

namespace
{
struct stored_vector {
    const rap_value *values;

    __device__ rap_value operator()(int64_t j) const
    {
        return values[j];
    }
};

/* alpha * scales * b, the result of a stage without a matrix, computed where it is read. */
struct scaled_vector {
    const rap_value *scales, *b;
    rap_real alpha;

    __device__ rap_value operator()(int64_t j) const
    {
        return alpha * (scales[j] * b[j]);
    }
};
} // namespace

/* The sum of the row that has the thread's number. Where the rows are sorted by length, another
 * thread computes it, and hands it over through `shared`. */
template <bool IS_EXACT, typename Vector>
RAP_FN rap_value sum_own_row(rap_sell_arrays arrays, rap_fused_spmv spmv, int64_t number, Vector x,
                             rap_value *shared)
{
    const int place = int(threadIdx.x);
    const int64_t i = number * RAP_PANEL_ROWS + place;
    const rap_panel panel = arrays.panels[number];
    if (panel.kind == RAP_PANEL_DIAGONALS)
        return sum_place<RAP_PANEL_DIAGONALS, IS_EXACT>(arrays, spmv, number, panel,
                                                        diagonal_slots(panel.diagonals, place),
                                                        wide_words(arrays, &panel), int32_t(i), x);
    row_slots slots = strided_slots(arrays, number, place);
    const uint16_t *strides = arrays.column_words + panel.first_column_word + slots.first;
    const rap_placed_row placed = arrays.order[i];
    const int row = placed.row;
    slots.count = placed.length < UINT8_MAX ? placed.length : slots.count;
    shared[row] = panel.kind == RAP_PANEL_NARROW
                      ? sum_place<RAP_PANEL_NARROW, IS_EXACT>(arrays, spmv, number, panel, slots,
                                                              strides, panel.base, x)
                      : sum_place<RAP_PANEL_WIDE, IS_EXACT>(
                            arrays, spmv, number, panel, slots,
                            wide_words(arrays, &panel) + slots.first, panel.base, x);
    __syncthreads();
    return shared[place];
}

RAP_FN rap_value sum_without_copy(csr a, rap_fused_spmv spmv, int64_t i)
{
    const row_entries row = entries_of(a, i);
    rap_value sum = rap_value();
    for (rap_offset done = 0; done < row.count; done += VALUES_AT_ONCE) {
        rap_value terms[VALUES_AT_ONCE];
#pragma unroll
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            terms[n] = done + n < row.count ? term_without_copy(a, spmv, row.begin + done + n)
                                            : rap_value();
#pragma unroll
        for (int n = 0; n < VALUES_AT_ONCE; n++)
            sum += terms[n];
    }
    return sum;
}

RAP_FN void add_up_panel(rap_wide term, rap_wide *of_group, rap_wide *panel_sum)
{
    term = group_sum(term);
    if (lane_in_group() == 0)
        of_group[group_in_block()] = term;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (int group = 1; group < BLOCK_THREADS / GROUP_LANES; group++)
        term = term + of_group[group];
    *panel_sum = term;
}

/* What a kernel reads of A. FROM_ZERO reads high words, and also does the work of a preceding stage
 * without a matrix, such as a smoother's first sweep from a zero guess. */
enum class variant { HIGH_WORDS, BOTH_WORDS, CSR, FROM_ZERO };

constexpr size_t GROUP_SUMS_BYTES = BLOCK_THREADS / GROUP_LANES * sizeof(rap_wide);

namespace
{
struct spmv_job {
    csr a;
    rap_sell_arrays arrays;
    rap_fused_spmv spmv;
    rap_wide *panel_sums;
    /* FROM_ZERO: the SpMV's x, which is its y too, and where to store that, or NULL. */
    scaled_vector made;
    rap_value *made_at;
};
} // namespace

RAP_FN void finish_row(const spmv_job &job, int64_t number, rap_value result)
{
    const int64_t i = number * RAP_PANEL_ROWS + threadIdx.x;
    const rap_value *partner = static_cast<const rap_value *>(job.spmv.partner);
    if (i < job.a.rows)
        static_cast<rap_value *>(job.spmv.result)[i] = result;
    if (partner)
        add_up_panel(i < job.a.rows ? widen(conjugate(partner[i])) * widen(result) : rap_wide(),
                     reinterpret_cast<rap_wide *>(vendor::shared_memory()),
                     &job.panel_sums[number]);
}

/* Long rows with strides gain more from loads in flight than from another resident thread block. */
constexpr resident_blocks resident_blocks_of_spmv(variant kind, bool has_long_strided_rows)
{
    if (kind == variant::BOTH_WORDS)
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
    vendor::occupancy_bound(BLOCK_THREADS, resident_blocks_of_spmv(VARIANT, HAS_LONG_STRIDED_ROWS)))
    spmv_kernel(spmv_job job, int64_t first_panel, bool is_backward)
{
    vendor::await_earlier_kernel();
    rap_value *shared = reinterpret_cast<rap_value *>(vendor::shared_memory() + GROUP_SUMS_BYTES);
    const rap_fused_spmv &spmv = job.spmv;
    const int64_t number = first_panel + (is_backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    const int64_t i = number * RAP_PANEL_ROWS + threadIdx.x;
    row_operands row = operands_of(spmv, min64(i, job.a.rows - 1));
    rap_value sum;
    if (VARIANT == variant::CSR) {
        sum = sum_without_copy(job.a, spmv, i);
    } else if (VARIANT == variant::FROM_ZERO) {
        const rap_value own = job.made(min64(i, job.a.rows - 1)) + rap_value();
        sum = sum_own_row<false>(job.arrays, spmv, number, job.made, shared);
        row.rest = rap_real(spmv.beta) * own;
        if (job.made_at && i < job.a.rows)
            job.made_at[i] = own;
    } else {
        const stored_vector x = {static_cast<const rap_value *>(spmv.x)};
        sum = sum_own_row<VARIANT == variant::BOTH_WORDS>(job.arrays, spmv, number, x, shared);
    }
    finish_row(job, number, row_result(spmv, row, sum));
}

using spmv_function = void (*)(spmv_job, int64_t, bool);

/* An SpMV runs in the opposite direction to the kernel before it, and so starts on the rows whose
 * data is still in the cache. */
static void launch_spmv(rap_queue *queue, spmv_function kernel, rap_local_csr a, spmv_job job)
{
    const size_t shared_bytes = GROUP_SUMS_BYTES + BLOCK_THREADS * sizeof(rap_value);
    const int64_t end = panel_count(a.rows - a.skipped_after);
    const bool is_backward = !queue->ran_backward;
    for (int64_t first = panel_count(a.skipped_before); first < end; first += MAX_BLOCKS)
        launch(queue, kernel, eager({end - first, BLOCK_THREADS, shared_bytes}), job, first,
               is_backward);
    queue->ran_backward = is_backward;
}

static spmv_job job_of(const rap_spmv_stage *stage)
{
    return {
        typed(stage->a), stage->arrays, stage->spmv, static_cast<rap_wide *>(stage->panel_sums), {},
        nullptr};
}

static bool takes_high_words(const rap_spmv_stage *stage)
{
    return stage->arrays.panels && (stage->spmv.is_rounded || !TYPE_HAS_LOW_WORDS);
}

static bool has_long_strided_rows(const rap_spmv_stage *stage)
{
    constexpr int64_t LEAST_MEAN_LENGTH = 6;
    return !stage->arrays.is_mostly_diagonals && stage->a.nnz >= LEAST_MEAN_LENGTH * stage->a.rows;
}

template <variant VARIANT> static spmv_function kernel_for(const rap_spmv_stage *stage)
{
    return has_long_strided_rows(stage) ? spmv_kernel<VARIANT, true> : spmv_kernel<VARIANT>;
}

static void sell_spmv(rap_queue *queue, const rap_spmv_stage *stage)
{
    constexpr variant EXACT = TYPE_HAS_LOW_WORDS ? variant::BOTH_WORDS : variant::HIGH_WORDS;
    launch_spmv(queue,
                takes_high_words(stage) ? kernel_for<variant::HIGH_WORDS>(stage)
                : stage->arrays.panels  ? kernel_for<EXACT>(stage)
                                        : spmv_kernel<variant::CSR>,
                stage->a, job_of(stage));
}

/* Whether the first stage only scales b, and the second reads nothing but that result and b. With
 * strides, gathering both b and the scales costs more than fusing saves. */
static bool can_fuse(const rap_spmv_stage *first, const rap_spmv_stage *second)
{
    const rap_fused_spmv before = first->spmv;
    const rap_fused_spmv spmv = second->spmv;
    return second->arrays.is_mostly_diagonals && !first->a.offsets && before.b && before.scales &&
           !before.y && before.gamma == 0 && takes_high_words(second) && spmv.x == before.result &&
           spmv.gamma == 0 && (spmv.y ? spmv.y == before.result : spmv.beta == 0);
}

static void run_fused(rap_queue *queue, rap_fused_spmv before, const rap_spmv_stage *stage)
{
    spmv_job job = job_of(stage);
    job.spmv.y = nullptr;
    job.made = {static_cast<const rap_value *>(before.scales),
                static_cast<const rap_value *>(before.b), rap_real(before.alpha)};
    job.made_at = before.is_scratch ? nullptr : static_cast<rap_value *>(before.result);
    launch_spmv(queue, spmv_kernel<variant::FROM_ZERO>, stage->a, job);
}

static void run_stages(rap_queue *queue, const rap_spmv_stages *stages)
{
    const rap_spmv_stage *stage = stages->items;
    const rap_spmv_stage *end = stage + stages->count;
    if (stages->count > 1 && !stage->spmv.width && can_fuse(stage, stage + 1)) {
        run_fused(queue, stage->spmv, stage + 1);
        stage += 2;
    }
    for (; stage < end; stage++)
        if (stage->spmv.width)
            multivector_spmv(queue, stage);
        else if (stage->a.offsets)
            sell_spmv(queue, stage);
        else
            zero_spmv(queue, stage->a.rows, stage->spmv);
}

#endif
