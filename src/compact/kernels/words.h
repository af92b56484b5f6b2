/* Values as heads and tails, which have a word for each real number. */
#ifndef RAP_COMPACT_KERNELS_WORDS_H
#define RAP_COMPACT_KERNELS_WORDS_H

#include "backend/kernel.h"

enum { WORDS = RAP_COMPLEX ? 2 : 1, CAN_HAVE_TAILS = RAP_REAL_BITS == 64 };

#if RAP_REAL_BITS == 64
typedef uint64_t real_bits;
#else
typedef uint32_t real_bits;
#endif

enum { TAIL_BITS = RAP_REAL_BITS - 32 };

typedef union value_bits {
    rap_value value;
    real_bits parts[WORDS];
} value_bits;

/* Rounds to nearest, so the tail is what is left with a sign. */
RAP_FN uint32_t head_of(real_bits bits)
{
    return (uint32_t)((bits + ((real_bits)1 << TAIL_BITS) / 2) >> TAIL_BITS);
}

RAP_FN uint32_t tail_of(real_bits bits)
{
    return CAN_HAVE_TAILS ? (uint32_t)bits : 0;
}

RAP_FN real_bits joined(uint32_t head, uint32_t tail)
{
    return ((real_bits)head << TAIL_BITS) + (real_bits)(int64_t)(int32_t)tail;
}

/* `tails` is NULL for the rounded value. */
RAP_FN rap_value stored_value(const uint32_t *heads, const uint32_t *tails, int slot)
{
    value_bits stored;
    for (int word = 0; word < WORDS; word++)
        stored.parts[word] =
            joined(heads[slot * WORDS + word], tails ? tails[slot * WORDS + word] : 0);
    return stored.value;
}

/* Returns nonzero if the value has a tail. */
RAP_FN uint32_t store_value(rap_value value, uint32_t *heads, uint32_t *tails, int slot)
{
    value_bits stored;
    uint32_t any_tail = 0;
    stored.value = value;
    for (int word = 0; word < WORDS; word++) {
        heads[slot * WORDS + word] = head_of(stored.parts[word]);
        if (tails)
            tails[slot * WORDS + word] = tail_of(stored.parts[word]);
        any_tail |= tail_of(stored.parts[word]);
    }
    return any_tail;
}

RAP_FN rap_value rounded(rap_value value)
{
    uint32_t heads[WORDS];
    (void)store_value(value, heads, NULL, 0);
    return stored_value(heads, NULL, 0);
}

/* A block's heads or tails. */
RAP_FN uint32_t *words_from(uint32_t *all, int64_t slot)
{
    return all ? all + slot * WORDS : NULL;
}

#endif
