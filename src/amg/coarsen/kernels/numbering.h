#ifndef RAP_AMG_COARSEN_KERNELS_NUMBERING_H
#define RAP_AMG_COARSEN_KERNELS_NUMBERING_H

#include "backend/kernel.h"

/* 1 or 0; see rap_numbering. */
RAP_FN int is_coarse(const void *numbers, int64_t i)
{
    return (int)(((const rap_offset *)numbers)[i + 1] - ((const rap_offset *)numbers)[i]);
}

#endif
