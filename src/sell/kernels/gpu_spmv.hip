/* The fused SpMV with a SELL copy on the GPU: a thread block takes a panel, and a thread one row.
 */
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

/* Puts the sums of a panel's rows in `sums`, which is shared memory. */
template <precision HOW, int TURN, typename Vector>
RAP_FN void sum_panel(rap_sell_arrays arrays, int64_t number, Vector x, rap_value *sums)
{
    const int place = int(threadIdx.x);
    const int64_t i = number * RAP_PANEL_ROWS + place;
    const rap_panel panel = arrays.panels[number];
    if (panel.kind == RAP_PANEL_DIAGONALS) {
        sums[place] = sum_place<RAP_PANEL_DIAGONALS, HOW, TURN>(
            arrays, panel, diagonal_slots(panel.diagonals, place), int32_t(i), x);
        return;
    }
    row_slots slots = strided_slots(arrays, number, place);
    const rap_placed_row placed = arrays.order[i];
    slots.count = placed.length < UINT8_MAX ? placed.length : slots.count;
    sums[placed.row] =
        panel.kind == RAP_PANEL_NARROW
            ? sum_place<RAP_PANEL_NARROW, HOW, TURN>(arrays, panel, slots, panel.base, x)
            : sum_place<RAP_PANEL_WIDE, HOW, TURN>(arrays, panel, slots, panel.base, x);
}

/* More complex values would spill. */
constexpr int CSR_LOADS = RAP_COMPLEX ? VALUES_AT_ONCE / 2 : VALUES_AT_ONCE;

