/* The rounding error of a residual, and a residual that has next to none. */
#ifndef RAP_KRYLOV_KERNELS_RESIDUAL_H
#define RAP_KRYLOV_KERNELS_RESIDUAL_H

#include "backend/kernel.h"

/* The errors of a row's terms have random signs, and so add up as the root of their number. */
RAP_FN rap_value rounding_of_row(csr a, double sum, rap_value b, int64_t i)
{
    return from_real(RAP_EPSILON * sqrt((double)row_length(a, i)) * (sum + magnitude(widen(b))));
}

static void bound_rounding(rap_queue *queue, rap_local_csr a, const void *x, const void *b,
                           void *bounds)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_PRODUCT_SIZE, a, (const rap_value *)x, i, sum,
                         ((rap_value *)bounds)[i] =
                             rounding_of_row(typed(a), real_of(sum), ((const rap_value *)b)[i], i));
}

/* A sum, and what rounding has taken from it (Ogita, Rump and Oishi, 2005). */
typedef struct compensated {
    double sum, error;
} compensated;

RAP_FN compensated add_product(compensated total, double left, double right)
{
    const double product = left * right;
    const double sum = total.sum + product;
    const double added = sum - total.sum;
    const double sum_error = (total.sum - (sum - added)) + (product - added);
    const compensated next = {sum, total.error + (sum_error + fma(left, right, -product))};
    return next;
}

RAP_FN rap_value precise_row(csr a, const rap_value *x, rap_wide b, int64_t i)
{
    compensated re = {real_part(b), 0};
    compensated im = {imaginary_part(b), 0};
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_wide entry = widen(a.values[k]);
        const rap_wide value = widen(x[a.columns[k]]);
        re = add_product(re, -real_part(entry), real_part(value));
        if (RAP_COMPLEX) {
            re = add_product(re, imaginary_part(entry), imaginary_part(value));
            im = add_product(im, -real_part(entry), imaginary_part(value));
            im = add_product(im, -imaginary_part(entry), real_part(value));
        }
    }
    return narrow(make_wide(re.sum + re.error, im.sum + im.error));
}

static void precise_residual(rap_queue *queue, rap_local_csr a, const void *x, const void *b,
                             void *r)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_value *)r)[i] = precise_row(typed(a), (const rap_value *)x,
                                                   widen(((const rap_value *)b)[i]), i));
}

#endif
