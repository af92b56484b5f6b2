/* The row sums of one panel on the CPU. */
#ifndef RAP_SELL_KERNELS_CPU_SUMS_H
#define RAP_SELL_KERNELS_CPU_SUMS_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/cpu_lookahead.h"
#include "sell/kernels/cpu_quads.h"
#include "sell/kernels/spmv.h"

/* Slots are prefetched this far ahead. */
enum { SLOTS_AHEAD = 1536 };

/* A panel's words. `x` starts at its first row if it has diagonals, and else at its base column. */
typedef struct panel_input {
    const uint32_t *high_words, *low_words;
    const void *columns;
    const rap_value *x;
} panel_input;

RAP_FN void prefetch_words(const void *words, int slot, size_t size)
{
    prefetch_after(words, (size_t)(slot + SLOTS_AHEAD) * size);
}

RAP_FN void prefetch_values(panel_input in, int slot)
{
    prefetch_words(in.high_words, slot, WORDS * sizeof *in.high_words);
    if (in.low_words)
        prefetch_words(in.low_words, slot, WORDS * sizeof *in.low_words);
}

RAP_FN void sum_diagonals(panel_input in, int diagonals, rap_value *restrict sums)
{
    for (int row = 0, slot = 0; row < RAP_PANEL_ROWS; row += DIAGONAL_LANES) {
        rap_value running[DIAGONAL_LANES] = {0};
        for (int k = 0; k < diagonals; k++, slot += DIAGONAL_LANES) {
            const rap_value *x = in.x + ((const int32_t *)in.columns)[k] + row;
            prefetch_values(in, slot);
            prefetch_values(in, slot + DIAGONAL_LANES / 2);
            RAP_SIMD
            for (int lane = 0; lane < DIAGONAL_LANES; lane++)
                running[lane] += stored_value(in.high_words, in.low_words, slot + lane) * x[lane];
        }
        for (int lane = 0; lane < DIAGONAL_LANES; lane++)
            sums[row + lane] = running[lane];
    }
}

RAP_FN int64_t stride_at(panel_input in, bool is_wide, int slot)
{
    return is_wide ? ((const int32_t *)in.columns)[slot] : ((const uint16_t *)in.columns)[slot];
}

#if HAS_QUADS
typedef struct slice_sums {
    quad quads[QUADS_IN_SLICE];
} slice_sums;

RAP_FN void add_terms(panel_input in, int slot, const rap_value *x, slice_sums *sums)
{
    for (int n = 0; n < QUADS_IN_SLICE; n++, slot += QUAD, x += QUAD) {
        const uint32_t *high_words = in.high_words + slot;
        quad_bits bits = (quad_bits){high_words[0], high_words[1], high_words[2], high_words[3]}
                         << LOW_WORD_BITS;
        if (in.low_words) {
            const int32_t *low_words = (const int32_t *)in.low_words + slot;
            bits +=
                (quad_bits)(quad_counts){low_words[0], low_words[1], low_words[2], low_words[3]};
        }
        sums->quads[n] += (quad)bits * (quad){x[0], x[1], x[2], x[3]};
    }
}

RAP_FN rap_value sum_of_lane(const slice_sums *sums, int lane)
{
    return sums->quads[lane / QUAD][lane % QUAD];
}
#else
typedef struct slice_sums {
    rap_value lanes[STRIDED_LANES];
} slice_sums;

RAP_FN void add_terms(panel_input in, int slot, const rap_value *x, slice_sums *sums)
{
    for (int lane = 0; lane < STRIDED_LANES; lane++)
        sums->lanes[lane] += stored_value(in.high_words, in.low_words, slot + lane) * x[lane];
}

RAP_FN rap_value sum_of_lane(const slice_sums *sums, int lane)
{
    return sums->lanes[lane];
}
#endif

/* Scalar loads fill the vectors, since gather instructions are slow on many processors. Returns
 * the last column of the first row, from the base on. */
