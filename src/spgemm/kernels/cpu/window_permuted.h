/* The sums of a window with AVX-512, for short rows of B in double precision.
 *
 * The products are formed once, in one vector or two, and a zero follows them. Sixteen bits of the
 * mask spread out the numbers 0, 1, 2, ..., which then pick each entry's product or that zero. The
 * low halves of their 64-bit lanes serve the even entries, and the high halves the odd ones. Adding
 * +0 changes no sum, as one that starts from +0 is never -0. */
#ifndef RAP_SPGEMM_KERNELS_CPU_WINDOW_PERMUTED_H
#define RAP_SPGEMM_KERNELS_CPU_WINDOW_PERMUTED_H

#include "spgemm/kernels/cpu/mask_window.h"

#if defined(__x86_64__) && !RAP_COMPLEX && RAP_REAL_BITS == 64
#define RAP_PERMUTES_PRODUCTS

enum { PAIR_BITS = 16, MOST_PAIRS = WORD_BITS / PAIR_BITS, VECTOR_VALUES = 8 };

typedef struct paired_sums {
    __m512d even, odd;
} paired_sums;

/* The products that a kernel holds: half a vector, or one or two but for a lane. */
enum { FEW_PRODUCTS = 4, SOME_PRODUCTS = VECTOR_VALUES - 1, MORE_PRODUCTS = 2 * VECTOR_VALUES - 1 };

RAP_FOR_AVX512 RAP_FN void form_products(double factor, const double *values, int most,
                                         __m512d *products)
{
    if (most == FEW_PRODUCTS) {
        products[0] = _mm512_zextpd256_pd512(factor * _mm256_loadu_pd(values));
        return;
    }
    const int last = most / VECTOR_VALUES;
    if (last > 0)
        products[0] = factor * _mm512_loadu_pd(values);
    products[last] = _mm512_maskz_mul_pd(0x7f, _mm512_set1_pd(factor),
                                         _mm512_loadu_pd(values + last * VECTOR_VALUES));
}

RAP_FOR_AVX512 RAP_FN __m512d pick_products(const __m512d *products, int most, __m512i picks)
{
    return most < VECTOR_VALUES ? _mm512_permutexvar_pd(picks, products[0])
                                : _mm512_permutex2var_pd(products[0], picks, products[1]);
}

/* Adds `most` of an entry's products, from number `skipped` on. `is_all` says there are no others.
 */
RAP_FOR_AVX512 RAP_FN void add_picked(paired_sums *sums, int pairs, int most, double factor,
                                      const double *values, mask_word word, int skipped,
                                      bool is_all)
{
    const __m512i zero_lane = _mm512_set1_epi32(most);
    const __m512i numbers = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m512d products[2];
    form_products(factor, values + skipped, most, products);
    for (int pair = 0; pair < pairs; pair++) {
        const int passed = __builtin_popcountll(bits_below(word, pair * PAIR_BITS));
        const __m512i next = _mm512_add_epi32(numbers, _mm512_set1_epi32(passed - skipped));
        __m512i picks =
            _mm512_mask_expand_epi32(zero_lane, (__mmask16)(word >> pair * PAIR_BITS), next);
        if (!is_all)
            picks = _mm512_min_epu32(picks, zero_lane);
        sums[pair].even += pick_products(products, most, picks);
        sums[pair].odd += pick_products(products, most, _mm512_srli_epi64(picks, 32));
    }
}

RAP_FOR_AVX512 RAP_FN void store_pair(paired_sums pair, double *sums)
{
    const __m512i lower = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i upper = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    _mm512_storeu_pd(sums, _mm512_permutex2var_pd(pair.even, lower, pair.odd));
    _mm512_storeu_pd(sums + VECTOR_VALUES, _mm512_permutex2var_pd(pair.even, upper, pair.odd));
}

RAP_FOR_AVX512 RAP_FN void add_window_permuted(const mask_window *window, int pairs, int most,
                                               double *sums)
{
    const uint32_t bits =
        (uint32_t)min64(window->mask_bytes - window->first_byte, WORD_BYTES) * BYTE_BITS;
    paired_sums held[MOST_PAIRS];
    for (int pair = 0; pair < pairs; pair++)
        held[pair].even = held[pair].odd = _mm512_setzero_pd();
    const uint8_t *mask = window->masks;
    for (int64_t entry = window->first_entry; entry < window->first_entry + window->entries;
         entry++) {
        const double factor = window->a.values[entry];
        const double *values = values_for(window, entry, mask);
        const mask_word word = _bzhi_u64(word_at(mask + window->first_byte), bits);
        const int count = __builtin_popcountll(word);
        if (__builtin_expect(count <= most, true))
            add_picked(held, pairs, most, factor, values, word, 0, true);
        else
            for (int skipped = 0; skipped < count; skipped += most)
                add_picked(held, pairs, most, factor, values, word, skipped, false);
        mask += window->mask_bytes;
    }
    for (int pair = 0; pair < pairs; pair++)
        store_pair(held[pair], sums + pair * PAIR_BITS);
}

RAP_FOR_AVX512 RAP_FN void add_window_of_few(const mask_window *window, int bytes, double *sums)
{
    add_window_permuted(window, bytes / 2, FEW_PRODUCTS, sums);
}

RAP_FOR_AVX512 RAP_FN void add_window_of_some(const mask_window *window, int bytes, double *sums)
{
    add_window_permuted(window, bytes / 2, SOME_PRODUCTS, sums);
}

RAP_FOR_AVX512 RAP_FN void add_window_of_more(const mask_window *window, int bytes, double *sums)
{
    add_window_permuted(window, bytes / 2, MORE_PRODUCTS, sums);
}
#endif

#endif
