/* A pass on bundles, on the GPU. A thread takes two members of one row, so the threads of a row
 * read x from one place in memory. A thread block takes a part of a block of rows. */
#ifndef RAP_COMPACT_KERNELS_GPU_BUNDLES_HIP
#define RAP_COMPACT_KERNELS_GPU_BUNDLES_HIP

#include "backend/places.h"
#include "compact/kernels/pass.h"

constexpr int PART_ROWS = RAP_BLOCK_ROWS / RAP_BUNDLE_PARTS;
constexpr int PAIRS_IN_FLIGHT = 4 / WORDS;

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

struct bundle_job {
    csr a;
    rap_slices slices;
    rap_pass pass;
    rap_wide *block_sums;
    int64_t first_part; /* of this launch */
    int64_t begin, end; /* the rows */
    int part_rows;      /* whole nodes */
};

/* A thread's two members of a bundle. */
struct pair_column {
    const value_pair *values;
    int pairs;

    __device__ value_pair operator()(int64_t i) const
    {
        return values[i * pairs];
    }
};
} // namespace

RAP_FN pair_column own_pairs(const void *bundle, int width)
{
    return {static_cast<const value_pair *>(bundle) + threadIdx.x % unsigned(width / 2), width / 2};
}

RAP_FN value_pair pair_or_zeros(const void *bundle, int width, int64_t i)
{
    return bundle ? own_pairs(bundle, width)(i) : value_pair{};
}

template <bool HAS_STRIDES, typename Column>
RAP_FN value_pair sum_pair_slots(const uint32_t *__restrict__ heads,
                                 const uint32_t *__restrict__ tails,
                                 const Column *__restrict__ columns, int count, int32_t column,
                                 pair_column x)
{
    value_pair sum = {};
    for (int done = 0; done < count; done += PAIRS_IN_FLIGHT) {
        int32_t moves[PAIRS_IN_FLIGHT];
        rap_value values[PAIRS_IN_FLIGHT];
        value_pair xs[PAIRS_IN_FLIGHT];
#pragma unroll
        for (int u = 0; u < PAIRS_IN_FLIGHT; u++) {
            const int k = done + u;
            moves[u] = k < count ? columns[HAS_STRIDES ? k * GROUP_LANES : k] : 0;
            values[u] = k < count ? stored_value(heads, tails, k * GROUP_LANES) : rap_value();
        }
#pragma unroll
        for (int u = 0; u < PAIRS_IN_FLIGHT; u++) {
            xs[u] = done + u < count ? x(column + moves[u]) : value_pair{};
            column += HAS_STRIDES ? moves[u] : 0;
        }
#pragma unroll
        for (int u = 0; u < PAIRS_IN_FLIGHT; u++)
            sum.add(values[u], xs[u]);
    }
    return sum;
}

/* *i comes in as a place among the copy's rows, and goes out as the row that has it. */
RAP_FN value_pair sum_copied_pair(const bundle_job &job, int64_t *i)
{
    const int64_t number = *i / RAP_BLOCK_ROWS;
    const int place = int(*i % RAP_BLOCK_ROWS);
    const rap_block block = job.slices.blocks[number];
    const bool has_diagonals = block.kind == RAP_BLOCK_DIAGONALS;
    const row_slots slots = has_diagonals ? diagonal_slots(block.diagonals, place)
                                          : strided_slots(job.slices, number, place);
    const uint32_t *heads = job.slices.heads + (block.first_slot + slots.first) * WORDS;
    const uint32_t *tails = tails_for(job.pass, job.slices, block);
    const int32_t *words = wide_words(job.slices, &block);
    const pair_column x = own_pairs(job.pass.x, job.pass.width);
    tails = tails ? tails + slots.first * WORDS : nullptr;
    if (has_diagonals)
        return tails ? sum_pair_slots<false>(heads, tails, words, slots.count, int32_t(*i), x)
                     : sum_pair_slots<false>(heads, nullptr, words, slots.count, int32_t(*i), x);
    const rap_placed_row placed = job.slices.order[*i];
    const int count = placed.length < UINT8_MAX ? placed.length : slots.count;
    *i = number * RAP_BLOCK_ROWS + placed.row;
    if (block.kind == RAP_BLOCK_WIDE)
        return sum_pair_slots<true>(heads, tails, words + slots.first, count, block.base, x);
    return sum_pair_slots<true>(heads, tails,
                                job.slices.column_words + block.first_column_word + slots.first,
                                count, block.base, x);
}

