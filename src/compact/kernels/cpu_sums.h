/* The row sums of one block on the CPU. */
#ifndef RAP_COMPACT_KERNELS_CPU_SUMS_H
#define RAP_COMPACT_KERNELS_CPU_SUMS_H

#include "compact/kernels/pass.h"

/* Slots that are on their way from memory. */
enum { SLOTS_AHEAD = 512 };

/* A block's words, and the vector from its first row's or its base column on. */
typedef struct block_input {
    const uint32_t *heads, *tails;
    const void *columns;
    const rap_value *x;
} block_input;

RAP_FN void prefetch_words(const void *words, int slot, size_t size)
{
    __builtin_prefetch((const void *)((uintptr_t)words + (size_t)(slot + SLOTS_AHEAD) * size));
}

RAP_FN void prefetch_values(block_input in, int slot)
{
    prefetch_words(in.heads, slot, WORDS * sizeof *in.heads);
    if (in.tails)
        prefetch_words(in.tails, slot, WORDS * sizeof *in.tails);
}

RAP_FN void sum_diagonals(block_input in, int diagonals, rap_value *restrict sums)
{
    for (int row = 0, slot = 0; row < RAP_BLOCK_ROWS; row += DIAGONAL_LANES) {
        rap_value running[DIAGONAL_LANES] = {0};
        for (int k = 0; k < diagonals; k++, slot += DIAGONAL_LANES) {
            const rap_value *x = in.x + ((const int32_t *)in.columns)[k] + row;
            prefetch_values(in, slot);
            prefetch_values(in, slot + DIAGONAL_LANES / 2);
            RAP_SIMD
            for (int lane = 0; lane < DIAGONAL_LANES; lane++)
                running[lane] += stored_value(in.heads, in.tails, slot + lane) * x[lane];
        }
        for (int lane = 0; lane < DIAGONAL_LANES; lane++)
            sums[row + lane] = running[lane];
    }
}

RAP_FN int64_t stride_at(block_input in, bool is_wide, int slot)
{
    return is_wide ? ((const int32_t *)in.columns)[slot] : ((const uint16_t *)in.columns)[slot];
}

/* Scalar loads fill the vectors: they are as fast as gather instructions at best, and those are
 * several times slower on some processors. */
RAP_FN void sum_slice(block_input in, bool is_wide, int slot, int end, rap_value *restrict sums)
{
    int64_t columns[STRIDED_LANES] = {0};
    rap_value running[STRIDED_LANES] = {0};
    for (; slot < end; slot += STRIDED_LANES) {
        rap_value x[STRIDED_LANES];
        prefetch_values(in, slot);
        prefetch_words(in.columns, slot, is_wide ? sizeof(int32_t) : sizeof(uint16_t));
        for (int lane = 0; lane < STRIDED_LANES; lane++) {
            columns[lane] += stride_at(in, is_wide, slot + lane);
            x[lane] = in.x[columns[lane]];
        }
        RAP_SIMD
        for (int lane = 0; lane < STRIDED_LANES; lane++)
            running[lane] += stored_value(in.heads, in.tails, slot + lane) * x[lane];
    }
    for (int lane = 0; lane < STRIDED_LANES; lane++)
        sums[lane] = running[lane];
}

RAP_FN void sum_strided(block_input in, bool is_wide, const uint16_t *ends,
                        const rap_placed_row *order, rap_value *restrict sums)
{
    for (int slice = 0, slot = 0; slice < SLICES_IN_BLOCK; slice++, order += STRIDED_LANES) {
        rap_value of_slice[STRIDED_LANES];
        const int end = ends[slice] * STRIDED_LANES;
        sum_slice(in, is_wide, slot, end, of_slice);
        for (int lane = 0; lane < STRIDED_LANES; lane++)
            sums[order[lane].row] = of_slice[lane];
        slot = end;
    }
}

RAP_FN void sum_with(rap_slices slices, int64_t number, const uint32_t *tails, const rap_value *x,
                     rap_value *restrict sums)
{
    const rap_block block = slices.blocks[number];
    const int64_t first = number * RAP_BLOCK_ROWS;
    const uint16_t *ends = slices.ends + number * SLICES_IN_BLOCK;
    const block_input in = {slices.heads + block.first_slot * WORDS, tails,
                            slices.column_words + block.first_column_word,
                            x + (block.kind == RAP_BLOCK_DIAGONALS ? first : block.base)};
    if (block.kind == RAP_BLOCK_DIAGONALS)
        sum_diagonals(in, block.diagonals, sums);
    else if (block.kind == RAP_BLOCK_NARROW)
        sum_strided(in, false, ends, slices.order + first, sums);
    else
        sum_strided(in, true, ends, slices.order + first, sums);
}

/* A row's terms wait for each other, so a few rows go side by side for as long as all have some. */
RAP_FN void sum_without_copy(csr a, rap_pass pass, int64_t first, rap_value *restrict sums)
{
    for (int row = 0; row < RAP_BLOCK_ROWS; row += TERMS_AT_ONCE) {
        row_entries rows[TERMS_AT_ONCE];
        rap_value running[TERMS_AT_ONCE] = {0};
        int64_t common = INT64_MAX;
        for (int n = 0; n < TERMS_AT_ONCE; n++) {
            rows[n] = entries_of(a, first + row + n);
            common = min64(common, rows[n].count);
        }
        for (int64_t k = 0; k < common; k++)
            for (int n = 0; n < TERMS_AT_ONCE; n++)
                running[n] += term_without_copy(a, pass, rows[n].begin + k);
        for (int n = 0; n < TERMS_AT_ONCE; n++) {
            for (int64_t k = common; k < rows[n].count; k++)
                running[n] += term_without_copy(a, pass, rows[n].begin + k);
            sums[row + n] = running[n];
        }
    }
}

/* Each case gets a loop of its own. */
RAP_FN void sum_block_rows(csr a, rap_slices slices, rap_pass pass, int64_t number,
                           rap_value *restrict sums)
{
    if (!a.offsets) {
        for (int row = 0; row < RAP_BLOCK_ROWS; row++)
            sums[row] = 0;
        return;
    }
    if (!slices.blocks) {
        if (pass.is_rounded)
            sum_without_copy(a, (rap_pass){.x = pass.x, .is_rounded = true}, number * RAP_BLOCK_ROWS, sums);
        else
            sum_without_copy(a, (rap_pass){.x = pass.x}, number * RAP_BLOCK_ROWS, sums);
        return;
    }
    const uint32_t *tails = tails_for(pass, slices, slices.blocks[number]);
    if (tails)
        sum_with(slices, number, tails, pass.x, sums);
    else
        sum_with(slices, number, NULL, pass.x, sums);
}

#endif
