#ifndef RAP_AMG_OPERATOR_KERNELS_ROW_SUM_FRACTION_H
#define RAP_AMG_OPERATOR_KERNELS_ROW_SUM_FRACTION_H

#include "backend/kernel.h"

/* A row's sum over its diagonal. */
RAP_FN rap_wide fraction_of_sum(csr a, const rap_offset *positions, const rap_value *sums,
                                int64_t i)
{
    const rap_wide diagonal = diagonal_of(a, positions, i);
    const double size = magnitude(diagonal);
    return size > 0 ? widen(sums[i]) * inverse_with_phase(diagonal, size) : make_wide(0, 0);
}

#endif