RAP_FN rap_value sum_without_copy(csr a, rap_fused_spmv spmv, int64_t i)
{
    const row_entries row = entries_of(a, i);
    const rounding how = rounding_of(spmv);
    rap_value sum = rap_value();
    for (rap_offset done = 0; done < row.count; done += CSR_LOADS) {
        rap_value values[CSR_LOADS];
        rap_index columns[CSR_LOADS];
        rap_value xs[CSR_LOADS];
#pragma unroll
        for (int n = 0; n < CSR_LOADS; n++) {
            values[n] = done + n < row.count ? a.values[row.begin + done + n] : rap_value();
            columns[n] = done + n < row.count ? a.columns[row.begin + done + n] : 0;
        }
#pragma unroll
        for (int n = 0; n < CSR_LOADS; n++)
            xs[n] = done + n < row.count ? static_cast<const rap_value *>(spmv.x)[columns[n]]
                                         : rap_value();
#pragma unroll
        for (int n = 0; n < CSR_LOADS; n++)
            sum += as_in_copy(how, values[n]) * xs[n];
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

/* FROM_ZERO also does the work of a preceding stage without a matrix, such as a smoother's first
 * sweep from a zero guess. CSR goes without a copy, in any precision. */
enum class variant { SHORT_ROWS, LONG_ROWS, FROM_ZERO, CSR };

namespace
{
/* A thread block's shared memory. */
struct panel_memory {
    rap_wide dots[BLOCK_THREADS / GROUP_LANES];
    rap_value sums[RAP_PANEL_ROWS];
};

struct spmv_job {
    csr a;
    rap_sell_arrays arrays;
    rap_fused_spmv spmv;
    rap_wide *panel_sums;
    bool has_short_rows;
    /* FROM_ZERO: the SpMV's x, which is its y too, and where to store that, or NULL. */
    scaled_vector made;
    rap_value *made_at;
};
} // namespace

template <variant VARIANT, precision HOW>
RAP_FN void prefetch_for(const spmv_job &job, int64_t number, int direction)
{
    const int64_t ahead = number + direction * PANELS_AHEAD;
    const int64_t whole_panels = job.a.rows / RAP_PANEL_ROWS;
    if (number < whole_panels)
        prefetch_operands(job.spmv, number);
    if (VARIANT != variant::CSR && job.has_short_rows && ahead >= 0 && ahead < whole_panels)
        prefetch_panel(job.arrays, ahead, HOW);
}

struct kernel_shape {
    int turn; /* for strides; see SLOTS_IN_TURN */
    resident_blocks blocks;
};

/* Long rows gain more from loads in flight than from another resident thread block. */
constexpr kernel_shape shape_of(variant kind, precision how)
{
    if (RAP_COMPLEX)
        return {6, how == ALL_WORDS ? resident_blocks{3, 4, 2, 2} : resident_blocks{3, 5, 3, 3}};
    if (kind == variant::CSR)
        return {4, {3, 4, 3, 3}};
    if (kind == variant::FROM_ZERO)
        return {4, {4, how == SHORT_WORDS ? 5 : 4, 4, 3}};
    if (kind == variant::SHORT_ROWS)
        return {4, how == ALL_WORDS ? resident_blocks{4, 6, 4, 3} : resident_blocks{5, 8, 5, 5}};
    return how == SHORT_WORDS ? kernel_shape{5, {4, 6, 4, 4}} : kernel_shape{6, {3, 4, 3, 3}};
}

/* Row i of x, for a square matrix. */
template <variant VARIANT> RAP_FN rap_value own_x(const spmv_job &job, bool is_needed, int64_t i)
{
    return VARIANT == variant::FROM_ZERO ? job.made(i) + rap_value()
                                         : item_or(is_needed ? job.spmv.own_x : nullptr, i, 0);
}

template <variant VARIANT, precision HOW, int TURN>
RAP_FN void sum_rows(const spmv_job &job, int64_t number, rap_value *sums)
{
    const stored_vector x = {static_cast<const rap_value *>(job.spmv.x)};
    if (VARIANT == variant::CSR)
        sums[threadIdx.x] =
            sum_without_copy(job.a, job.spmv, number * RAP_PANEL_ROWS + threadIdx.x);
    else if (VARIANT == variant::FROM_ZERO)
        sum_panel<HOW, TURN>(job.arrays, number, job.made, sums);
    else
        sum_panel<HOW, TURN>(job.arrays, number, x, sums);
}

/* It waits for the panel's sums only once its own loads are under way. */
template <variant VARIANT, precision HOW>
RAP_FN void finish_rows(const spmv_job &job, int64_t number, panel_memory &shared)
{
    const rap_fused_spmv &spmv = job.spmv;
    const bool has_row = number * RAP_PANEL_ROWS + threadIdx.x < job.a.rows;
    const int64_t i = has_row ? number * RAP_PANEL_ROWS + threadIdx.x : 0;
    const bool has_lumps = VARIANT == variant::CSR ? takes_short_words(spmv) : HOW == SHORT_WORDS;
    const rap_value own = own_x<VARIANT>(job, has_lumps, i);
    const rap_value lump = has_lumps ? lump_at(spmv, i) : rap_value();
    const rap_value partner = item_or(spmv.partner, i, 0);
    row_operands row = operands_of(spmv, i);
    if (VARIANT == variant::FROM_ZERO)
        row.rest = rap_real(spmv.beta) * own;
    if (VARIANT == variant::FROM_ZERO && job.made_at && has_row)
        job.made_at[i] = own;
    __syncthreads();
    const rap_value sum = shared.sums[threadIdx.x];
    const rap_value result = row_result(spmv, row, has_lumps ? sum + lump * own : sum);
    if (has_row)
        static_cast<rap_value *>(spmv.result)[i] = result;
    if (spmv.partner)
        add_up_panel(has_row ? widen(conjugate(partner)) * widen(result) : rap_wide(), shared.dots,
                     &job.panel_sums[number]);
}

template <variant VARIANT, precision HOW = HIGH_WORDS, int TURN = shape_of(VARIANT, HOW).turn>
static __global__ void __launch_bounds__(BLOCK_THREADS,
                                         vendor::occupancy_bound(BLOCK_THREADS,
                                                                 shape_of(VARIANT, HOW).blocks))
    spmv_kernel(spmv_job job, int64_t first_panel, bool is_backward)
{
    vendor::allow_next_kernel();
    if (VARIANT == variant::CSR) /* the others do in sum_slots */
        vendor::await_earlier_kernel();
    panel_memory &shared = *reinterpret_cast<panel_memory *>(vendor::shared_memory());
    const int64_t number = first_panel + (is_backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    if (threadIdx.x == BLOCK_THREADS - GROUP_LANES) /* its group has the shortest rows */
        prefetch_for<VARIANT, HOW>(job, number, is_backward ? -1 : 1);
    sum_rows<VARIANT, HOW, TURN>(job, number, shared.sums);
    finish_rows<VARIANT, HOW>(job, number, shared);
}

using spmv_function = void (*)(spmv_job, int64_t, bool);

/* An SpMV runs in the opposite direction to the kernel before it, and so starts on the rows whose
 * data is still in the cache. */
static void launch_spmv(rap_queue *queue, spmv_function kernel, rap_local_csr a, spmv_job job)
{
    const int64_t end = panel_count(a.rows - a.skipped_after);
    const bool is_backward = !queue->ran_backward;
    for (int64_t first = panel_count(a.skipped_before); first < end; first += MAX_BLOCKS)
        launch(queue, kernel, eager({end - first, BLOCK_THREADS, sizeof(panel_memory)}), job, first,
               is_backward);
    queue->ran_backward = is_backward;
}

static spmv_job job_of(const rap_spmv_stage *stage)
{
    constexpr int64_t MOST_MEAN_LENGTH = 8;
    return {typed(stage->a),
            stage->arrays,
            stage->spmv,
            static_cast<rap_wide *>(stage->panel_sums),
            stage->a.nnz <= MOST_MEAN_LENGTH * stage->a.rows,
            {},
            nullptr};
}

static bool skips_low_words(const rap_spmv_stage *stage)
{
    return stage->spmv.is_rounded || !TYPE_HAS_LOW_WORDS;
}

/* A type has no kernel for words that it lacks. */
template <variant VARIANT> static spmv_function rounding_kernel(const rap_spmv_stage *stage)
{
    constexpr precision LEAST = TYPE_HAS_SHORT_WORDS ? SHORT_WORDS : HIGH_WORDS;
    return stage->spmv.lumps ? spmv_kernel<VARIANT, LEAST> : spmv_kernel<VARIANT>;
}

template <variant VARIANT> static spmv_function kernel_for(const rap_spmv_stage *stage)
{
    constexpr precision EXACT = TYPE_HAS_LOW_WORDS ? ALL_WORDS : HIGH_WORDS;
    return skips_low_words(stage) ? rounding_kernel<VARIANT>(stage) : spmv_kernel<VARIANT, EXACT>;
}

static void sell_spmv(rap_queue *queue, const rap_spmv_stage *stage)
{
    const spmv_job job = job_of(stage);
    if (!job.arrays.panels)
        launch_spmv(queue, spmv_kernel<variant::CSR>, stage->a, job);
    else if (job.has_short_rows || job.arrays.is_mostly_diagonals)
        launch_spmv(queue, kernel_for<variant::SHORT_ROWS>(stage), stage->a, job);
    else
        launch_spmv(queue, kernel_for<variant::LONG_ROWS>(stage), stage->a, job);
}

/* Whether the first stage only scales b, and the second reads nothing but that result and b. With
 * strides, gathering both b and the scales costs more than fusing saves. */
static bool can_fuse(const rap_spmv_stage *first, const rap_spmv_stage *second)
{
    const rap_fused_spmv before = first->spmv;
    const rap_fused_spmv spmv = second->spmv;
    return second->arrays.is_mostly_diagonals && !first->a.offsets && before.b && before.scales &&
           !before.y && before.gamma == 0 && skips_low_words(second) && spmv.x == before.result &&
           spmv.gamma == 0 && (spmv.y ? spmv.y == before.result : spmv.beta == 0);
}

static void run_fused(rap_queue *queue, rap_fused_spmv before, const rap_spmv_stage *stage)
{
    spmv_job job = job_of(stage);
    job.spmv.y = nullptr;
    job.made = {static_cast<const rap_value *>(before.scales),
                static_cast<const rap_value *>(before.b), rap_real(before.alpha)};
    job.made_at = before.is_scratch ? nullptr : static_cast<rap_value *>(before.result);
    launch_spmv(queue, rounding_kernel<variant::FROM_ZERO>(stage), stage->a, job);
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
