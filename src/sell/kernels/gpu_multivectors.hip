/* The fused SpMV on multivectors, on the GPU. A thread takes a pair of the multivector's columns in
 * one row, so the threads of a row read adjacent values of x. A thread block takes a part of a
 * panel. */
#ifndef RAP_SELL_KERNELS_GPU_MULTIVECTORS_HIP
#define RAP_SELL_KERNELS_GPU_MULTIVECTORS_HIP

#include "backend/places.h"
#include "sell/kernels/gpu_slots.hip"

constexpr int PART_ROWS = RAP_PANEL_ROWS / RAP_MULTIVECTOR_PARTS;

/* Measured on an H100. */
constexpr int PAIRS_IN_FLIGHT = 4 / WORDS;
constexpr int ENTRIES_FOR_A_THREAD = 8; /* of a mean row that several threads share */

namespace
{
struct alignas(sizeof(rap_value) < 8 ? 8 : 16) value_pair {
    rap_value first, second;

    __device__ void add(rap_value factor, value_pair x)
    {
        first += factor * x.first;
        second += factor * x.second;
    }
};

struct multivector_job {
    csr a;
    rap_sell_arrays arrays;
    rap_fused_spmv spmv;
    rap_wide *panel_sums;
    int64_t first_part; /* of this launch */
    int64_t begin, end; /* the rows */
    int part_rows;      /* whole nodes */
    int row_bits;       /* 2^row_bits threads take a row: one or more for each pair */
};

/* A thread's two columns of a multivector that has PAIRS pairs. */
template <int PAIRS> struct column_pair {
    const value_pair *values;

    __device__ explicit column_pair(const void *multivector)
        : values(static_cast<const value_pair *>(multivector) + threadIdx.x % PAIRS)
    {
    }

    __device__ const value_pair &operator()(int64_t i) const
    {
        return values[i * PAIRS];
    }
};
} // namespace

template <int PAIRS> RAP_FN value_pair pair_or_zeros(const void *multivector, int64_t i)
{
    return multivector ? column_pair<PAIRS>(multivector)(i) : value_pair{};
}

/* A row's slots. `columns` has its panel's diagonals, or its own first stride. */
struct row_words {
    slot_words words;
    const uint16_t *columns;
    int count;
    int32_t first_column;
};

/* Adds COUNT slots from `first` on. `column` follows the strides. */
template <int COUNT, rap_panel_kind KIND, typename Vector>
RAP_FN void add_pair_slots(const row_words &row, precision how, int first, int32_t *column,
                           Vector x, value_pair *sum)
{
    constexpr bool HAS_STRIDES = KIND != RAP_PANEL_DIAGONALS;
    value_pair xs[COUNT];
#pragma unroll
    for (int u = 0; u < COUNT; u++) {
        const int32_t at =
            *column + (HAS_STRIDES ? stride_in_panel(row.columns, KIND, (first + u) * GROUP_LANES)
                                   : stride_in_panel(row.columns, RAP_PANEL_WIDE, first + u));
        xs[u] = x(at);
        *column = HAS_STRIDES ? at : *column;
    }
#pragma unroll
    for (int u = 0; u < COUNT; u++)
        sum->add(value_in(row.words, KIND, how, (first + u) * GROUP_LANES), xs[u]);
}

template <rap_panel_kind KIND, typename Vector>
RAP_FN value_pair sum_pair_slots(const row_words &row, precision how, Vector x)
{
    value_pair sum = {};
    int32_t column = row.first_column;
    int done = 0;
#pragma unroll 1
    for (; done + PAIRS_IN_FLIGHT <= row.count; done += PAIRS_IN_FLIGHT)
        add_pair_slots<PAIRS_IN_FLIGHT, KIND>(row, how, done, &column, x, &sum);
    if (PAIRS_IN_FLIGHT > 2 && done + 2 <= row.count)
        add_pair_slots<2, KIND>(row, how, done, &column, x, &sum);
    if (row.count % 2)
        add_pair_slots<1, KIND>(row, how, row.count - 1, &column, x, &sum);
    return sum;
}