RAP_FN int64_t sum_slice(panel_input in, bool is_wide, int slot, int end, slice_sums *sums)
{
    int64_t columns[STRIDED_LANES] = {0};
    for (; slot < end; slot += STRIDED_LANES) {
        rap_value x[STRIDED_LANES];
        prefetch_values(in, slot);
        prefetch_words(in.columns, slot, is_wide ? sizeof(int32_t) : sizeof(uint16_t));
        for (int lane = 0; lane < STRIDED_LANES; lane++) {
            columns[lane] += stride_at(in, is_wide, slot + lane);
            x[lane] = in.x[columns[lane]];
        }
        add_terms(in, slot, x, sums);
    }
    return columns[0];
}

RAP_FN void sum_strided(panel_input in, bool is_wide, const uint16_t *ends,
                        const rap_placed_row *order, lookahead *ahead, rap_value *restrict sums)
{
    for (int slice = 0, slot = 0; slice < SLICES_IN_PANEL; slice++, order += STRIDED_LANES) {
        slice_sums of_slice = {0};
        const int end = ends[slice] * STRIDED_LANES;
        look_ahead(in.x + sum_slice(in, is_wide, slot, end, &of_slice), ahead);
        for (int lane = 0; lane < STRIDED_LANES; lane++)
            sums[order[lane].row] = sum_of_lane(&of_slice, lane);
        slot = end;
    }
}

RAP_FN void sum_sell_panel(rap_sell_arrays arrays, int64_t number, const uint32_t *low_words,
                           const rap_value *x, lookahead *ahead, rap_value *restrict sums)
{
    const rap_panel panel = arrays.panels[number];
    const int64_t first = number * RAP_PANEL_ROWS;
    const uint16_t *ends = arrays.ends + number * SLICES_IN_PANEL;
    const panel_input in = {arrays.high_words + panel.first_slot * WORDS, low_words,
                            arrays.column_words + panel.first_column_word,
                            x + (panel.kind == RAP_PANEL_DIAGONALS ? first : panel.base)};
    if (panel.kind == RAP_PANEL_DIAGONALS)
        sum_diagonals(in, panel.diagonals, sums);
    else if (panel.kind == RAP_PANEL_NARROW)
        sum_strided(in, false, ends, arrays.order + first, ahead, sums);
    else
        sum_strided(in, true, ends, arrays.order + first, ahead, sums);
}

RAP_FN void sum_without_copy(csr a, rap_fused_spmv spmv, int64_t first, rap_value *restrict sums)
{
    for (int row = 0; row < RAP_PANEL_ROWS; row++) {
        const row_entries entries = entries_of(a, first + row);
        rap_value sum = 0;
        for (int64_t k = entries.begin; k < entries.begin + entries.count; k++)
            sum += term_without_copy(a, spmv, k);
        sums[row] = sum;
    }
}

/* Each case gets a loop of its own. */
RAP_FN void sum_panel_rows(csr a, rap_sell_arrays arrays, rap_fused_spmv spmv, int64_t number,
                           lookahead *ahead, rap_value *restrict sums)
{
    if (!a.offsets) {
        for (int row = 0; row < RAP_PANEL_ROWS; row++)
            sums[row] = 0;
        return;
    }
    if (!arrays.panels) {
        if (spmv.is_rounded)
            sum_without_copy(a, (rap_fused_spmv){.x = spmv.x, .is_rounded = true},
                             number * RAP_PANEL_ROWS, sums);
        else
            sum_without_copy(a, (rap_fused_spmv){.x = spmv.x}, number * RAP_PANEL_ROWS, sums);
        return;
    }
    start_lookahead(a, spmv.x, arrays.panels[number], ahead);
    const uint32_t *low_words = low_words_for(spmv, arrays, arrays.panels[number]);
    if (low_words)
        sum_sell_panel(arrays, number, low_words, spmv.x, ahead, sums);
    else
        sum_sell_panel(arrays, number, NULL, spmv.x, ahead, sums);
}

#endif
