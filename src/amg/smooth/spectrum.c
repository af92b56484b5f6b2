/* The Chebyshev polynomial of [0, bound] is at most 1 there and grows fast beyond. So noise keeps
 * its size under it, unless an eigenvalue lies outside. The largest entry shows even a mode of a
 * few rows, which a norm or a few Lanczos iterations would miss, and it does not depend on the
 * order of a sum. */
#include "amg/smooth/spectrum.h"

#include "amg/smooth/smoother.h"

/* At this degree, an eigenvalue 5% above the bound grows 7 times. */
enum { DEGREE = 6 };

/* Noise within 1 ends with a deviation near 0.4, so no entry gets this far by chance. */
static const double MOST_GROWTH = 4;

bool rap_spectrum_is_within(const rap_operator *op, double bound, rap_scratch scratch)
{
    rap_context *ctx = op->ctx;
    const rap_vec iterates[] = {rap_work_vec(op, scratch, 0), rap_work_vec(op, scratch, 1)};
    rap_fill_noise(ctx, 0, iterates[0]);
    for (int k = 0; k < DEGREE; k++) {
        const double factor = k == 0 ? 1 : 2;
        const rap_fused_spmv spmv = {.scales = rap_l1_inverse(op),
                                     .y = iterates[k % 2].values,
                                     .result = iterates[(k + 1) % 2].values,
                                     .alpha = factor * 2 / bound,
                                     .beta = factor,
                                     .gamma = k == 0 ? 0 : -1,
                                     .is_rounded = true,
                                     .lumps = op->lumps};
        rap_run_spmv(ctx, &op->matrix, iterates[k % 2], spmv);
    }
    const rap_vec last = iterates[DEGREE % 2];
    const int64_t grown = rap_smooth_values(ctx, op->square)
                              ->count_larger(&ctx->queue, last.length, last.values, MOST_GROWTH);
    return !rap_on_any_rank(ctx, grown > 0);
}
