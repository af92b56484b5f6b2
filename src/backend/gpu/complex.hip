/* Complex arithmetic for device code, with the layout and the formulas of C's _Complex. It is no
 * more strictly aligned than its parts, because callers' arrays need not be. */
#ifndef RAP_BACKEND_GPU_COMPLEX_HIP
#define RAP_BACKEND_GPU_COMPLEX_HIP

#include "backend/gpu/lanes.hip"

template <typename Real> struct complex {
    Real re, im;

    template <typename Other> explicit __host__ __device__ operator complex<Other>() const
    {
        return {Other(re), Other(im)};
    }
};

template <typename Real> RAP_HOST_FN complex<Real> operator+(complex<Real> a, complex<Real> b)
{
    return {a.re + b.re, a.im + b.im};
}

template <typename Real> RAP_FN complex<Real> operator-(complex<Real> a, complex<Real> b)
{
    return {a.re - b.re, a.im - b.im};
}

template <typename Real> RAP_FN complex<Real> operator*(complex<Real> a, complex<Real> b)
{
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename Real> RAP_FN complex<Real> operator*(Real a, complex<Real> b)
{
    return {a * b.re, a * b.im};
}

template <typename Real> RAP_FN complex<Real> operator/(complex<Real> a, Real b)
{
    return {a.re / b, a.im / b};
}

template <typename Real> RAP_FN void operator+=(complex<Real> &a, complex<Real> b)
{
    a = a + b;
}

#endif
