#include "amg/operator/symmetry.h"

#include "krylov/symmetry.h"

/* The root of a mean row's sum of squared differences between entries and their mirror images, as
 * fractions of their l1 diagonals. Upwind convection alone gives about 0.5, so this is a cell
 * Peclet number near 1/2. */
static const double SKEW_FRACTION = 0.12;

/* Rounding the entries to 32 bits changes each by less than 1e-6 of itself. So it cannot cause this
 * much asymmetry. */
static const double BEYOND_ROUNDING = 1e-4;

/* The diagonal's inverse with zeros in the fixed rows, in the last scratch vector. */
static rap_vec invert_free_rows(const rap_operator *op, rap_scratch scratch)
{
    const rap_vec inverse = rap_work_vec(op, scratch, RAP_SCRATCH_VECTORS - 1);
    rap_operator_values(op->ctx, op->square)
        ->invert_free_rows(&op->ctx->queue, op->square, op->diagonal, inverse.values);
    return inverse;
}

/* Rounded entries take half the time to read, and hide no asymmetry that CG would notice. But they
 * can magnify a tiny one, and then the exact entries decide. Rows whose scale is 0 are left out. */
static bool is_hermitian(const rap_operator *op, const void *scales, rap_scratch scratch)
{
    const rap_symmetry_test exact = {.ctx = op->ctx,
                                     .a = &op->matrix,
                                     .scales = scales,
                                     .x = rap_work_vec(op, scratch, 0),
                                     .y = rap_work_vec(op, scratch, 1),
                                     .image = rap_work_vec(op, scratch, 2)};
    if (!op->is_mixed)
        return rap_passes_as_hermitian(&exact);
    rap_symmetry_test rounded = exact;
    rounded.is_rounded = true;
    const double asymmetry = rap_sample_asymmetry(&rounded);
    return asymmetry <= rap_symmetry_tolerance(exact.x.type) ||
           (asymmetry <= BEYOND_ROUNDING && rap_passes_as_hermitian(&exact));
}

bool rap_operator_is_hermitian(const rap_operator *op, rap_scratch scratch)
{
    return is_hermitian(op, rap_l1_inverse(op), scratch);
}

bool rap_free_rows_are_hermitian(const rap_operator *op, rap_scratch scratch)
{
    return is_hermitian(op, invert_free_rows(op, scratch).values, scratch);
}

bool rap_operator_is_skew(const rap_operator *op, rap_scratch scratch)
{
    rap_context *ctx = op->ctx;
    const rap_local_csr mirror = rap_refresh_mirror(ctx, &op->mirror, &op->matrix);
    const void *weights = rap_fill_ghosts(ctx, &op->matrix.columns, invert_free_rows(op, scratch));
    const rap_row_sample sample = rap_sample_rows(op);
    const double squares = rap_operator_values(ctx, op->square)
                               ->sum_skew_squares(&ctx->queue, op->square, mirror, weights, sample);
    return (double)sample.stride * rap_sum_of_ranks(ctx, squares) >
           (double)op->matrix.rows.total * SKEW_FRACTION * SKEW_FRACTION;
}

void rap_solve_fixed_rows(const rap_operator *op, rap_vec r, rap_vec z)
{
    rap_operator_values(op->ctx, op->square)
        ->solve_fixed_rows(&op->ctx->queue, op->square, op->diagonal, rap_column_count(r), r.values,
                           z.values);
}
