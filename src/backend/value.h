/* The value type of a kernel file. rap_value takes + - * and division by a real; rap_wide is
 * the same in double precision, for sums whose range or accuracy matters. */
#ifndef RAP_BACKEND_VALUE_H
#define RAP_BACKEND_VALUE_H

#include "backend/backend.h"

#ifdef __cplusplus
#include "backend/gpu/loops.hip"
#else
#include "backend/cpu/loops.h"
#endif

#include <float.h>
#include <math.h>

#if RAP_REAL_BITS == 32
typedef float rap_real;
#define RAP_EPSILON ((double)FLT_EPSILON)
#define RAP_REAL_MAX ((double)FLT_MAX)
#else
typedef double rap_real;
#define RAP_EPSILON DBL_EPSILON
#define RAP_REAL_MAX DBL_MAX
#endif

#if !RAP_COMPLEX
typedef rap_real rap_value;
typedef double rap_wide;
#elif defined(__cplusplus)
#include "backend/gpu/complex.hip"
typedef complex<rap_real> rap_value;
typedef complex<double> rap_wide;
#elif RAP_REAL_BITS == 32
typedef float _Complex rap_value;
typedef double _Complex rap_wide;
#else
typedef double _Complex rap_value;
typedef double _Complex rap_wide;
#endif

/* In a table, for a kernel that is compiled for real values alone. */
#if RAP_COMPLEX
#define RAP_REAL_ONLY(kernel) NULL
#else
#define RAP_REAL_ONLY(kernel) kernel
#endif

/* C and C++ agree on the layout of a complex number, but not on how to reach its parts. */
typedef union wide_parts {
    rap_wide whole;
    double part[2];
} wide_parts;

RAP_HOST_FN rap_wide make_wide(double re, double im)
{
    wide_parts parts;
    parts.part[0] = re;
    parts.part[1] = im;
    return parts.whole;
}

RAP_HOST_FN double part_of(rap_wide v, int part)
{
    wide_parts parts;
    parts.whole = v;
    return parts.part[part];
}

RAP_HOST_FN double real_part(rap_wide v)
{
    return part_of(v, 0);
}

RAP_HOST_FN double imaginary_part(rap_wide v)
{
    return RAP_COMPLEX ? part_of(v, 1) : 0;
}

RAP_FN rap_wide widen(rap_value v)
{
    return (rap_wide)v;
}

RAP_FN rap_value narrow(rap_wide v)
{
    return (rap_value)v;
}

RAP_FN rap_value from_real(double re)
{
    return narrow(make_wide(re, 0));
}

RAP_FN double real_of(rap_value v)
{
    return real_part(widen(v));
}

RAP_FN rap_value conjugate(rap_value v)
{
    return narrow(make_wide(real_part(widen(v)), -imaginary_part(widen(v))));
}

RAP_FN double magnitude(rap_wide v)
{
    return RAP_COMPLEX ? hypot(real_part(v), imaginary_part(v)) : fabs(real_part(v));
}

RAP_FN double squared_magnitude(rap_wide v)
{
    const double re = real_part(v);
    return RAP_COMPLEX ? re * re + imaginary_part(v) * imaginary_part(v) : re * re;
}

/* The reciprocal of `size`, turned against the phase of `diagonal`. */
RAP_FN rap_wide inverse_with_phase(rap_wide diagonal, double size)
{
    if (!RAP_COMPLEX)
        return make_wide((real_part(diagonal) < 0 ? -1 : 1) / size, 0);
    return make_wide(real_part(diagonal), -imaginary_part(diagonal)) / magnitude(diagonal) / size;
}

RAP_FN bool is_zero(rap_value v)
{
    return real_part(widen(v)) == 0 && imaginary_part(widen(v)) == 0;
}

RAP_FN double row_weight(rap_row_weights weights, int64_t i)
{
    const double scale = real_of(((const rap_value *)weights.scales)[i]);
    return scale > weights.least ? scale : weights.least;
}

RAP_FN rap_wide weighted(rap_row_weights weights, rap_wide v, int64_t i)
{
    return weights.scales ? row_weight(weights, i) * v : v;
}

RAP_FN rap_value load_scalar(rap_scalar scalar)
{
    return scalar.on_device ? *(const rap_value *)scalar.on_device
                            : narrow(make_wide(scalar.re, scalar.im));
}

#endif
