#ifndef RAP_BACKEND_HOST_INTEGERS_H
#define RAP_BACKEND_HOST_INTEGERS_H

#include <stddef.h>
#include <stdint.h>

/* Element i of a host array of 4- or 8-byte integers. */
static inline int64_t rap_get_integer(const void *array, int64_t i, size_t width)
{
    return width == sizeof(int32_t) ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
}

static inline void rap_set_integer(void *array, int64_t i, size_t width, int64_t value)
{
    if (width == sizeof(int32_t))
        ((int32_t *)array)[i] = (int32_t)value;
    else
        ((int64_t *)array)[i] = value;
}

#endif
