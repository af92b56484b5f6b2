/* The sum over a row's slots on the GPU, by one thread. */
#ifndef RAP_SELL_KERNELS_GPU_SLOTS_HIP
#define RAP_SELL_KERNELS_GPU_SLOTS_HIP

#include "sell/kernels/spmv.h"

/* A thread loads this many slots in one turn, before it uses the first, to cover the latency of
 * memory. Diagonals need no load of columns, and do better with fewer slots and so fewer
 * registers. */
template <rap_panel_kind KIND>
constexpr int SLOTS_IN_TURN = (KIND == RAP_PANEL_DIAGONALS ? 4 : 10) / WORDS;

/* The thread block would wait for a slice that is far longer than the others to go to memory once
 * in each turn. Prefetching all slices of long rows would overflow the cache, and makes an H100's
 * step on quadratic elements 6 to 8% longer. Diagonals have short turns, and always gain. */
template <rap_panel_kind KIND>
RAP_FN bool is_worth_prefetching(rap_sell_arrays arrays, int64_t panel, int count)
{
    return count > SLOTS_IN_TURN<KIND> &&
           (KIND == RAP_PANEL_DIAGONALS ||
            count > 2 * (arrays.ends[(panel + 1) * SLICES_IN_PANEL - 1] / SLICES_IN_PANEL));
}

template <rap_panel_kind KIND, typename Word>
RAP_FN void prefetch_later_turns(const Word *first, int words, int count)
{
    vendor::prefetch(first + SLOTS_IN_TURN<KIND> * GROUP_LANES * words,
                     uint32_t((count - SLOTS_IN_TURN<KIND>)*GROUP_LANES * words) *
                         uint32_t(sizeof(Word)));
}

/* With strides, the cache is better spent on x than on what is read once. */
template <rap_panel_kind KIND, typename Word> RAP_FN Word load_word(const Word *at)
{
    return KIND == RAP_PANEL_DIAGONALS ? *at : vendor::load_once(at);
}

template <rap_panel_kind KIND, bool WITH_LOW_WORDS>
RAP_FN rap_value load_value(const uint32_t *high_words, const uint32_t *low_words, int slot)
{
    value_bits stored;
    for (int word = 0; word < WORDS; word++)
        stored.parts[word] =
            joined(load_word<KIND>(high_words + slot * WORDS + word),
                   WITH_LOW_WORDS ? load_word<KIND>(low_words + slot * WORDS + word) : 0);
    return stored.value;
}

template <rap_panel_kind KIND, typename Column>
RAP_FN void load_moves(const Column *columns, int count, int32_t *moves)
{
    constexpr int PITCH = KIND == RAP_PANEL_DIAGONALS ? 1 : GROUP_LANES;
#pragma unroll
    for (int u = 0; u < SLOTS_IN_TURN<KIND>; u++)
        moves[u] = u < count ? load_word<KIND>(columns + u * PITCH) : 0;
}

/* `columns` holds diagonals, from the row's own column on, or strides. Those are loaded a turn
 * ahead, since the loads of x must wait for them. */
template <rap_panel_kind KIND, bool WITH_LOW_WORDS, typename Column, typename Vector>
RAP_FN rap_value sum_slots(const uint32_t *__restrict__ high_words,
                           const uint32_t *__restrict__ low_words,
                           const Column *__restrict__ columns, int count, int32_t column, Vector x)
{
    constexpr int SLOTS_IN_FLIGHT = SLOTS_IN_TURN<KIND>;
    constexpr bool HAS_STRIDES = KIND != RAP_PANEL_DIAGONALS;
    rap_value sum = rap_value();
    int32_t moves[SLOTS_IN_FLIGHT];
    if (HAS_STRIDES)
        load_moves<KIND>(columns, count, moves);
    for (; count > 0; count -= SLOTS_IN_FLIGHT) {
        rap_value values[SLOTS_IN_FLIGHT];
        rap_value xs[SLOTS_IN_FLIGHT];
        if (!HAS_STRIDES)
            load_moves<KIND>(columns, count, moves);
#pragma unroll
        for (int u = 0; u < SLOTS_IN_FLIGHT; u++)
            values[u] =
                u < count ? load_value<KIND, WITH_LOW_WORDS>(high_words, low_words, u * GROUP_LANES)
                          : rap_value();
#pragma unroll
        for (int u = 0; u < SLOTS_IN_FLIGHT; u++) {
            xs[u] = u < count ? x(column + moves[u]) : rap_value();
            column += HAS_STRIDES ? moves[u] : 0;
        }
        columns += SLOTS_IN_FLIGHT * (HAS_STRIDES ? GROUP_LANES : 1);
        if (HAS_STRIDES)
            load_moves<KIND>(columns, count - SLOTS_IN_FLIGHT, moves);
#pragma unroll
        for (int u = 0; u < SLOTS_IN_FLIGHT; u++)
            sum += values[u] * xs[u];
        high_words += SLOTS_IN_FLIGHT * GROUP_LANES * WORDS;
        low_words += WITH_LOW_WORDS ? SLOTS_IN_FLIGHT * GROUP_LANES * WORDS : 0;
    }
    return sum;
}

template <rap_panel_kind KIND, bool IS_EXACT, typename Column, typename Vector>
RAP_FN rap_value sum_place(rap_sell_arrays arrays, rap_fused_spmv spmv, int64_t number,
                           rap_panel panel, row_slots slots, const Column *columns, int32_t column,
                           Vector x)
{
    const uint32_t *high_words = arrays.high_words + (panel.first_slot + slots.first) * WORDS;
    const uint32_t *low_words = IS_EXACT ? low_words_for(spmv, arrays, panel) : nullptr;
    if (lane_in_group() == 0 && is_worth_prefetching<KIND>(arrays, number, slots.count)) {
        prefetch_later_turns<KIND>(high_words, WORDS, slots.count);
        if (low_words)
            prefetch_later_turns<KIND>(low_words + slots.first * WORDS, WORDS, slots.count);
        if (KIND != RAP_PANEL_DIAGONALS)
            prefetch_later_turns<KIND>(columns, 1, slots.count);
    }
    if (IS_EXACT && low_words)
        return sum_slots<KIND, true>(high_words, low_words + slots.first * WORDS, columns,
                                     slots.count, column, x);
    return sum_slots<KIND, false>(high_words, nullptr, columns, slots.count, column, x);
}

#endif
