/* How the examples deal with failure: they say why, and exit. */
#ifndef RAP_EXAMPLES_EXAMPLE_H
#define RAP_EXAMPLES_EXAMPLE_H

#include <rapamg/rapamg.h>

#include <stdio.h>
#include <stdlib.h>

static inline void require(int condition, const char *complaint)
{
    if (!condition) {
        (void)fprintf(stderr, "error: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

/* `ctx` is NULL while there is no context to hold a message. */
static inline void check(const rap_context *ctx, rap_status status)
{
    require(status == RAP_SUCCESS, ctx ? rap_context_message(ctx) : rap_status_string(status));
}

static inline void *allocate(int64_t count, size_t size)
{
    void *zeros = calloc((size_t)count + 1, size);
    require(zeros != NULL, "out of memory");
    return zeros;
}

/* A command-line argument, from 2 to `most`. */
static inline int32_t count_from(const char *text, long most, const char *usage)
{
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    require(!*end && count >= 2 && count <= most, usage);
    return (int32_t)count;
}

#endif
