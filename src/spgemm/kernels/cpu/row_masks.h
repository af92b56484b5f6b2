/* Writes the masks of a row of C. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_MASKS_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_MASKS_H

#include "spgemm/kernels/cpu/expansion.h"
#include "spgemm/kernels/cpu/masks.h"
#include "spgemm/kernels/operands.h"

/* Gives each column of a row of at most 64 entries its bit. The length is rounded up to whole
 * bytes, which may take in columns of the next row. Going backwards lets this row's bits overwrite
 * theirs. */
RAP_FN void give_bits(csr c, int64_t i, mask_word *bits)
{
    const rap_index *columns = c.columns + c.offsets[i];
    int64_t k = mask_length(row_length(c, i)) * BYTE_BITS;
    if (c.offsets[i] + k > c.nnz)
        for (k = row_length(c, i); k % BYTE_BITS != 0; k--)
            bits[columns[k - 1]] = (mask_word)1 << (k - 1);
    for (; k > 0; k -= BYTE_BITS) {
        mask_word bit = (mask_word)1 << (k - 1);
        for (int lane = 1; lane <= BYTE_BITS; lane++, bit >>= 1)
            bits[columns[k - lane]] = bit;
    }
}

/* It also looks up columns past the row's end and masks them out, to avoid a branch on the
 * length. */
RAP_FN mask_word bits_of_row(csr b, rap_index row, const mask_word *bits)
{
    static const mask_word in_row[2 * NARROW_WIDTH] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                       UINT64_MAX};
    mask_word all = 0;
    int64_t k = b.offsets[row];
    const int64_t end = b.offsets[row + 1];
    if (__builtin_expect(end > b.nnz - NARROW_WIDTH, false)) {
        for (; k < end; k++)
            all |= bits[b.columns[k]];
        return all;
    }
    for (; k + NARROW_WIDTH < end; k += NARROW_WIDTH) {
        for (int lane = 0; lane < NARROW_WIDTH; lane++)
            all |= bits[b.columns[k + lane]];
        keep_scalar();
    }
    const mask_word *used = in_row + NARROW_WIDTH - (end - k);
    for (int lane = 0; lane < NARROW_WIDTH; lane++) {
        all |= bits[b.columns[k + lane]] & used[lane];
        keep_scalar();
    }
    return all;
}

/* The columns of the row of B increase, so each word is complete when the next begins. */
RAP_FN void write_long_mask(uint8_t *mask, int64_t bytes, csr b, rap_index row,
                            const uint64_t *places)
{
    mask_word bits = 0;
    size_t word = 0;
    for (int64_t at = 0; at < bytes; at += WORD_BYTES) {
        memcpy(mask + at, &bits, sizeof bits);
        keep_scalar();
    }
    const int64_t end = b.offsets[row + 1];
    for (int64_t k = b.offsets[row]; k < end; k++) {
        const size_t place = places[b.columns[k]];
        bits = (bits & -(mask_word)(place / WORD_BITS == word)) | (mask_word)1 << place % WORD_BITS;
        word = place / WORD_BITS;
        memcpy(mask + word * WORD_BYTES, &bits, sizeof bits);
    }
}

/* `words` is scratch, with a word for each column. Returns where the next row's masks go. */
RAP_FN uint8_t *write_row_masks(uint8_t *mask, csr a, csr b, csr c, uint64_t *words, int64_t i,
                                int width)
{
    const int64_t bytes = mask_length(row_length(c, i));
    const int64_t end = a.offsets[i + 1];
    if (bytes > WORD_BYTES) {
        const rap_index *columns = c.columns + c.offsets[i];
        for (int64_t k = 0; k < row_length(c, i); k++)
            words[columns[k]] = (uint64_t)k;
        for (int64_t entry = a.offsets[i]; entry < end; entry++, mask += bytes) {
            prefetch_columns(a, b, entry, width);
            write_long_mask(mask, bytes, b, a.columns[entry], words);
        }
        return mask;
    }
    give_bits(c, i, words);
    for (int64_t entry = a.offsets[i]; entry < end; entry++, mask += bytes) {
        prefetch_columns(a, b, entry, width);
        const mask_word bits = bits_of_row(b, a.columns[entry], words);
        memcpy(mask, &bits, sizeof bits);
    }
    return mask;
}

#endif
