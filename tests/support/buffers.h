/* Raw memory on the host or the device. The vectors of one plain context stand in for a GPU
 * runtime, so the tests need no GPU header. Device buffers are for one thread at a time. */
#ifndef RAP_TEST_BUFFERS_H
#define RAP_TEST_BUFFERS_H

#include "support/harness.h"

rap_status open_buffers(void);
void close_buffers(void);

/* A zeroed buffer in the back end's memory that is not kept: it lives as long as *owner. */
void *allocate_owned(size_t bytes, rap_vector **owner);

/* A buffer between guard bytes, which are checked on release. It starts as a copy of the host array
 * `contents`, or as garbage if that is NULL. */
void *new_buffer(const void *contents, size_t bytes, rap_memory memory);

/* Sizes are multiples of 4. */
void write_buffer(void *buffer, const void *contents, size_t bytes, rap_memory memory);
void *read_buffer(const void *buffer, size_t bytes, rap_memory memory);
void scramble_buffer(void *buffer, size_t bytes, rap_memory memory);

#endif
