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

/* Of the value at position k of its array. */
RAP_FN uint64_t hash_of(rap_value value, int64_t k)
{
    return hash_part(real_of(value), 2 * k) + hash_part(imaginary_part(widen(value)), 2 * k + 1);
}

#endif
