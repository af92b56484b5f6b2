/* What the kernels of a pass share. */
#ifndef RAP_COMPACT_KERNELS_PASS_H
#define RAP_COMPACT_KERNELS_PASS_H

#include "compact/kernels/layout.h"
#include "compact/kernels/words.h"

/* All of a row's result but its sum. */
typedef struct row_operands {
    rap_value b, scale, rest;
} row_operands;

RAP_FN row_operands operands_of(rap_pass pass, int64_t i)
{
    row_operands row = {pass.b ? ((const rap_value *)pass.b)[i] : from_real(0),
                        pass.scales ? ((const rap_value *)pass.scales)[i] : from_real(1),
                        from_real(0)};
    if (pass.y)
        row.rest = (rap_real)pass.keep * ((const rap_value *)pass.y)[i];
    if (pass.recall != 0)
        row.rest += (rap_real)pass.recall * ((const rap_value *)pass.result)[i];
    return row;
}

RAP_FN rap_value row_result(rap_pass pass, row_operands row, rap_value sum)
{
    return (rap_real)pass.step * (row.scale * (row.b - sum)) + row.rest;
}

/* The term that a copy would give, from the CSR. */
RAP_FN rap_value term_without_copy(csr a, rap_pass pass, int64_t k)
{
    return (pass.is_rounded ? rounded(a.values[k]) : a.values[k]) *
           ((const rap_value *)pass.x)[a.columns[k]];
}

/* NULL where the heads are enough. */
RAP_FN const uint32_t *tails_for(rap_pass pass, rap_slices slices, rap_block block)
{
    return CAN_HAVE_TAILS && !pass.is_rounded && block.has_tails
               ? slices.tails + block.first_slot * WORDS
               : NULL;
}

#endif
