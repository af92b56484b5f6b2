/* Small facts about the public enums. Their values are valid here. */
#ifndef RAP_CORE_BASE_H
#define RAP_CORE_BASE_H

#include <rapamg/base.h>

#include <stdbool.h>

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

#endif
