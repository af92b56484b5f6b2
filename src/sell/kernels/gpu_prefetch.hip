/* Brings what an SpMV will read into the GPU's L2 cache. One thread makes each call. */
#ifndef RAP_SELL_KERNELS_GPU_PREFETCH_HIP
#define RAP_SELL_KERNELS_GPU_PREFETCH_HIP

#include "sell/kernels/spmv.h"

template <typename Word> RAP_FN void prefetch_words(const Word *words, int each, int begin, int end)
{
    vendor::prefetch(words + begin * each, uint32_t((end - begin) * each) * uint32_t(sizeof(Word)));
}

/* All that an SpMV reads of the slots from `begin` to `end`, which are whole slices. */
RAP_FN void prefetch_slots(slot_words words, const uint16_t *columns, rap_panel_kind kind,
                           precision how, int begin, int end)
{
    if (kind != RAP_PANEL_DIAGONALS)
        prefetch_words(columns, words_in_stride(kind), begin, end);
    if (!TYPE_HAS_SHORT_WORDS)
        prefetch_words(words.high_words, WORDS, begin, end);
    else if (!is_packed(kind))
        prefetch_words(words.short_words, 1, begin, end);
    if (TYPE_HAS_SHORT_WORDS && how != SHORT_WORDS)
        prefetch_words(words.middle_words, 1, begin, end);
    if (how == ALL_WORDS)
        prefetch_words(words.low_words, WORDS, begin, end);
}

/* A panel's part of a vector, which need not be aligned. */
template <typename Item> RAP_FN void prefetch_rows(const void *vector, int64_t number)
{
    const char *first =
        static_cast<const char *>(vector) + number * RAP_PANEL_ROWS * int(sizeof(Item));
    if (vector)
        vendor::prefetch(first - reinterpret_cast<uintptr_t>(first) % 16,
                         RAP_PANEL_ROWS * sizeof(Item));
}

/* They are read after the sums, so that they hold no registers meanwhile. */
RAP_FN void prefetch_operands(const rap_fused_spmv &spmv, int64_t number)
{
    prefetch_rows<rap_value>(spmv.b, number);
    prefetch_rows<rap_value>(spmv.scales, number);
    prefetch_rows<rap_value>(spmv.gamma != 0 ? spmv.result : nullptr, number);
    prefetch_rows<uint32_t>(spmv.lumps, number);
}

/* With short rows, a thread block spends its life on three loads that wait for each other. So it
 * starts them for the block that comes about half a wave later. On an H100 that saves 3% of a step
 * on triangles and on poisson7. */
constexpr int PANELS_AHEAD = 400;

RAP_FN void prefetch_panel(rap_sell_arrays arrays, int64_t number, precision how)
{
    const rap_panel panel = arrays.panels[number];
    const rap_panel_kind kind = rap_panel_kind(panel.kind);
    if (kind != RAP_PANEL_DIAGONALS) {
        prefetch_rows<rap_placed_row>(arrays.order, number);
        prefetch_words(arrays.ends + number * SLICES_IN_PANEL, 1, 0, SLICES_IN_PANEL);
    }
    if (panel.slots > 0)
        prefetch_slots(words_at(arrays, panel, 0), columns_at(arrays, panel, kind, 0), kind,
                       precision_of(panel, how), 0, panel.slots);
}

#endif
