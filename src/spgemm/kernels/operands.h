/* rap_operands with their types. */
#ifndef RAP_SPGEMM_KERNELS_OPERANDS_H
#define RAP_SPGEMM_KERNELS_OPERANDS_H

#include "backend/kernel.h"
#include "spgemm/kernels.h"

/* In a table, for a kernel that one back end has. */
#ifdef __cplusplus
#define CPU_ONLY(kernel) NULL
#define GPU_ONLY(kernel) kernel
#else
#define CPU_ONLY(kernel) kernel
#define GPU_ONLY(kernel) NULL
#endif

typedef struct operands {
    csr a, b, d;
    bool b_sorted;
} operands;

static inline operands typed_operands(const rap_operands *in)
{
    const operands result = {typed(in->a), typed(in->b), typed(in->d), in->b.sorted};
    return result;
}

/* Where a row starts, in a matrix that may be absent. */
RAP_FN rap_offset start_of(csr a, int64_t i)
{
    return a.offsets ? a.offsets[i] : 0;
}

#endif
