/* The product of two dense matrices, at the entries of a sparse one. */
#ifndef RAP_CORE_KERNELS_SDDMM_H
#define RAP_CORE_KERNELS_SDDMM_H

#include "backend/kernel.h"
#include "core/kernels.h"

RAP_FN void sample_row(csr c, int64_t i, subgroup sg, rap_strided u, rap_strided v, int64_t width)
{
    const rap_value *left = (const rap_value *)u.values;
    const rap_value *right = (const rap_value *)v.values;
    const int64_t end = c.offsets[i + 1];
    for (int64_t k = c.offsets[i] + sg.lane; k < end; k += sg.size) {
        rap_value sum = from_real(0);
        for (int64_t l = 0; l < width; l++)
            sum = sum + left[i * u.row_stride + l * u.col_stride] *
                            conjugate(right[c.columns[k] * v.row_stride + l * v.col_stride]);
        c.values[k] = sum;
    }
}

/* With the constant width, the usual case has no inner loop. */
static void sddmm(rap_queue *queue, rap_strided u, rap_strided v, rap_local_csr c)
{
    if (u.cols == 1)
        RAP_FOR_EACH_ROW(queue, c, i, sg, sample_row(typed(c), i, sg, u, v, 1));
    else
        RAP_FOR_EACH_ROW(queue, c, i, sg, sample_row(typed(c), i, sg, u, v, u.cols));
}

#endif