/* Each precision gets a loop of its own. */
template <rap_panel_kind KIND, bool IS_SHORT, typename Vector>
RAP_FN value_pair sum_pair_row(const row_words &row, precision how, Vector x)
{
    if (IS_SHORT)
        return sum_pair_slots<KIND>(row, SHORT_WORDS, x);
    return how == HIGH_WORDS ? sum_pair_slots<KIND>(row, HIGH_WORDS, x)
                             : sum_pair_slots<KIND>(row, ALL_WORDS, x);
}

/* The vectors other than x are read last, and would otherwise add their latency to that of the
 * sum. */
template <int PAIRS> RAP_FN void prefetch_operands(const multivector_job &job, int64_t first_row)
{
    const rap_fused_spmv &spmv = job.spmv;
    const int64_t pairs = min64(job.part_rows, job.end - first_row) * PAIRS;
    const void *const operands[] = {spmv.b, spmv.y, spmv.partner,
                                    spmv.gamma != 0 ? spmv.result : nullptr};
    for (const void *operand : operands)
        if (operand && pairs > 0)
            vendor::prefetch(static_cast<const value_pair *>(operand) + first_row * PAIRS,
                             uint32_t(pairs) * uint32_t(sizeof(value_pair)));
    if (spmv.lumps && first_row % PART_ROWS == 0 && pairs == PART_ROWS * PAIRS)
        prefetch_words(spmv.lumps + first_row, 1, 0, PART_ROWS);
}

/* *i comes in as a place among the copy's rows, and goes out as the row that has it. The threads of
 * a row load the same entries, and so keep too few bytes in flight without prefetching. */
template <int PAIRS, bool IS_SHORT>
RAP_FN value_pair sum_sell_pair(const multivector_job &job, int64_t *i)
{
    const int64_t number = int64_t(uint64_t(*i) / RAP_PANEL_ROWS);
    const int place = int(uint64_t(*i) % RAP_PANEL_ROWS);
    const rap_panel panel = job.arrays.panels[number];
    const bool has_diagonals = panel.kind == RAP_PANEL_DIAGONALS;
    const row_slots slots = has_diagonals ? diagonal_slots(panel.diagonals, place)
                                          : strided_slots(job.arrays, number, place);
    const rap_panel_kind kind = rap_panel_kind(panel.kind);
    const precision how = IS_SHORT ? SHORT_WORDS : precision_for(job.spmv, panel);
    const column_pair<PAIRS> x(job.spmv.x);
    row_words row = {words_at(job.arrays, panel, slots.first),
                     columns_at(job.arrays, panel, kind, slots.first), slots.count,
                     has_diagonals ? int32_t(*i) : panel.base};
    if (threadIdx.x % (GROUP_LANES * PAIRS) == 0 && slots.count > 0)
        prefetch_slots(row.words, row.columns, kind, how, 0, slots.count * GROUP_LANES);
    group_barrier(); /* as in sum_place */
    if (has_diagonals)
        return sum_pair_row<RAP_PANEL_DIAGONALS, IS_SHORT>(row, how, x);
    const rap_placed_row placed = job.arrays.order[*i];
    row.count = placed.length < UINT8_MAX ? placed.length : slots.count;
    *i = number * RAP_PANEL_ROWS + placed.row;
    return kind == RAP_PANEL_WIDE ? sum_pair_row<RAP_PANEL_WIDE, IS_SHORT>(row, how, x)
                                  : sum_pair_row<RAP_PANEL_NARROW, IS_SHORT>(row, how, x);
}

/* The whole thread block calls this. */
template <int PAIRS>
RAP_FN value_pair sum_csr_pair(const multivector_job &job, bool has_row, int64_t i)
{
    const int row_threads = 1 << job.row_bits;
    const row_entries row = has_row ? entries_of(job.a, i) : row_entries{};
    const column_pair<PAIRS> x(job.spmv.x);
    value_pair sum = {};
#pragma unroll 4
    for (rap_offset k = (int(threadIdx.x) & (row_threads - 1)) / PAIRS; k < row.count;
         k += row_threads / PAIRS) {
        const rap_value value = job.a.values[row.begin + k];
        sum.add(as_in_copy(rounding_of(job.spmv), value), x(job.a.columns[row.begin + k]));
    }
    for (int stride = PAIRS; stride < row_threads; stride *= 2)
        sum.add(from_real(1), group_shuffle(sum, lane_in_group() ^ stride));
    return sum;
}

