/* A thread's scratch in the numeric stage. */
#ifndef RAP_SPGEMM_KERNELS_CPU_NUMERIC_SCRATCH_H
#define RAP_SPGEMM_KERNELS_CPU_NUMERIC_SCRATCH_H

#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/operands.h"

/* The two share their memory, as no tile needs both. */
typedef struct numeric_scratch {
    rap_value *sums;    /* of a tile that is too large for the stack */
    rap_offset *lookup; /* for rows without a schedule; may be NULL */
} numeric_scratch;

static size_t numeric_scratch_bytes(const rap_operands *in, const rap_spgemm_layout *layout,
                                    rap_local_csr c, bool scheduled)
{
    const bool looks_up = is_direct(in, c.cols) && (!scheduled || layout->has_long_rows);
    const bool has_large_tile = scheduled && layout->largest_tile > TILE_ENTRIES;
    const size_t lookup = looks_up ? column_array_bytes(c.cols) : 0;
    const size_t sums = has_large_tile ? rap_padded((size_t)(SPARE_SLOTS + layout->largest_tile) *
                                                    rap_value_size(c.value_type))
                                       : 0;
    return lookup > sums ? lookup : sums;
}

#endif