RAP_FN value_pair sum_csr_pair(const bundle_job &job, int64_t i)
{
    const row_entries row = entries_of(job.a, i);
    const pair_column x = own_pairs(job.pass.x, job.pass.width);
    value_pair sum = {};
#pragma unroll 4
    for (rap_offset k = row.begin; k < row.begin + row.count; k++)
        sum.add(job.pass.is_rounded ? rounded(job.a.values[k]) : job.a.values[k],
                x(job.a.columns[k]));
    return sum;
}

/* All threads of the block call this. A node's rows meet in shared memory. */
RAP_FN value_pair scale_pair(rap_pass pass, bool has_row, int64_t i, value_pair residual)
{
    const rap_value *scales = static_cast<const rap_value *>(pass.scales);
    value_pair scaled = {};
    if (!pass.scaled_rows) {
        scaled.add(scales && has_row ? scales[i] : from_real(1), residual);
        return scaled;
    }
    value_pair *shared = reinterpret_cast<value_pair *>(vendor::shared_memory());
    const int pairs = pass.width / 2;
    const int first = int(threadIdx.x) - int(i % pass.scaled_rows) * pairs;
    shared[threadIdx.x] = residual;
    __syncthreads();
    for (int n = 0; has_row && n < pass.scaled_rows; n++)
        scaled.add(scales[i * pass.scaled_rows + n], shared[first + n * pairs]);
    return scaled;
}

RAP_FN value_pair finish_pair(rap_pass pass, int64_t i, value_pair scaled)
{
    value_pair result = {};
    result.add(from_real(pass.keep), pair_or_zeros(pass.y, pass.width, i));
    result.add(from_real(pass.recall),
               pair_or_zeros(pass.recall != 0 ? pass.result : nullptr, pass.width, i));
    result.add(from_real(pass.step), scaled);
    const pair_column to = own_pairs(pass.result, pass.width);
    const_cast<value_pair *>(to.values)[i * to.pairs] = result;
    return result;
}

RAP_FN void add_up_part(const bundle_job &job, int64_t part, value_pair partner, value_pair result)
{
    const int pairs = job.pass.width / 2;
    rap_wide *shared = reinterpret_cast<rap_wide *>(vendor::shared_memory());
    const rap_wide first =
        add_across_block(widen(conjugate(partner.first)) * widen(result.first), pairs, shared);
    const rap_wide second =
        add_across_block(widen(conjugate(partner.second)) * widen(result.second), pairs,
                         shared + GROUPS_IN_BLOCK * pairs);
    if (int(threadIdx.x) >= pairs)
        return;
    rap_wide *sums = job.block_sums + (part * pairs + threadIdx.x) * 2;
    sums[0] = first;
    sums[1] = second;
}

template <bool HAS_COPY>
static __global__ void __launch_bounds__(BLOCK_THREADS) bundle_pass_kernel(bundle_job job)
{
    const rap_pass &pass = job.pass;
    const int row = int(threadIdx.x) / (pass.width / 2);
    int64_t i = job.begin + (job.first_part + blockIdx.x) * job.part_rows + row;
    value_pair sum = {};
    if (HAS_COPY)
        sum = sum_copied_pair(job, &i);
    const bool has_row = row < job.part_rows && i < job.end;
    if (!HAS_COPY && has_row && job.a.offsets)
        sum = sum_csr_pair(job, i);
    value_pair residual = pair_or_zeros(has_row ? pass.b : nullptr, pass.width, i);
    residual.add(from_real(-1), sum);
    const value_pair scaled = scale_pair(pass, has_row, i, residual);
    const value_pair result = has_row ? finish_pair(pass, i, scaled) : value_pair{};
    if (pass.partner)
        add_up_part(job, job.begin / PART_ROWS + job.first_part + blockIdx.x,
                    pair_or_zeros(has_row ? pass.partner : nullptr, pass.width, i), result);
}

static void bundle_pass(rap_queue *queue, const rap_link *link)
{
    const int node_rows = link->pass.scaled_rows ? link->pass.scaled_rows : 1;
    const int threads = PART_ROWS * link->pass.width / 2;
    bundle_job job = {typed(link->a),
                      link->slices,
                      link->pass,
                      static_cast<rap_wide *>(link->block_sums),
                      0,
                      link->a.skipped_before,
                      link->a.rows - link->a.skipped_after,
                      PART_ROWS / node_rows * node_rows};
    const int64_t parts = link->slices.blocks || link->pass.partner
                              ? block_count(job.end - job.begin) * RAP_BUNDLE_PARTS
                              : divide_up(job.end - job.begin, job.part_rows);
    for (; job.first_part < parts; job.first_part += MAX_BLOCKS)
        launch(queue, link->slices.blocks ? bundle_pass_kernel<true> : bundle_pass_kernel<false>,
               {parts - job.first_part, threads, BLOCK_THREADS * sizeof(value_pair)}, job);
}

#endif