/* The whole thread block calls this. A node's rows exchange their residuals in shared memory. */
RAP_FN value_pair scale_pair(const multivector_job &job, bool has_row, int64_t i,
                             value_pair residual)
{
    const int rows = job.spmv.scale_block_size;
    const rap_value *scales = static_cast<const rap_value *>(job.spmv.scales);
    value_pair scaled = {};
    if (!rows) {
        scaled.add(scales && has_row ? scales[i] : from_real(1), residual);
        return scaled;
    }
    value_pair *shared = reinterpret_cast<value_pair *>(vendor::shared_memory());
    const int first = int(threadIdx.x) - (int(threadIdx.x >> job.row_bits) % rows << job.row_bits);
    shared[threadIdx.x] = residual;
    __syncthreads();
    for (int n = 0; has_row && n < rows; n++)
        scaled.add(scales[i * rows + n], shared[first + (n << job.row_bits)]);
    return scaled;
}

template <int PAIRS>
RAP_FN value_pair finish_pair(rap_fused_spmv spmv, int64_t i, value_pair scaled)
{
    value_pair result = {};
    result.add(from_real(spmv.beta), pair_or_zeros<PAIRS>(spmv.y, i));
    result.add(from_real(spmv.gamma),
               pair_or_zeros<PAIRS>(spmv.gamma != 0 ? spmv.result : nullptr, i));
    result.add(from_real(spmv.alpha), scaled);
    static_cast<value_pair *>(spmv.result)[i * PAIRS + threadIdx.x % PAIRS] = result;
    return result;
}

template <int PAIRS>
RAP_FN void add_up_part(const multivector_job &job, int64_t part, value_pair partner,
                        value_pair result)
{
    rap_wide *shared = reinterpret_cast<rap_wide *>(vendor::shared_memory());
    const rap_wide first =
        add_across_block(widen(conjugate(partner.first)) * widen(result.first), PAIRS, shared);
    const rap_wide second =
        add_across_block(widen(conjugate(partner.second)) * widen(result.second), PAIRS,
                         shared + blockDim.x / GROUP_LANES * PAIRS);
    if (threadIdx.x >= PAIRS)
        return;
    rap_wide *sums = job.panel_sums + (part * PAIRS + threadIdx.x) * 2;
    sums[0] = first;
    sums[1] = second;
}

constexpr int MOST_PART_THREADS = PART_ROWS * RAP_WIDE_MULTIVECTOR / 2;

/* Joining a real double's three words takes more registers. */
constexpr resident_blocks blocks_of_multivector_spmv(bool joins_words)
{
    if (RAP_COMPLEX)
        return {4, 4, 4, 4};
    return TYPE_HAS_SHORT_WORDS && joins_words ? resident_blocks{4, 5, 4, 4}
                                               : resident_blocks{4, 6, 6, 6};
}

