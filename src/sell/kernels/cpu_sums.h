/* The row sums of one panel on the CPU. */
#ifndef RAP_SELL_KERNELS_CPU_SUMS_H
#define RAP_SELL_KERNELS_CPU_SUMS_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/cpu_lookahead.h"
#include "sell/kernels/cpu_quads.h"
#include "sell/kernels/spmv.h"

/* Slots are prefetched this far ahead. */
enum { SLOTS_AHEAD = 1536 };

/* A panel's words. `x` starts at its first row if it has diagonals, and else at its base column.
 * Callers make `kind` and `how` constants, so that each case gets a loop of its own. */
typedef struct panel_input {
    slot_words words;
    const uint16_t *columns;
    const rap_value *x;
    rap_panel_kind kind;
    precision how;
} panel_input;

RAP_FN panel_input input_of(rap_sell_arrays arrays, rap_panel panel, rap_panel_kind kind,
                            precision how, const rap_value *x)
{
    return (panel_input){words_at(arrays, panel, 0), arrays.column_words + panel.first_column_word,
                         x, kind, how};
}

RAP_FN const int32_t *diagonals_of(panel_input in)
{
    return (const int32_t *)(const void *)in.columns;
}

RAP_FN rap_value slot_value(panel_input in, int slot)
{
    return value_in(in.words, in.kind, in.how, slot);
}

RAP_FN void prefetch_words(const void *words, int slot, size_t size)
{
    prefetch_after(words, (size_t)(slot + SLOTS_AHEAD) * size);
}

RAP_FN void prefetch_values(panel_input in, int slot)
{
    if (!TYPE_HAS_SHORT_WORDS)
        prefetch_words(in.words.high_words, slot, WORDS * sizeof(uint32_t));
    else
        prefetch_words(in.words.short_words, slot, is_packed(in.kind) ? 4 : 2);
    if (TYPE_HAS_SHORT_WORDS && in.how != SHORT_WORDS)
        prefetch_words(in.words.middle_words, slot, sizeof(uint16_t));
    if (in.how == ALL_WORDS)
        prefetch_words(in.words.low_words, slot, WORDS * sizeof(uint32_t));
}

RAP_FN int64_t stride_at(panel_input in, int slot)
{
    return stride_in_panel(in.columns, in.kind, slot);
}

#if HAS_QUADS
typedef struct slice_sums {
    quad quads[QUADS_IN_SLICE];
} slice_sums;

typedef uint32_t slice_words
    __attribute__((vector_size(STRIDED_LANES * sizeof(uint32_t)), aligned(4), may_alias));

/* The next two are value_in for a slice, without the low words. Short words go straight into 64
 * bits. High words are joined in 32, which takes half as many operations. */
RAP_FN void load_short_words(panel_input in, int slot, quad_bits *bits)
{
    const uint32_t *packed = packed_words(in.words) + slot;
    const uint16_t *leading = in.words.short_words + slot;
    for (int n = 0; n < QUADS_IN_SLICE; n++, packed += QUAD, leading += QUAD) {
        if (is_packed(in.kind))
            bits[n] = (quad_bits){packed[0], packed[1], packed[2], packed[3]} >> SHORT_WORD_BITS;
        else
            bits[n] = (quad_bits){leading[0], leading[1], leading[2], leading[3]};
        bits[n] <<= LOW_WORD_BITS + SHORT_WORD_BITS;
    }
}

RAP_FN void widen_halves(const uint16_t *h, slice_words *words)
{
    *words = (slice_words){h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]};
}

RAP_FN void load_high_words(panel_input in, int slot, quad_bits *bits)
{
    slice_words w;
    slice_words middle;
    if (is_packed(in.kind)) {
        w = *(const slice_words *)(packed_words(in.words) + slot) & SHORT_WORD_MASK;
    } else {
        widen_halves(in.words.short_words + slot, &w);
        w <<= SHORT_WORD_BITS;
    }
    widen_halves(in.words.middle_words + slot, &middle);
    w += middle - SHORT_ROUNDING;
    bits[0] = (quad_bits){w[0], w[1], w[2], w[3]} << LOW_WORD_BITS;
    bits[1] = (quad_bits){w[4], w[5], w[6], w[7]} << LOW_WORD_BITS;
}

RAP_FN void add_terms(panel_input in, int slot, const rap_value *x, slice_sums *sums)
{
    quad_bits bits[QUADS_IN_SLICE];
    if (in.how == SHORT_WORDS)
        load_short_words(in, slot, bits);
    else
        load_high_words(in, slot, bits);
    for (int n = 0; n < QUADS_IN_SLICE; n++, slot += QUAD, x += QUAD) {
        if (in.how == ALL_WORDS) {
            const int32_t *low = (const int32_t *)in.words.low_words + slot;
            bits[n] += (quad_bits)(quad_counts){low[0], low[1], low[2], low[3]};
        }
        sums->quads[n] += (quad)bits[n] * (quad){x[0], x[1], x[2], x[3]};
    }
}

RAP_FN rap_value sum_of_lane(const slice_sums *sums, int lane)
{
    return sums->quads[lane / QUAD][lane % QUAD];
}

RAP_FN void store_sums(const slice_sums *sums, rap_value *to)
{
    for (int n = 0; n < QUADS_IN_SLICE; n++)
        ((quad *)to)[n] = sums->quads[n];
}
#else
typedef struct slice_sums {
    rap_value lanes[STRIDED_LANES];
} slice_sums;

RAP_FN void add_terms(panel_input in, int slot, const rap_value *x, slice_sums *sums)
{
    for (int lane = 0; lane < STRIDED_LANES; lane++)
        sums->lanes[lane] += slot_value(in, slot + lane) * x[lane];
}

