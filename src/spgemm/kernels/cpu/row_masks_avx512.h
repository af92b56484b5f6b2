/* Writes masks with AVX-512, where the rows of B are narrow: each of their columns is compared with
 * 16 of C's at a time. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_MASKS_AVX512_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_MASKS_AVX512_H

#include "spgemm/kernels/cpu/row_masks.h"

#if defined(__x86_64__) && RAP_COLUMN_BITS == 32
#define RAP_COMPARES_COLUMNS

enum { COMPARED = 16, MOST_VECTORS = WORD_BITS / COMPARED };

/* Up to 16 columns. The other lanes hold `filler`. */
RAP_FOR_AVX512 RAP_FN __m512i load_columns(const rap_index *columns, int64_t count, int32_t filler)
{
    const __mmask16 lanes = (__mmask16)_bzhi_u32(UINT32_MAX, (uint32_t)count);
    return _mm512_mask_loadu_epi32(_mm512_set1_epi32(filler), lanes, columns);
}

/* Makes those lanes of `differences` zero whose column of C is one of the `count`. */
RAP_FOR_AVX512 RAP_FN void compare_columns(const __m512i *of_c, int vectors, const rap_index *of_b,
                                           int64_t count, int width, __m512i *differences)
{
    const __mmask8 lanes = (__mmask8)_bzhi_u32(UINT8_MAX, (uint32_t)count);
    const __m512i piece =
        _mm512_castsi256_si512(_mm256_mask_loadu_epi32(_mm256_set1_epi32(-1), lanes, of_b));
    for (int lane = 0; lane < width; lane++) {
        const __m512i column = _mm512_permutexvar_epi32(_mm512_set1_epi32(lane), piece);
        for (int v = 0; v < vectors; v++)
            differences[v] = _mm512_min_epu32(differences[v], _mm512_xor_si512(of_c[v], column));
    }
}

RAP_FOR_AVX512 RAP_FN uint8_t *compare_row(uint8_t *mask, csr a, csr b, csr c, int64_t i,
                                           int vectors, int width)
{
    const int64_t bytes = mask_length(row_length(c, i));
    __m512i of_c[MOST_VECTORS];
    for (int v = 0; v < vectors; v++)
        of_c[v] = load_columns(c.columns + c.offsets[i] + v * COMPARED,
                               row_length(c, i) - v * COMPARED, -2);
    const int64_t end = a.offsets[i + 1];
    for (int64_t entry = a.offsets[i]; entry < end; entry++, mask += bytes) {
        const rap_index *of_b = b.columns + b.offsets[a.columns[entry]];
        const int64_t length = row_length(b, a.columns[entry]);
        __m512i differences[MOST_VECTORS];
        for (int v = 0; v < vectors; v++)
            differences[v] = _mm512_set1_epi32(-1);
        compare_columns(of_c, vectors, of_b, length, width, differences);
        for (int64_t k = width; __builtin_expect(k < length, false); k += width)
            compare_columns(of_c, vectors, of_b + k, length - k, width, differences);
        for (int v = 0; v < vectors; v++) {
            const uint16_t bits = _mm512_testn_epi32_mask(differences[v], differences[v]);
            memcpy(mask + (size_t)v * sizeof bits, &bits, sizeof bits);
        }
    }
    return mask;
}

RAP_FOR_AVX512 RAP_FN void compare_rows(uint8_t *mask, csr a, csr b, csr c, column_set set,
                                        span rows, int width)
{
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const int64_t length = row_length(c, i);
        if (length <= COMPARED)
            mask = compare_row(mask, a, b, c, i, 1, width);
        else if (length <= 2 * COMPARED)
            mask = compare_row(mask, a, b, c, i, 2, width);
        else if (length <= 3 * COMPARED)
            mask = compare_row(mask, a, b, c, i, 3, width);
        else
            mask = write_row_masks(mask, a, b, c, set, i, width);
    }
}

/* For a width of at most MIDDLE_WIDTH. */
RAP_FOR_AVX512 static void write_masks_by_comparing(uint8_t *mask, const operands *in, csr c,
                                                    column_set set, span rows, int width)
{
    if (width == NARROW_WIDTH)
        compare_rows(mask, in->a, in->b, c, as_direct(set), rows, NARROW_WIDTH);
    else
        compare_rows(mask, in->a, in->b, c, as_direct(set), rows, MIDDLE_WIDTH);
}
#endif

#endif
