/* Device memory for the peers, from the device's default pool and in the order of the null stream.
 * The pool keeps what is released until it is trimmed, as rapamg's own does. */
#ifndef BENCH_CUDA_POOL_H
#define BENCH_CUDA_POOL_H

#include <stddef.h>
#include <stdint.h>

/* Starts a measurement: the peak is counted from here. */
void pool_begin(void);

/* Returns the peak bytes, and gives the unused memory back to the device. */
int64_t pool_end(void);

/* *buffer is NULL only after a failure, never for 0 bytes. */
void pool_allocate(void **buffer, size_t bytes);
void pool_release(void *buffer);

#endif
