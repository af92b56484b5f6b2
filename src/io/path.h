/* What a file's name says. */
#ifndef RAP_IO_PATH_H
#define RAP_IO_PATH_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline bool rap_has_suffix(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

#endif
