/* The sum over a row's slots on the GPU, by one thread. */
#ifndef RAP_SELL_KERNELS_GPU_SLOTS_HIP
#define RAP_SELL_KERNELS_GPU_SLOTS_HIP

#include "sell/kernels/gpu_prefetch.hip"

/* A thread loads the words of TURN slots at once, a turn before it uses them, to cover the latency
 * of memory. Diagonals need no load of columns, and do better with few slots and so few registers.
 */
template <rap_panel_kind KIND, int TURN>
constexpr int SLOTS_IN_TURN = (KIND == RAP_PANEL_DIAGONALS ? 4 : TURN) / WORDS;

/* The thread block would wait for a slice that is far longer than the others to go to memory once
 * in each turn. Prefetching all slices of long rows would overflow the cache, and makes an H100's
 * step on quadratic elements 6 to 8% longer. Diagonals have short turns, and always gain. */
template <rap_panel_kind KIND, int TURN>
RAP_FN bool is_worth_prefetching(rap_panel panel, int count)
{
    return count > SLOTS_IN_TURN<KIND, TURN> &&
           (KIND == RAP_PANEL_DIAGONALS || count > 2 * (panel.slots / RAP_PANEL_ROWS));
}

/* With strides, the cache is better spent on x than on what is read once. */
template <rap_panel_kind KIND, typename Word> RAP_FN uint32_t load_word(const Word *at)
{
    return KIND == RAP_PANEL_DIAGONALS ? uint32_t(*at) : vendor::load_once(at);
}

/* A slot's words as they are loaded. `move` is its diagonal, or its stride with any short word that
 * is packed beside that. */
struct loaded_slot {
    uint32_t move, leading[WORDS], middle, low[WORDS];
};

template <rap_panel_kind KIND> RAP_FN uint32_t load_move(const uint16_t *columns, int number)
{
    const uint32_t *whole = reinterpret_cast<const uint32_t *>(columns);
    if (KIND == RAP_PANEL_DIAGONALS)
        return whole[number];
    return words_in_stride(KIND) == 2 ? vendor::load_once(whole + number * GROUP_LANES)
                                      : vendor::load_once(columns + number * GROUP_LANES);
}

/* A row's slot of this number, or a zero if it has no more than `count`. */
template <rap_panel_kind KIND, precision HOW>
RAP_FN loaded_slot load_slot(slot_words words, const uint16_t *columns, int number, int count)
{
    loaded_slot loaded = {0, {}, SHORT_ROUNDING, {}};
    const int slot = number * GROUP_LANES;
    const bool is_there = number < count;
    loaded.move = is_there ? load_move<KIND>(columns, number) : 0;
    for (int word = 0, at = slot * WORDS; word < WORDS; word++, at++) {
        if (!TYPE_HAS_SHORT_WORDS)
            loaded.leading[word] = is_there ? load_word<KIND>(words.high_words + at) : 0;
        else if (!is_packed(KIND))
            loaded.leading[word] = is_there ? load_word<KIND>(words.short_words + at) : 0;
        if (HOW == ALL_WORDS)
            loaded.low[word] = is_there ? load_word<KIND>(words.low_words + at) : 0;
    }
    if (TYPE_HAS_SHORT_WORDS && HOW != SHORT_WORDS)
        loaded.middle = is_there ? load_word<KIND>(words.middle_words + slot) : loaded.middle;
    return loaded;
}

/* As value_in. */
template <rap_panel_kind KIND> RAP_FN rap_value value_of(loaded_slot loaded)
{
    if (!TYPE_HAS_SHORT_WORDS)
        return stored_value(loaded.leading, loaded.low, 0);
    const uint32_t leading =
        is_packed(KIND) ? loaded.move & SHORT_WORD_MASK : loaded.leading[0] << SHORT_WORD_BITS;
    return real_value(high_word_from(leading, loaded.middle), loaded.low[0]);
}

/* A packed slot's short word is read through the columns instead. */
template <precision HOW> RAP_FN void skip_slots(int count, slot_words &words)
{
    words.short_words += TYPE_HAS_SHORT_WORDS ? count : 0;
    words.middle_words += TYPE_HAS_SHORT_WORDS && HOW != SHORT_WORDS ? count : 0;
    words.high_words += TYPE_HAS_SHORT_WORDS ? 0 : count * WORDS;
    words.low_words += HOW == ALL_WORDS ? count * WORDS : 0;
}

/* `columns` holds diagonals, from the row's own column on, or strides. The first slots are on their
 * way while it waits for x. */
template <rap_panel_kind KIND, precision HOW, int TURN, typename Vector>
RAP_FN rap_value sum_slots(slot_words words, const uint16_t *columns, int count, int32_t column,
                           Vector x)
{
    constexpr int SLOTS = SLOTS_IN_TURN<KIND, TURN>;
    constexpr bool HAS_STRIDES = KIND != RAP_PANEL_DIAGONALS;
    rap_value sum = rap_value();
    loaded_slot slots[SLOTS];
#pragma unroll
    for (int u = 0; u < SLOTS; u++)
        slots[u] = load_slot<KIND, HOW>(words, columns, u, count);
    vendor::await_earlier_kernel();
#pragma unroll 1
    for (; count > 0; count -= SLOTS) {
        rap_value values[SLOTS];
        rap_value xs[SLOTS];
#pragma unroll
        for (int u = 0; u < SLOTS; u++) {
            const int32_t move =
                int32_t(slots[u].move & (is_packed(KIND) ? UINT16_MAX : UINT32_MAX));
            xs[u] = u < count ? x(column + move) : rap_value();
            column += HAS_STRIDES ? move : 0;
            values[u] = value_of<KIND>(slots[u]);
        }
        columns += SLOTS * (HAS_STRIDES ? GROUP_LANES * words_in_stride(KIND) : 2);
        skip_slots<HOW>(SLOTS * GROUP_LANES, words);
#pragma unroll
        for (int u = 0; u < SLOTS; u++)
            slots[u] = load_slot<KIND, HOW>(words, columns, u, count - SLOTS);
#pragma unroll
        for (int u = 0; u < SLOTS; u++)
            sum += values[u] * xs[u];
    }
    return sum;
}

template <rap_panel_kind KIND, precision HOW, int TURN, typename Vector>
RAP_FN rap_value sum_place(rap_sell_arrays arrays, rap_panel panel, row_slots slots, int32_t column,
                           Vector x)
{
    const precision how = precision_of(panel, HOW);
    const slot_words words = words_at(arrays, panel, slots.first);
    const uint16_t *columns = columns_at(arrays, panel, KIND, slots.first);
    if (lane_in_group() == 0 && is_worth_prefetching<KIND, TURN>(panel, slots.count))
        prefetch_slots(words, columns, KIND, how, SLOTS_IN_TURN<KIND, TURN> * GROUP_LANES,
                       slots.count * GROUP_LANES);
    /* Without it, nvcc lets the first lane run the whole loop apart from the others. */
    group_barrier();
    if (how != HOW)
        return sum_slots<KIND, HIGH_WORDS, TURN>(words, columns, slots.count, column, x);
    return sum_slots<KIND, HOW, TURN>(words, columns, slots.count, column, x);
}

#endif
