/* The sums of a window with AVX-512, which has an instruction to expand values by a mask. */
#ifndef RAP_SPGEMM_KERNELS_CPU_WINDOW_AVX512_H
#define RAP_SPGEMM_KERNELS_CPU_WINDOW_AVX512_H

#include "spgemm/kernels/cpu/mask_window.h"

#if defined(__x86_64__) && !RAP_COMPLEX

typedef rap_value eight_values __attribute__((vector_size(8 * sizeof(rap_value))));

/* It expands within one register, since AMD's processors would wait for the old contents of any
 * other. */
RAP_FOR_AVX512 RAP_FN eight_values add_eight(eight_values sums, rap_value factor,
                                             const rap_value *values, __mmask8 mask)
{
    eight_values products;
    memcpy(&products, values, sizeof products);
    products *= factor;
#if RAP_REAL_BITS == 64
    return _mm512_mask_add_pd(sums, mask, sums, _mm512_mask_expand_pd(products, mask, products));
#else
    return _mm256_mask_add_ps(sums, mask, sums, _mm256_mask_expand_ps(products, mask, products));
#endif
}

RAP_FOR_AVX512 RAP_FN void add_window_avx512(const mask_window *window, int bytes, rap_value *sums)
{
    eight_values held[WORD_BYTES];
    for (int byte = 0; byte < bytes; byte++)
        held[byte] = (eight_values){0};
    const uint8_t *mask = window->masks;
    for (int64_t entry = window->first_entry; entry < window->first_entry + window->entries;
         entry++) {
        const rap_value factor = window->a.values[entry];
        const rap_value *values = values_for(window, entry, mask);
        const mask_word word = word_at(mask + window->first_byte);
        for (int byte = 0; byte < bytes; byte++) {
            const int passed = __builtin_popcountll(bits_below(word, byte * BYTE_BITS));
            held[byte] =
                add_eight(held[byte], factor, values + passed, mask[window->first_byte + byte]);
        }
        mask += window->mask_bytes;
    }
    for (int byte = 0; byte < bytes; byte++)
        memcpy(sums + byte * BYTE_BITS, &held[byte], sizeof *held);
}
#endif

#endif
