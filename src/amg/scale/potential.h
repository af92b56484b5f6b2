/* The exact scales of a matrix that is symmetric but for them.
 *
 * If A = D S with a symmetric S, then a_ji / a_ij = d_j / d_i on every link, whatever S's
 * coefficients are. The logarithm of D is so a potential, whose differences are known. A search
 * through the graph adds them up, on the host. The same holds for A = S D. */
#ifndef RAP_AMG_SCALE_POTENTIAL_H
#define RAP_AMG_SCALE_POTENTIAL_H

#include "amg/operator/operator.h"
#include "amg/scale/kernels.h"

/* Collective: writes the scales that make the level's A symmetric, for its rows or for its columns.
 * `sizes` is as in rap_scale_job. A row without two-way links gets a scale that makes it weigh
 * little. *exists is false, and nothing is written, if the differences do not add up around loops.
 */
rap_status rap_symmetrise(rap_arena *scratch, const rap_operator *op, const void *sizes,
                          bool by_rows, rap_vec scales, bool *exists);

static inline const rap_scale_value_kernels *rap_scale_values(const rap_context *ctx,
                                                              rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_scale_value_tables, ctx, a);
}

#endif
