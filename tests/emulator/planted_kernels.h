/* Small kernels, each with a fault that can be switched on. They run on `blocks` blocks of
 * PLANTED_THREADS, and each thread writes one element of the device array `out`. */
#ifndef RAP_EMULATOR_PLANTED_KERNELS_H
#define RAP_EMULATOR_PLANTED_KERNELS_H

#include "emulator/emulated_runtime.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PLANTED_THREADS = 128 };

typedef enum planted_kernel {
    MISSING_GROUP_BARRIER,
    MISSING_BLOCK_BARRIER,
    SHUFFLE_AS_IF_32_LANES,
    BALLOT_AS_IF_32_LANES,
    SHUFFLE_IN_PART_OF_GROUP,
    GROUPS_AT_DIFFERENT_BARRIERS,
    SHARED_MEMORY_NOT_CLEARED,
    PLANTED_KERNELS
} planted_kernel;

/* Without its fault, every kernel writes each thread's own number in the grid. */
hipError_t run_planted(planted_kernel kernel, bool faulty, unsigned blocks, uint32_t *out);

/* Thread i adds 1 to out[i + shift]. */
hipError_t run_increment(unsigned blocks, unsigned threads, size_t shared_bytes, int shift,
                         uint32_t *out);

/* Scans n elements in place, with `shortfall` bytes less scratch than was asked for. */
hipError_t run_scan(uint32_t *data, size_t n, size_t shortfall);

#ifdef __cplusplus
}
#endif
#endif
