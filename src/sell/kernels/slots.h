/* Reads and writes the values in a panel's slots; kernels.h has the layout. */
#ifndef RAP_SELL_KERNELS_SLOTS_H
#define RAP_SELL_KERNELS_SLOTS_H

#include "sell/kernels/layout.h"
#include "sell/kernels/words.h"

/* How much of each value is read. Only a type with short words has the first. */
typedef enum precision { SHORT_WORDS, HIGH_WORDS, ALL_WORDS } precision;

/* A panel's words, from one of its slots on. The type uses either the first two or the third. */
typedef struct slot_words {
    uint16_t *short_words; /* in a narrow panel, each follows its slot's stride */
    uint16_t *middle_words;
    uint32_t *high_words, *low_words;
} slot_words;

RAP_FN bool is_packed(rap_panel_kind kind)
{
    return TYPE_HAS_SHORT_WORDS && kind == RAP_PANEL_NARROW;
}

/* The stride and the short word of a slot in a packed panel, as the low and the high half. */
RAP_FN uint32_t *packed_words(slot_words words)
{
    return (uint32_t *)(void *)words.short_words;
}

RAP_FN slot_words words_at(rap_sell_arrays arrays, rap_panel panel, int slot)
{
    const int64_t first = panel.first_slot + slot;
    slot_words words = {NULL, NULL, NULL,
                        arrays.low_words ? arrays.low_words + first * WORDS : NULL};
    if (TYPE_HAS_SHORT_WORDS) {
        words.short_words = arrays.column_words + panel.first_column_word + panel.first_short_word +
                            (panel.kind == RAP_PANEL_NARROW ? 2 * slot : slot);
        words.middle_words = arrays.middle_words ? arrays.middle_words + first : NULL;
    } else {
        words.high_words = arrays.high_words + first * WORDS;
    }
    return words;
}

RAP_FN rap_value value_in(slot_words words, rap_panel_kind kind, precision how, int slot)
{
    if (!TYPE_HAS_SHORT_WORDS)
        return stored_value(words.high_words, how == ALL_WORDS ? words.low_words : NULL, slot);
    const uint32_t leading = is_packed(kind) ? packed_words(words)[slot] & SHORT_WORD_MASK
                                             : (uint32_t)words.short_words[slot] << SHORT_WORD_BITS;
    return real_value(how == SHORT_WORDS ? leading
                                         : high_word_from(leading, words.middle_words[slot]),
                      how == ALL_WORDS ? words.low_words[slot] : 0);
}

/* Writes the words that the copy has. Returns nonzero if the value has a nonzero low word. */
RAP_FN uint32_t put_value(rap_value value, slot_words words, rap_panel_kind kind, int slot)
{
    if (!TYPE_HAS_SHORT_WORDS)
        return store_value(value, words.high_words, words.low_words, slot);
    const uint32_t halves = halves_of(value);
    words.short_words[is_packed(kind) ? 2 * slot + 1 : slot] =
        (uint16_t)(halves >> SHORT_WORD_BITS);
    if (words.middle_words)
        words.middle_words[slot] = (uint16_t)halves;
    if (words.low_words)
        words.low_words[slot] = low_word_of(real_bits_of(value));
    return low_word_of(real_bits_of(value));
}

/* In units of 16 bits, with any short word that is packed beside it. */
RAP_FN int words_in_stride(rap_panel_kind kind)
{
    return kind == RAP_PANEL_WIDE || TYPE_HAS_SHORT_WORDS ? 2 : 1;
}

/* A panel's diagonals, or its strides from this slot on. */
RAP_FN const uint16_t *columns_at(rap_sell_arrays arrays, rap_panel panel, rap_panel_kind kind,
                                  int slot)
{
    const int words = kind == RAP_PANEL_DIAGONALS ? 0 : words_in_stride(kind);
    return arrays.column_words + panel.first_column_word + words * slot;
}

RAP_FN precision precision_of(rap_panel panel, precision wanted)
{
    return wanted == ALL_WORDS && !panel.has_low_words ? HIGH_WORDS : wanted;
}

/* The stride of a slot, counted from the panel's first. */
RAP_FN int32_t stride_in_panel(const uint16_t *column_words, rap_panel_kind kind, int slot)
{
    if (kind == RAP_PANEL_WIDE)
        return ((const int32_t *)(const void *)column_words)[slot];
    return column_words[words_in_stride(kind) * slot];
}

#endif
