/* Splits values into high and low words. A complex value has one of each for either part. */
#ifndef RAP_SELL_KERNELS_WORDS_H
#define RAP_SELL_KERNELS_WORDS_H

#include "backend/kernel.h"

enum { WORDS = RAP_COMPLEX ? 2 : 1, TYPE_HAS_LOW_WORDS = RAP_REAL_BITS == 64 };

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

/* The high or low words from a slot on. */
RAP_FN uint32_t *words_from(uint32_t *all, int64_t slot)
{
    return all ? all + slot * WORDS : NULL;
}

#endif