RAP_FN rap_value sum_of_lane(const slice_sums *sums, int lane)
{
    return sums->lanes[lane];
}

RAP_FN void store_sums(const slice_sums *sums, rap_value *to)
{
    for (int lane = 0; lane < STRIDED_LANES; lane++)
        to[lane] = sums->lanes[lane];
}
#endif

RAP_FN void sum_diagonals(panel_input in, int diagonals, const lookahead *ahead,
                          rap_value *restrict sums)
{
    enum { PARTS = DIAGONAL_LANES / STRIDED_LANES };
    for (int row = 0, slot = 0; row < RAP_PANEL_ROWS; row += DIAGONAL_LANES) {
        slice_sums running[PARTS] = {0};
        for (int k = 0; k < diagonals; k++, slot += DIAGONAL_LANES) {
            const rap_value *x = in.x + diagonals_of(in)[k] + row;
            prefetch_values(in, slot);
            if (!TYPE_HAS_SHORT_WORDS || in.how == ALL_WORDS)
                prefetch_values(in, slot + DIAGONAL_LANES / 2);
#pragma GCC unroll 4
            for (int n = 0; n < PARTS; n++)
                add_terms(in, slot + n * STRIDED_LANES, x + n * STRIDED_LANES, &running[n]);
        }
#pragma GCC unroll 4
        for (int n = 0; n < PARTS; n++) {
            store_sums(&running[n], sums + row + n * STRIDED_LANES);
            prefetch_operands_at(ahead, row + n * STRIDED_LANES);
        }
    }
}

/* Scalar loads fill the vectors, since gather instructions are slow on many processors. Returns
 * the last column of the first row, from the base on. */
RAP_FN int64_t sum_slice(panel_input in, int slot, int end, slice_sums *sums)
{
    int64_t columns[STRIDED_LANES] = {0};
    for (; slot < end; slot += STRIDED_LANES) {
        rap_value x[STRIDED_LANES];
        prefetch_values(in, slot);
        if (!is_packed(in.kind))
            prefetch_words(in.columns, slot,
                           in.kind == RAP_PANEL_WIDE ? sizeof(int32_t) : sizeof(uint16_t));
        for (int lane = 0; lane < STRIDED_LANES; lane++) {
            columns[lane] += stride_at(in, slot + lane);
            x[lane] = in.x[columns[lane]];
        }
        add_terms(in, slot, x, sums);
    }
    return columns[0];
}

RAP_FN void sum_strided(panel_input in, const uint16_t *ends, const rap_placed_row *order,
                        lookahead *ahead, rap_value *restrict sums)
{
    for (int slice = 0, slot = 0; slice < SLICES_IN_PANEL; slice++, order += STRIDED_LANES) {
        slice_sums of_slice = {0};
        const int end = ends[slice] * STRIDED_LANES;
        prefetch_operands_at(ahead, slice * STRIDED_LANES);
        look_ahead(in.x + sum_slice(in, slot, end, &of_slice), ahead);
        for (int lane = 0; lane < STRIDED_LANES; lane++)
            sums[order[lane].row] = sum_of_lane(&of_slice, lane);
        slot = end;
    }
}

RAP_FN void sum_sell_panel(rap_sell_arrays arrays, int64_t number, precision how,
                           const rap_value *x, lookahead *ahead, rap_value *restrict sums)
{
    const rap_panel panel = arrays.panels[number];
    const int64_t first = number * RAP_PANEL_ROWS;
    const uint16_t *ends = arrays.ends + number * SLICES_IN_PANEL;
    if (panel.kind == RAP_PANEL_DIAGONALS)
        sum_diagonals(input_of(arrays, panel, RAP_PANEL_DIAGONALS, how, x + first), panel.diagonals,
                      ahead, sums);
    else if (panel.kind == RAP_PANEL_NARROW)
        sum_strided(input_of(arrays, panel, RAP_PANEL_NARROW, how, x + panel.base), ends,
                    arrays.order + first, ahead, sums);
    else
        sum_strided(input_of(arrays, panel, RAP_PANEL_WIDE, how, x + panel.base), ends,
                    arrays.order + first, ahead, sums);
}

RAP_FN void sum_without_copy(csr a, rounding how, const rap_value *x, int64_t first,
                             rap_value *restrict sums)
{
    for (int row = 0; row < RAP_PANEL_ROWS; row++) {
        const row_entries entries = entries_of(a, first + row);
        rap_value sum = 0;
        for (int64_t k = entries.begin; k < entries.begin + entries.count; k++)
            sum += as_in_copy(how, a.values[k]) * x[a.columns[k]];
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
            sum_without_copy(a, rounding_of(spmv), spmv.x, number * RAP_PANEL_ROWS, sums);
        else
            sum_without_copy(a, rounding_of((rap_fused_spmv){0}), spmv.x, number * RAP_PANEL_ROWS,
                             sums);
        return;
    }
    start_lookahead(a, spmv.x, arrays.panels[number], ahead);
    ahead->operands = operands_of_panel(spmv, number);
    const precision how = precision_for(spmv, arrays.panels[number]);
    if (how == SHORT_WORDS)
        sum_sell_panel(arrays, number, SHORT_WORDS, spmv.x, ahead, sums);
    else if (how == HIGH_WORDS)
        sum_sell_panel(arrays, number, HIGH_WORDS, spmv.x, ahead, sums);
    else
        sum_sell_panel(arrays, number, ALL_WORDS, spmv.x, ahead, sums);
}

#endif
