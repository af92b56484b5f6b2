/* An array's hash is the sum of those of its values, so its parts can be hashed in any order. */
#ifndef RAP_BACKEND_VALUE_HASH_H
#define RAP_BACKEND_VALUE_HASH_H

#include "backend/kernel.h"

/* One multiplication keeps up with memory. Folding the halves lets signs and exponents reach the
 * low bits, which an odd factor cannot lose. */
RAP_FN uint64_t hash_part(double part, int64_t place)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &part, sizeof bits);
    const uint64_t mixed = (bits ^ bits >> 32) * (2 * (uint64_t)place * 0x9e3779b97f4a7c15U + 1);
    return mixed ^ mixed >> 29;
}

RAP_FN uint64_t hash_at(const rap_value *values, int64_t k)
{
    return hash_part(real_of(values[k]), 2 * k) +
           hash_part(imaginary_part(widen(values[k])), 2 * k + 1);
}

/* Of a value between rows `low` and `high`. Zeros of either sign give 0, as a missing entry does.
 */
RAP_FN uint64_t hash_between(rap_value value, int64_t low, int64_t high)
{
    const int64_t place = low << 31 | high;
    return hash_part(real_of(value) + 0.0, 2 * place) +
           (RAP_COMPLEX ? hash_part(imaginary_part(widen(value)) + 0.0, 2 * place + 1) : 0);
}

/* Cancels against the mirror image's, if that has the conjugate value to the last bit. The row and
 * the column are below 2^31. */
RAP_FN uint64_t skew_hash(rap_value value, int64_t i, int64_t j)
{
    const int64_t low = min64(i, j);
    const int64_t high = max64(i, j);
    return (i == low ? hash_between(value, low, high) : 0) -
           (i == high ? hash_between(conjugate(value), low, high) : 0);
}

#endif
