/* Splits values into words. A complex value has a high and a low word for either part. */
#ifndef RAP_SELL_KERNELS_WORDS_H
#define RAP_SELL_KERNELS_WORDS_H

#include "sell/kernels/layout.h"

enum {
    WORDS = RAP_COMPLEX ? 2 : 1,
    TYPE_HAS_LOW_WORDS = RAP_REAL_BITS == 64,
    TYPE_HAS_SHORT_WORDS = TYPE_HAS_LOW_WORDS && !RAP_COMPLEX
};

#if RAP_REAL_BITS == 64
typedef uint64_t real_bits;
#else
typedef uint32_t real_bits;
#endif

enum { LOW_WORD_BITS = RAP_REAL_BITS - 32 };

typedef union value_bits {
    rap_value value;
    real_bits parts[WORDS];
} value_bits;

/* Rounds to nearest, so the low word is a signed remainder. */
RAP_FN uint32_t high_word_of(real_bits bits)
{
    return (uint32_t)((bits + ((real_bits)1 << LOW_WORD_BITS) / 2) >> LOW_WORD_BITS);
}

RAP_FN uint32_t low_word_of(real_bits bits)
{
    return TYPE_HAS_LOW_WORDS ? (uint32_t)bits : 0;
}

RAP_FN real_bits joined(uint32_t high_word, uint32_t low_word)
{
    return ((real_bits)high_word << LOW_WORD_BITS) + (real_bits)(int64_t)(int32_t)low_word;
}

/* `low_words` is NULL for the rounded value. */
RAP_FN rap_value stored_value(const uint32_t *high_words, const uint32_t *low_words, int slot)
{
    value_bits stored;
    for (int word = 0; word < WORDS; word++)
        stored.parts[word] =
            joined(high_words[slot * WORDS + word], low_words ? low_words[slot * WORDS + word] : 0);
    return stored.value;
}

/* Returns nonzero if the value has a nonzero low word. */
RAP_FN uint32_t store_value(rap_value value, uint32_t *high_words, uint32_t *low_words, int slot)
{
    value_bits stored;
    uint32_t any_low_word = 0;
    stored.value = value;
    for (int word = 0; word < WORDS; word++) {
        high_words[slot * WORDS + word] = high_word_of(stored.parts[word]);
        if (low_words)
            low_words[slot * WORDS + word] = low_word_of(stored.parts[word]);
        any_low_word |= low_word_of(stored.parts[word]);
    }
    return any_low_word;
}

RAP_FN rap_value rounded(rap_value value)
{
    uint32_t high_words[WORDS];
    (void)store_value(value, high_words, NULL, 0);
    return stored_value(high_words, NULL, 0);
}

/* The rest is for a type with short words. */

#define SHORT_WORD_MASK 0xffff0000U

RAP_FN real_bits real_bits_of(rap_value value)
{
    value_bits stored;
    stored.value = value;
    return stored.parts[0];
}

RAP_FN rap_value real_value(uint32_t high_word, uint32_t low_word)
{
    value_bits stored;
    for (int word = 0; word < WORDS; word++)
        stored.parts[word] = word == 0 ? joined(high_word, low_word) : 0;
    return stored.value;
}

/* The short word and the middle word, as the high and the low half. */
RAP_FN uint32_t halves_of(rap_value value)
{
    return high_word_of(real_bits_of(value)) + SHORT_ROUNDING;
}

/* `leading` has the short word in its high half, and zeros in the other. */
RAP_FN uint32_t high_word_from(uint32_t leading, uint32_t middle_word)
{
    return leading + middle_word - SHORT_ROUNDING;
}

RAP_FN rap_value shortened(rap_value value)
{
    return real_value(halves_of(value) & SHORT_WORD_MASK, 0);
}

#endif
