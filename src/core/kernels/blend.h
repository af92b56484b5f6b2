/* What SpMV and SpMM do to an operand and to a result. */
#ifndef RAP_CORE_KERNELS_BLEND_H
#define RAP_CORE_KERNELS_BLEND_H

#include "backend/kernel.h"

RAP_FN rap_value conjugate_if(bool wanted, rap_value v)
{
    return RAP_COMPLEX && wanted ? conjugate(v) : v;
}

/* alpha * product + beta * y[i], without reading y where beta is 0. */
RAP_FN rap_value blend(rap_value alpha, rap_value product, rap_value beta, const rap_value *y,
                       int64_t i)
{
    return is_zero(beta) ? alpha * product : alpha * product + beta * y[i];
}

#endif
