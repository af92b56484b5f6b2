/* Both interpolations keep only the largest entries of each row; see kernels/truncation.h. */
#ifndef RAP_AMG_CLASSICAL_TRUNCATION_H
#define RAP_AMG_CLASSICAL_TRUNCATION_H

#include "amg/classical/kernels.h"
#include "amg/coarsen/coarsen.h"
#include "amg/method.h"

/* Allocates P in job->kept, with room for the entries that it keeps of `full`. */
rap_status rap_shape_truncated(const rap_coarsening *job, rap_local_csr full,
                               rap_numbering numbering, rap_local_csr *p);

static inline const rap_classical_value_kernels *rap_classical_values(const rap_context *ctx,
                                                                      rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_classical_value_tables, ctx, a);
}

#endif
