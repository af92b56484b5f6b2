/* The sums of a window with AVX2, which expands four values at a time by a table of
 * permutations. */
#ifndef RAP_SPGEMM_KERNELS_CPU_WINDOW_AVX2_H
#define RAP_SPGEMM_KERNELS_CPU_WINDOW_AVX2_H

#include "spgemm/kernels/cpu/mask_window.h"

#if defined(__x86_64__) && !RAP_COMPLEX

typedef rap_value four_values __attribute__((vector_size(4 * sizeof(rap_value))));
typedef int32_t four_lanes __attribute__((vector_size(sizeof(four_values))));

/* The 32-bit words that a lane takes: those of value k, or none. */
#if RAP_REAL_BITS == 64
#define TAKE(k) 2 * (k), 2 * (k) + 1
#define NONE -1, -1
#else
#define TAKE(k) (k)
#define NONE (-1)
#endif

/* For each four bits of a mask. */
static const four_lanes EXPANSIONS[16] = {
    {NONE, NONE, NONE, NONE},          {TAKE(0), NONE, NONE, NONE},
    {NONE, TAKE(0), NONE, NONE},       {TAKE(0), TAKE(1), NONE, NONE},
    {NONE, NONE, TAKE(0), NONE},       {TAKE(0), NONE, TAKE(1), NONE},
    {NONE, TAKE(0), TAKE(1), NONE},    {TAKE(0), TAKE(1), TAKE(2), NONE},
    {NONE, NONE, NONE, TAKE(0)},       {TAKE(0), NONE, NONE, TAKE(1)},
    {NONE, TAKE(0), NONE, TAKE(1)},    {TAKE(0), TAKE(1), NONE, TAKE(2)},
    {NONE, NONE, TAKE(0), TAKE(1)},    {TAKE(0), NONE, TAKE(1), TAKE(2)},
    {NONE, TAKE(0), TAKE(1), TAKE(2)}, {TAKE(0), TAKE(1), TAKE(2), TAKE(3)}};

#undef TAKE
#undef NONE

/* Lanes whose bit is not set are +0. That changes no sum, as one that starts from +0 is never
 * -0. */
RAP_FOR_AVX2 RAP_FN four_values expand_four(rap_value factor, const rap_value *values, size_t mask)
{
    four_values products;
    memcpy(&products, values, sizeof products);
    products *= factor;
    const four_lanes expansion = EXPANSIONS[mask];
#if RAP_REAL_BITS == 64
    const __m256 moved = _mm256_permutevar8x32_ps((__m256)products, (__m256i)expansion);
#else
    const __m128 moved = _mm_permutevar_ps(products, (__m128i)expansion);
#endif
    return (four_values)((four_lanes)moved & (expansion > -1));
}

RAP_FOR_AVX2 RAP_FN void add_window_avx2(const mask_window *window, int bytes, rap_value *sums)
{
    four_values held[WORD_BYTES][2];
    for (int byte = 0; byte < bytes; byte++)
        held[byte][0] = held[byte][1] = (four_values){0};
    const uint8_t *mask = window->masks;
    for (int64_t entry = window->first_entry; entry < window->first_entry + window->entries;
         entry++) {
        const rap_value factor = window->a.values[entry];
        const rap_value *values = values_for(window, entry, mask);
        for (int byte = 0; byte < bytes; byte++) {
            const size_t bits = mask[window->first_byte + byte];
            const size_t low = bits & 0xf;
            held[byte][0] += expand_four(factor, values, low);
            held[byte][1] += expand_four(factor, values + __builtin_popcountll(low), bits >> 4);
            values += __builtin_popcountll(bits);
        }
        mask += window->mask_bytes;
    }
    for (int byte = 0; byte < bytes; byte++)
        for (int half = 0; half < 2; half++)
            memcpy(sums + byte * BYTE_BITS + 4 * half, &held[byte][half], sizeof(four_values));
}
#endif

#endif
