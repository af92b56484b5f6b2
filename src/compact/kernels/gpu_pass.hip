/* A compact copy on the GPU: a thread block takes a block of rows, and a thread one row. */
#ifndef RAP_COMPACT_KERNELS_GPU_PASS_HIP
#define RAP_COMPACT_KERNELS_GPU_PASS_HIP

#include "compact/kernels/fill.h"
#include "compact/kernels/pass.h"

static_assert(int(RAP_BLOCK_ROWS) == BLOCK_THREADS, "a thread takes one row");

#ifndef SLOTS_TUNE
#define SLOTS_TUNE 8
#endif
#ifndef BLOCKS_TUNE
#define BLOCKS_TUNE 5
#endif
/* Slots that a thread loads before it uses the first, to cover the latency of memory. */
constexpr int SLOTS_IN_FLIGHT = SLOTS_TUNE / WORDS;

RAP_FN void fill_and_mark(csr a, rap_slices slices, int64_t place)
{
    const int64_t number = place / RAP_BLOCK_ROWS;
    const uint32_t any_tail =
        fill_place(a, slices, number, slices.blocks[number], int(place % RAP_BLOCK_ROWS));
    if (slices.tails && group_any(any_tail != 0) && lane_in_group() == 0)
        atomic_set(&slices.blocks[number].has_tails, 1);
}

static void fill_values(rap_queue *queue, rap_view a, rap_slices slices)
{
    const int64_t blocks = block_count(a.rows);
    if (slices.tails)
        RAP_FOR_EACH(queue, number, blocks, slices.blocks[number].has_tails = 0);
    RAP_FOR_EACH(queue, place, blocks * RAP_BLOCK_ROWS, fill_and_mark(typed(a), slices, place));
}

/* `columns` holds diagonals, from the row's own column on, or strides. */
template <rap_block_kind KIND, bool WITH_TAILS, typename Column>
RAP_FN rap_value sum_slots(const uint32_t *__restrict__ heads, const uint32_t *__restrict__ tails,
                           const Column *__restrict__ columns, int count, int32_t column,
                           const rap_value *__restrict__ x)
{
    constexpr bool HAS_STRIDES = KIND != RAP_BLOCK_DIAGONALS;
    constexpr int COLUMN_PITCH = HAS_STRIDES ? GROUP_LANES : 1;
    rap_value sum = rap_value();
    for (; count > 0; count -= SLOTS_IN_FLIGHT) {
        int32_t moves[SLOTS_IN_FLIGHT];
        rap_value values[SLOTS_IN_FLIGHT];
        rap_value xs[SLOTS_IN_FLIGHT];
#pragma unroll
        for (int u = 0; u < SLOTS_IN_FLIGHT; u++) {
            moves[u] = u < count ? columns[u * COLUMN_PITCH] : 0;
            values[u] = u < count
                            ? stored_value(heads, WITH_TAILS ? tails : nullptr, u * GROUP_LANES)
                            : rap_value();
        }
#pragma unroll
        for (int u = 0; u < SLOTS_IN_FLIGHT; u++) {
            xs[u] = u < count ? x[column + moves[u]] : rap_value();
            column += HAS_STRIDES ? moves[u] : 0;
        }
#pragma unroll
        for (int u = 0; u < SLOTS_IN_FLIGHT; u++)
            sum += values[u] * xs[u];
        columns += SLOTS_IN_FLIGHT * COLUMN_PITCH;
        heads += SLOTS_IN_FLIGHT * GROUP_LANES * WORDS;
        tails += WITH_TAILS ? SLOTS_IN_FLIGHT * GROUP_LANES * WORDS : 0;
    }
    return sum;
}

template <rap_block_kind KIND, bool MAY_HAVE_TAILS, typename Column>
RAP_FN rap_value sum_place(rap_slices slices, rap_pass pass, rap_block block, row_slots slots,
                           const Column *columns, int32_t column)
{
    const uint32_t *heads = slices.heads + (block.first_slot + slots.first) * WORDS;
    const uint32_t *tails = MAY_HAVE_TAILS ? tails_for(pass, slices, block) : nullptr;
    const rap_value *x = static_cast<const rap_value *>(pass.x);
    if (MAY_HAVE_TAILS && tails)
        return sum_slots<KIND, true>(heads, tails + slots.first * WORDS, columns, slots.count,
                                     column, x);
    return sum_slots<KIND, false>(heads, nullptr, columns, slots.count, column, x);
}

