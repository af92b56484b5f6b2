/* Writes masks with AVX-512, where the rows of B are narrow: each of their columns is compared with
 * 16 of C's at a time. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_MASKS_AVX512_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_MASKS_AVX512_H

#include "spgemm/kernels/cpu/row_masks.h"

#if defined(__x86_64__) && RAP_COLUMN_BITS == 32
#define RAP_COMPARES_COLUMNS

enum { COMPARED = 16, MOST_VECTORS = 3 };

/* Four columns in each quarter of a vector. Those from `count` on, which is at least -4, become -1.
 */
RAP_FOR_AVX512 RAP_FN __m512i load_four(const rap_index *columns, int64_t count)
{
    static const int32_t beyond[] = {0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1};
    const __m128i unused = _mm_loadu_si128((const void *)(beyond + MIDDLE_WIDTH - count));
    return _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)columns)) |
           _mm512_broadcast_i32x4(unused);
}

/* Makes those lanes of `differences` zero whose column of C is one of the four, which take turns in
 * the lanes of each quarter. */
RAP_FOR_AVX512 RAP_FN void compare_four(const __m512i *of_c, int vectors, __m512i four,
                                        __m512i *differences)
{
    const __m512i turns[] = {four, _mm512_shuffle_epi32(four, _MM_PERM_ADCB),
                             _mm512_shuffle_epi32(four, _MM_PERM_BADC),
                             _mm512_shuffle_epi32(four, _MM_PERM_CBAD)};
    for (int v = 0; v < vectors; v++) {
        const __m512i least =
            _mm512_min_epu32(_mm512_min_epu32(of_c[v] ^ turns[0], of_c[v] ^ turns[1]),
                             _mm512_min_epu32(of_c[v] ^ turns[2], of_c[v] ^ turns[3]));
        differences[v] = _mm512_min_epu32(differences[v], least);
    }
}

RAP_FOR_AVX512 RAP_FN void compare_row_of_b(const __m512i *of_c, int vectors, csr b, rap_index row,
                                            int width, __m512i *differences)
{
    const int64_t begin = b.offsets[row];
    const int64_t length = b.offsets[row + 1] - begin;
    for (int v = 0; v < vectors; v++)
        differences[v] = _mm512_set1_epi32(-1);
    if (__builtin_expect(length <= width && begin <= b.nnz - width, true)) {
        for (int k = 0; k < width; k += NARROW_WIDTH)
            compare_four(of_c, vectors, load_four(b.columns + begin + k, length - k), differences);
        return;
    }
    for (int64_t k = begin; k < begin + length; k++)
        for (int v = 0; v < vectors; v++)
            differences[v] =
                _mm512_min_epu32(differences[v], of_c[v] ^ _mm512_set1_epi32(b.columns[k]));
}

/* It reads whole vectors of C's columns. */
RAP_FOR_AVX512 RAP_FN uint8_t *compare_row(uint8_t *mask, csr a, csr b, csr c, int64_t i,
                                           int vectors, int width)
{
    const int64_t bytes = mask_length(row_length(c, i));
    const mask_word in_row = _bzhi_u64(UINT64_MAX, (uint32_t)row_length(c, i));
    __m512i of_c[MOST_VECTORS];
    for (int v = 0; v < vectors; v++)
        of_c[v] = _mm512_loadu_si512(c.columns + c.offsets[i] + v * COMPARED);
    const int64_t end = a.offsets[i + 1];
    for (int64_t entry = a.offsets[i]; entry < end; entry++, mask += bytes) {
        __m512i differences[MOST_VECTORS];
        prefetch_columns(a, b, entry, width);
        compare_row_of_b(of_c, vectors, b, a.columns[entry], width, differences);
        for (int v = 0; v < vectors; v++) {
            const uint16_t bits = _mm512_mask_testn_epi32_mask((__mmask16)(in_row >> v * COMPARED),
                                                               differences[v], differences[v]);
            memcpy(mask + (size_t)v * sizeof bits, &bits, sizeof bits);
        }
    }
    return mask;
}

RAP_FOR_AVX512 RAP_FN void compare_rows(uint8_t *mask, csr a, csr b, csr c, uint64_t *words,
                                        span rows, int width)
{
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const int64_t length = row_length(c, i);
        if (length > MOST_VECTORS * COMPARED || c.offsets[i] > c.nnz - MOST_VECTORS * COMPARED)
            mask = write_row_masks(mask, a, b, c, words, i, width);
        else if (length <= COMPARED)
            mask = compare_row(mask, a, b, c, i, 1, width);
        else if (length <= 2 * COMPARED)
            mask = compare_row(mask, a, b, c, i, 2, width);
        else
            mask = compare_row(mask, a, b, c, i, MOST_VECTORS, width);
    }
}

/* For a width of at most MIDDLE_WIDTH. */
RAP_FOR_AVX512 static void write_masks_by_comparing(uint8_t *mask, const operands *in, csr c,
                                                    uint64_t *words, span rows, int width)
{
    if (width <= NARROW_WIDTH)
        compare_rows(mask, in->a, in->b, c, words, rows, NARROW_WIDTH);
    else
        compare_rows(mask, in->a, in->b, c, words, rows, MIDDLE_WIDTH);
}
#endif

#endif
