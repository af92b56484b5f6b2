/* Host arrays of a value type that is known only at run time. */
#ifndef RAP_TOOLS_VALUES_H
#define RAP_TOOLS_VALUES_H

#include "settings.h"

static inline bool is_single(rap_value_type type)
{
    return type == RAP_VALUE_FLOAT || type == RAP_VALUE_COMPLEX_FLOAT;
}

/* Part 0 is the real one. Part 1 exists only in a complex type. */
static inline void set_part(void *values, rap_value_type type, int64_t i, int part, double value)
{
    char *start = (char *)values + (size_t)i * rap_value_size(type);
    if (is_single(type))
        ((float *)start)[part] = (float)value;
    else
        ((double *)start)[part] = value;
}

#endif
