/* What the kernels of all coupled methods do with single entries. */
#ifndef RAP_COUPLED_KERNELS_ENTRIES_H
#define RAP_COUPLED_KERNELS_ENTRIES_H

#include "backend/kernel.h"

/* 1 / v, and 0 for 0. */
RAP_FN rap_wide reciprocal(rap_wide v)
{
    const double size = magnitude(v);
    return size > 0 ? inverse_with_phase(v, size) : make_wide(0, 0);
}

RAP_FN rap_wide value_at(const void *values, int64_t i)
{
    return widen(((const rap_value *)values)[i]);
}

RAP_FN void set_value(void *values, int64_t i, rap_wide v)
{
    ((rap_value *)values)[i] = narrow(v);
}

RAP_FN int64_t label_at(const void *labels, int64_t i)
{
    return ((const rap_index *)labels)[i];
}

/* a_ij, with its duplicates added up. */
RAP_FN rap_wide entry_sum(rap_local_csr local, int64_t i, int64_t j)
{
    const csr a = typed(local);
    rap_wide sum = make_wide(0, 0);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        if (a.columns[k] == j)
            sum = sum + widen(a.values[k]);
    return sum;
}

/* For rap_reported_row. */
RAP_FN void report_row(uint64_t *cell, int64_t own_rows, int64_t i)
{
    atomic_raise(cell, (uint64_t)(own_rows - i));
}

#endif
