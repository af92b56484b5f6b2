/* What the kernels of the fused SpMV share. */
#ifndef RAP_SELL_KERNELS_SPMV_H
#define RAP_SELL_KERNELS_SPMV_H

#include "sell/kernels/layout.h"
#include "sell/kernels/words.h"

/* All that a row's result needs besides its sum. `rest` is beta * y + gamma * result. */
typedef struct row_operands {
    rap_value b, scale, rest;
} row_operands;

RAP_FN row_operands operands_of(rap_fused_spmv spmv, int64_t i)
{
    row_operands row = {spmv.b ? ((const rap_value *)spmv.b)[i] : from_real(0),
                        spmv.scales ? ((const rap_value *)spmv.scales)[i] : from_real(1),
                        from_real(0)};
    if (spmv.y)
        row.rest = (rap_real)spmv.beta * ((const rap_value *)spmv.y)[i];
    if (spmv.gamma != 0)
        row.rest += (rap_real)spmv.gamma * ((const rap_value *)spmv.result)[i];
    return row;
}

RAP_FN rap_value row_result(rap_fused_spmv spmv, row_operands row, rap_value sum)
{
    return (rap_real)spmv.alpha * (row.scale * (row.b - sum)) + row.rest;
}

/* The term that a copy would give, from the CSR. */
RAP_FN rap_value term_without_copy(csr a, rap_fused_spmv spmv, int64_t k)
{
    return (spmv.is_rounded ? rounded(a.values[k]) : a.values[k]) *
           ((const rap_value *)spmv.x)[a.columns[k]];
}

/* The panel's low words, or NULL where the high words are enough. */
RAP_FN const uint32_t *low_words_for(rap_fused_spmv spmv, rap_sell_arrays arrays, rap_panel panel)
{
    return TYPE_HAS_LOW_WORDS && !spmv.is_rounded && panel.has_low_words
               ? arrays.low_words + panel.first_slot * WORDS
               : NULL;
}

#endif
