#include "amg/operator/symmetry.h"

#include "krylov/symmetry.h"

/* The root of a mean row's sum of squared differences between entries and their mirror images, as
 * fractions of their l1 diagonals. Upwind convection alone gives about 0.5, so this is a cell
 * Peclet number near 1/2. */
static const double SKEW_FRACTION = 0.12;

/* Rounding the entries to 32 bits changes each by less than 1e-6 of itself. So it cannot cause this
 * much asymmetry. */
static const double BEYOND_ROUNDING = 1e-4;

static rap_symmetry_test test_of(const rap_operator *op, rap_scratch scratch)
{
    return (rap_symmetry_test){.ctx = op->ctx,
                               .a = &op->matrix,
                               .scales = rap_l1_inverse(op),
                               .x = rap_work_vec(op, scratch, 0),
                               .y = rap_work_vec(op, scratch, 1),
                               .image = rap_work_vec(op, scratch, 2)};
}

/* Rounded entries take half the time to read, and hide no asymmetry that CG would notice. But they
 * can magnify a tiny one, and then the exact entries decide. */
bool rap_operator_is_hermitian(const rap_operator *op, rap_scratch scratch)
{
    const rap_symmetry_test exact = test_of(op, scratch);
    if (!op->is_mixed)
        return rap_passes_as_hermitian(&exact);
    rap_symmetry_test rounded = exact;
    rounded.is_rounded = true;
    const double asymmetry = rap_sample_asymmetry(&rounded);
    return asymmetry <= rap_symmetry_tolerance(exact.x.type) ||
           (asymmetry <= BEYOND_ROUNDING && rap_passes_as_hermitian(&exact));
}

bool rap_operator_is_skew(const rap_operator *op)
{
    rap_context *ctx = op->ctx;
    const rap_local_csr mirror = rap_refresh_mirror(ctx, &op->mirror, &op->matrix);
    if (rap_exchange_values(op, op->diagonal.inverse) != RAP_SUCCESS)
        return false;
    const double squares = rap_operator_values(ctx, op->square)
                               ->sum_skew_squares(&ctx->queue, op->square, mirror, op->diagonal);
    return rap_sum_of_ranks(ctx, squares) >
           (double)op->matrix.rows.total * SKEW_FRACTION * SKEW_FRACTION;
}
