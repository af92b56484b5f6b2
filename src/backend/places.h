/* Loops over a multivector that is taken as one array; see rap_by_place.
 *
 *   RAP_FOR_EACH_PLACED(queue, k, place, n, call)
 *       `call` for each k in [0, n), with its place
 *   RAP_SUM_BY_PLACE(queue, totals, k, place, n, term)
 *       totals = for each place, the sum of its terms, in an order that depends on n alone */
#ifndef RAP_BACKEND_PLACES_H
#define RAP_BACKEND_PLACES_H

#include "backend/kernel.h"

typedef struct placed_values {
    rap_value at[RAP_WIDE_MULTIVECTOR];
} placed_values;

RAP_HOST_FN placed_values values_by_place(rap_by_place numbers)
{
    placed_values values;
    for (int place = 0; place < RAP_WIDE_MULTIVECTOR; place++)
        values.at[place] = (rap_value)make_wide(numbers.re[place], numbers.im[place]);
    return values;
}

/* A GPU would copy the array to slow memory if the place chose an address in it. */
RAP_FN rap_value value_at(const placed_values *values, int place)
{
    if (RAP_ROW_LANES == 1)
        return values->at[place];
    rap_value value = values->at[0];
    for (int other = 1; other < RAP_WIDE_MULTIVECTOR; other++) {
        const rap_value candidate = values->at[other];
        if (other == place)
            value = candidate;
    }
    return value;
}

/* `partials` has a sum for each place, for each of the parts. */
static inline rap_by_place add_partials(const rap_wide *partials, int64_t parts)
{
    rap_by_place totals = {{0}, {0}};
    for (int64_t k = 0; k < parts * RAP_WIDE_MULTIVECTOR; k++) {
        totals.re[k % RAP_WIDE_MULTIVECTOR] += real_part(partials[k]);
        totals.im[k % RAP_WIDE_MULTIVECTOR] += imaginary_part(partials[k]);
    }
    return totals;
}

#ifdef __cplusplus
#include "backend/gpu/places.hip"
#else
#include "backend/cpu/places.h"
#endif

#endif
