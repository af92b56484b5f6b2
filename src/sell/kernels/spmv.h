/* What the kernels of the fused SpMV share. */
#ifndef RAP_SELL_KERNELS_SPMV_H
#define RAP_SELL_KERNELS_SPMV_H

#include "sell/kernels/slots.h"

/* All that a row's result needs besides its sum. `rest` is beta * y + gamma * result. */
typedef struct row_operands {
    rap_value b, scale, rest;
} row_operands;

RAP_FN bool takes_short_words(rap_fused_spmv spmv)
{
    return TYPE_HAS_SHORT_WORDS && spmv.lumps;
}

RAP_FN rap_value lump_at(rap_fused_spmv spmv, int64_t i)
{
    return real_value(spmv.lumps[i], 0);
}

RAP_FN rap_value item_or(const void *vector, int64_t i, double absent)
{
    return vector ? ((const rap_value *)vector)[i] : from_real(absent);
}

RAP_FN row_operands operands_of(rap_fused_spmv spmv, int64_t i)
{
    const rap_value y = item_or(spmv.y, i, 0);
    const rap_value old = item_or(spmv.gamma != 0 ? spmv.result : NULL, i, 0);
    const row_operands row = {item_or(spmv.b, i, 0), item_or(spmv.scales, i, 1),
                              (rap_real)spmv.beta * y + (rap_real)spmv.gamma * old};
    return row;
}

RAP_FN rap_value row_result(rap_fused_spmv spmv, row_operands row, rap_value sum)
{
    return (rap_real)spmv.alpha * (row.scale * (row.b - sum)) + row.rest;
}

/* Turns a number of the CSR into what a copy would give, without a branch. */
typedef struct rounding {
    real_bits added, kept;
} rounding;

RAP_FN rounding rounding_of(rap_fused_spmv spmv)
{
    const bool is_short = takes_short_words(spmv);
    const real_bits half = ((real_bits)1 << LOW_WORD_BITS) / 2;
    const rounding exact = {0, ~(real_bits)0};
    const rounding inexact = {half + joined(is_short ? SHORT_ROUNDING : 0, 0),
                              joined(is_short ? SHORT_WORD_MASK : UINT32_MAX, 0)};
    return spmv.is_rounded ? inexact : exact;
}

RAP_FN rap_value as_in_copy(rounding how, rap_value entry)
{
    value_bits bits;
    bits.value = entry;
    for (int word = 0; TYPE_HAS_LOW_WORDS && word < WORDS; word++)
        bits.parts[word] = (bits.parts[word] + how.added) & how.kept;
    return bits.value;
}

RAP_FN precision precision_for(rap_fused_spmv spmv, rap_panel panel)
{
    if (takes_short_words(spmv))
        return SHORT_WORDS;
    return precision_of(panel, TYPE_HAS_LOW_WORDS && !spmv.is_rounded ? ALL_WORDS : HIGH_WORDS);
}

#endif
