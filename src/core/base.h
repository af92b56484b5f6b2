/* Small facts about the public enums. Their values are valid here. */
#ifndef RAP_CORE_BASE_H
#define RAP_CORE_BASE_H

#include "backend/host_integers.h"

#include <rapamg/base.h>

#include <float.h>
#include <stdbool.h>

// NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers
#define RAP_COUNT(array) (sizeof(array) / sizeof *(array))

const char *rap_value_name(rap_value_type type);
const char *rap_index_name(rap_index_type type);
const char *rap_op_name(rap_op op);

static inline bool rap_is_complex(rap_value_type type)
{
    return type == RAP_VALUE_COMPLEX_DOUBLE || type == RAP_VALUE_COMPLEX_FLOAT;
}

static inline bool rap_is_single(rap_value_type type)
{
    return type == RAP_VALUE_FLOAT || type == RAP_VALUE_COMPLEX_FLOAT;
}

static inline double rap_epsilon(rap_value_type type)
{
    return rap_is_single(type) ? (double)FLT_EPSILON : DBL_EPSILON;
}

/* The relative amount by which a Hermitian matrix's a_ij may differ from conj(a_ji), on the
 * whole. */
static inline double rap_symmetry_tolerance(rap_value_type type)
{
    return rap_is_single(type) ? 1e-6 : 1e-10;
}

/* Real number i of a host array of values; a complex value counts as two. */
static inline double rap_get_real(const void *array, int64_t i, rap_value_type type)
{
    return rap_is_single(type) ? (double)((const float *)array)[i] : ((const double *)array)[i];
}

static inline void rap_set_real(void *array, int64_t i, rap_value_type type, double value)
{
    if (rap_is_single(type))
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

#endif