template <int PAIRS, bool HAS_COPY, bool IS_SHORT = false>
static __global__ void __launch_bounds__(
    MOST_PART_THREADS,
    vendor::occupancy_bound(MOST_PART_THREADS, blocks_of_multivector_spmv(HAS_COPY && !IS_SHORT)))
    multivector_spmv_kernel(multivector_job job)
{
    const rap_fused_spmv &spmv = job.spmv;
    const int row_threads = HAS_COPY ? PAIRS : 1 << job.row_bits;
    const int row = HAS_COPY ? int(threadIdx.x / PAIRS) : int(threadIdx.x >> job.row_bits);
    int64_t i = job.begin + (job.first_part + blockIdx.x) * job.part_rows + row;
    value_pair sum = {};
    if (threadIdx.x == 0 && job.a.offsets)
        prefetch_operands<PAIRS>(job, i);
    if (HAS_COPY)
        sum = sum_sell_pair<PAIRS, IS_SHORT>(job, &i);
    else if (job.a.offsets)
        sum = sum_csr_pair<PAIRS>(job, row < job.part_rows && i < job.end, i);
    const bool has_row =
        row < job.part_rows && i < job.end && (int(threadIdx.x) & (row_threads - 1)) < PAIRS;
    if (has_row && takes_short_words(spmv))
        sum.add(lump_at(spmv, i), column_pair<PAIRS>(spmv.own_x)(i));
    value_pair residual = pair_or_zeros<PAIRS>(has_row ? spmv.b : nullptr, i);
    residual.add(from_real(-1), sum);
    const value_pair scaled = scale_pair(job, has_row, i, residual);
    const value_pair result = has_row ? finish_pair<PAIRS>(spmv, i, scaled) : value_pair{};
    if (spmv.partner)
        add_up_part<PAIRS>(job, job.begin / PART_ROWS + job.first_part + blockIdx.x,
                           pair_or_zeros<PAIRS>(has_row ? spmv.partner : nullptr, i), result);
}

/* An SpMV that a copy could serve adds its terms in the copy's order, with one thread for each
 * pair. In any other, several threads share a long row. */
static int threads_for_a_row(const rap_spmv_stage *stage, int node_rows)
{
    const int pairs = stage->spmv.width / 2;
    if (stage->panel_sums || !stage->a.offsets)
        return pairs;
    int threads =
        pairs << lane_bits_for(stage->a.nnz, stage->a.rows, ENTRIES_FOR_A_THREAD, GROUP_BITS);
    while (threads > GROUP_LANES || threads * node_rows > BLOCK_THREADS)
        threads /= 2;
    return threads;
}

using multivector_function = void (*)(multivector_job);

template <int PAIRS> static multivector_function multivector_kernel_for(const rap_spmv_stage *stage)
{
    if (!stage->arrays.panels)
        return multivector_spmv_kernel<PAIRS, false>;
    return stage->spmv.lumps ? multivector_spmv_kernel<PAIRS, true, bool(TYPE_HAS_SHORT_WORDS)>
                             : multivector_spmv_kernel<PAIRS, true>;
}

template <int PAIRS> static void spmv_on_pairs(rap_queue *queue, const rap_spmv_stage *stage)
{
    const int node_rows = stage->spmv.scale_block_size ? stage->spmv.scale_block_size : 1;
    const int row_threads = threads_for_a_row(stage, node_rows);
    const int threads = stage->panel_sums ? PART_ROWS * PAIRS : BLOCK_THREADS;
    multivector_job job = {typed(stage->a),
                           stage->arrays,
                           stage->spmv,
                           static_cast<rap_wide *>(stage->panel_sums),
                           0,
                           stage->a.skipped_before,
                           stage->a.rows - stage->a.skipped_after,
                           threads / row_threads / node_rows * node_rows,
                           __builtin_ctz(unsigned(row_threads))};
    const int64_t parts = stage->arrays.panels || stage->spmv.partner
                              ? panel_count(job.end - job.begin) * RAP_MULTIVECTOR_PARTS
                              : divide_up(job.end - job.begin, job.part_rows);
    const int shared_pairs =
        stage->spmv.scale_block_size ? threads : 2 * threads / GROUP_LANES * PAIRS;
    const int64_t at_once = MAX_BLOCKS * BLOCK_THREADS / MOST_PART_THREADS;
    for (; job.first_part < parts; job.first_part += at_once)
        launch(queue, multivector_kernel_for<PAIRS>(stage),
               {min64(parts - job.first_part, at_once), threads,
                size_t(shared_pairs) * sizeof(value_pair)},
               job);
}

static void multivector_spmv(rap_queue *queue, const rap_spmv_stage *stage)
{
    if (stage->spmv.width == RAP_WIDE_MULTIVECTOR)
        spmv_on_pairs<RAP_WIDE_MULTIVECTOR / 2>(queue, stage);
    else
        spmv_on_pairs<RAP_WIDE_MULTIVECTOR / 4>(queue, stage);
}

#endif
