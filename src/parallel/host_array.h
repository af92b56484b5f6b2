/* Index arrays as the host sees them. What ranks send each other is planned on the host: on the CPU
 * back end in place, and on the GPU in a copy. */
#ifndef RAP_PARALLEL_HOST_ARRAY_H
#define RAP_PARALLEL_HOST_ARRAY_H

#include "core/base.h"
#include "core/local_csr.h"

typedef struct rap_host_array {
    void *items; /* NULL if the scratch arena is out of memory */
    int64_t count;
    size_t width;
    void *home; /* the array in the back end's memory */
} rap_host_array;

/* To read the array, and to write all of it; the second is followed by rap_write_back. */
rap_host_array rap_read_on_host(rap_arena *scratch, const void *array, int64_t count, size_t width);
rap_host_array rap_write_on_host(rap_arena *scratch, void *array, int64_t count, size_t width);
void rap_write_back(rap_context *ctx, rap_host_array array);

rap_host_array rap_host_offsets(rap_arena *scratch, rap_local_csr a);
rap_host_array rap_host_columns(rap_arena *scratch, rap_local_csr a);

static inline rap_host_array rap_host_numbers(int64_t *numbers, int64_t count)
{
    return (rap_host_array){.items = numbers, .count = count, .width = sizeof *numbers};
}

static inline int64_t rap_at(rap_host_array array, int64_t i)
{
    return rap_get_integer(array.items, i, array.width);
}

static inline void rap_put(rap_host_array array, int64_t i, int64_t value)
{
    rap_set_integer(array.items, i, array.width, value);
}

#endif