/* The sum of the thread's own row. Sorted rows pass theirs through `shared`. */
template <bool MAY_HAVE_TAILS>
RAP_FN rap_value sum_own_row(rap_slices slices, rap_pass pass, int64_t number, rap_value *shared)
{
    const int place = int(threadIdx.x);
    const int64_t i = number * RAP_BLOCK_ROWS + place;
    const rap_block block = slices.blocks[number];
    if (block.kind == RAP_BLOCK_DIAGONALS)
        return sum_place<RAP_BLOCK_DIAGONALS, MAY_HAVE_TAILS>(
            slices, pass, block, diagonal_slots(block.diagonals, place), wide_words(slices, &block),
            int32_t(i));
    const row_slots slots = strided_slots(slices, number, place);
    const int row = slices.order[i];
    shared[row] =
        block.kind == RAP_BLOCK_NARROW
            ? sum_place<RAP_BLOCK_NARROW, MAY_HAVE_TAILS>(
                  slices, pass, block, slots,
                  slices.column_words + block.first_column_word + slots.first, block.base)
            : sum_place<RAP_BLOCK_WIDE, MAY_HAVE_TAILS>(
                  slices, pass, block, slots, wide_words(slices, &block) + slots.first, block.base);
    __syncthreads();
    return shared[place];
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

enum class source { HEADS, HEADS_AND_TAILS, CSR };

constexpr size_t GROUP_SUMS_BYTES = BLOCK_THREADS / GROUP_LANES * sizeof(rap_wide);

/* The grid has a block for each, since there are fewer than MAX_BLOCKS in a launch. */
template <source FROM>
static __global__ void __launch_bounds__(BLOCK_THREADS,
                                         FROM == source::HEADS && !RAP_COMPLEX ? BLOCKS_TUNE : 4)
    pass_kernel(csr a, rap_slices slices, rap_pass pass, int64_t first_block, rap_wide *block_sums)
{
    char *shared = vendor::shared_memory();
    const int64_t number = first_block + blockIdx.x;
    const int64_t i = number * RAP_BLOCK_ROWS + threadIdx.x;
    const row_operands row = operands_of(pass, min64(i, a.rows - 1));
    const rap_value sum =
        FROM == source::CSR
            ? sum_without_copy(a, pass, i)
            : sum_own_row<FROM == source::HEADS_AND_TAILS>(
                  slices, pass, number, reinterpret_cast<rap_value *>(shared + GROUP_SUMS_BYTES));
    const rap_value result = row_result(pass, row, sum);
    if (i < a.rows)
        static_cast<rap_value *>(pass.result)[i] = result;
    if (!pass.partner)
        return;
    const rap_value *partner = static_cast<const rap_value *>(pass.partner);
    add_up_block(i < a.rows ? widen(conjugate(partner[i])) * widen(result) : rap_wide(),
                 reinterpret_cast<rap_wide *>(shared), &block_sums[number]);
}

static void compact_pass(rap_queue *queue, rap_view a, rap_slices slices, rap_pass pass,
                         void *block_sums)
{
    constexpr source EXACT = CAN_HAVE_TAILS ? source::HEADS_AND_TAILS : source::HEADS;
    const auto kernel = !slices.blocks    ? pass_kernel<source::CSR>
                        : pass.is_rounded ? pass_kernel<source::HEADS>
                                          : pass_kernel<EXACT>;
    const int64_t end = block_count(a.rows - a.skipped_after);
    for (int64_t first = block_count(a.skipped_before); first < end; first += MAX_BLOCKS)
        launch(queue, kernel,
               {end - first, BLOCK_THREADS, GROUP_SUMS_BYTES + BLOCK_THREADS * sizeof(rap_value)},
               typed(a), slices, pass, first, static_cast<rap_wide *>(block_sums));
}

#endif
