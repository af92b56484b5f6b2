/* What the CPU's kernels for a SELL copy share. */
#ifndef RAP_SELL_KERNELS_CPU_QUADS_H
#define RAP_SELL_KERNELS_CPU_QUADS_H

#include "sell/kernels/slots.h"

static int threads_for_entries(const rap_queue *queue, rap_local_csr a)
{
    return threads_for(queue, unskipped_entries(a) / 8);
}

static span panels_of_this_thread(rap_local_csr a)
{
    const span rows = rows_of_this_thread(a);
    return (span){panel_count(rows.begin), panel_count(rows.end)};
}

/* Real doubles go four at a time, in vectors that GCC does not find by itself. The plain code for
 * other types does the same operations in the same order. */
#define HAS_QUADS (RAP_REAL_BITS == 64 && !RAP_COMPLEX)

#if HAS_QUADS
enum { QUAD = 4, QUADS_IN_SLICE = STRIDED_LANES / QUAD };

typedef double quad __attribute__((vector_size(QUAD * sizeof(double))));
typedef uint64_t quad_bits __attribute__((vector_size(sizeof(quad))));
typedef int64_t quad_counts __attribute__((vector_size(sizeof(quad))));
typedef uint32_t quad_words
    __attribute__((vector_size(QUAD * sizeof(uint32_t)), aligned(4), may_alias));
typedef uint16_t quad_halves
    __attribute__((vector_size(QUAD * sizeof(uint16_t)), aligned(2), may_alias));
#endif

#endif
