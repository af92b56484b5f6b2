#include "krylov/null_space.h"

#include "core/dense.h"

#include <math.h>

/* How far from zero a row of A v may be, beside its diagonal times v. It lets vectors and matrices
 * through that were saved with six digits. */
static const double NULL_TOLERANCE = 1e-4;

/* Rounding to those digits leaves errors of both signs. A mass term or a leak, however small,
 * leaves them all of one sign, and then decides x. The sum of the errors may be this fraction of
 * the sum of their sizes, and this many times the root of the sum of their squares. */
static const double ONE_SIGNED_FRACTION = 0.5;
static const double RANDOM_SUM_MARGIN = 6;

/* Errors below this many eps do not count. Nor do a few that are just above it. */
static const double DOUBLE_ROUNDING = 256;
static const double SINGLE_ROUNDING = 8;
static const double FEW_ROWS = 16;

static rap_vec basis_vector(const rap_solver *solver, int64_t k)
{
    return solver->workspace.null_space.items[k];
}

double rap_project_out(const rap_solver *solver, rap_basis basis, rap_vec x)
{
    double removed = 0;
    for (int64_t k = 0; k < basis.count; k++) {
        const rap_scalars overlap = rap_dot_each(solver->ctx, basis_vector(solver, k), x);
        rap_add_each(solver->ctx, rap_all_columns(x), x, rap_negated(overlap),
                     basis_vector(solver, k), x);
        removed = hypot(removed, cabs(overlap.of[0]));
    }
    return removed;
}

rap_status rap_reserve_candidate(rap_solver *solver, rap_basis basis, rap_vec *candidate)
{
    RAP_TRY(rap_reserve(solver, basis.count + 1, &solver->workspace.null_space));
    *candidate = basis_vector(solver, basis.count);
    return RAP_SUCCESS;
}

/* Projecting twice gives orthogonality to rounding. */
void rap_add_candidate(const rap_solver *solver, rap_basis *basis)
{
    rap_context *ctx = solver->ctx;
    const rap_vec v = basis_vector(solver, basis->count);
    const double before = rap_norm(ctx, v);
    (void)rap_project_out(solver, *basis, v);
    (void)rap_project_out(solver, *basis, v);
    const double after = rap_norm(ctx, v);
    if (!(after > sqrt(rap_epsilon(v.type)) * before))
        return;
    rap_scale(ctx, 1 / after, v, v);
    basis->count++;
}

static bool leaks(const rap_solver *solver, rap_vec v, rap_vec image, double typical)
{
    rap_context *ctx = solver->ctx;
    const double rounding =
        (rap_is_single(v.type) ? SINGLE_ROUNDING : DOUBLE_ROUNDING) * rap_epsilon(v.type);
    const rap_krylov_value_kernels *kernels = rap_krylov_kernels(solver);
    kernels->find_leaks(&ctx->queue, v.length, solver->scales.values, v.values, typical, rounding,
                        image.values);
    const rap_scalar errors = kernels->add_up(&ctx->queue, v.length, image.values, false);
    const rap_scalar sizes = kernels->add_up(&ctx->queue, v.length, image.values, true);
    double sums[] = {errors.re, errors.im, sizes.re};
    rap_sums_of_ranks(ctx, sums, RAP_COUNT(sums));
    const double by_chance =
        fmin(ONE_SIGNED_FRACTION * sums[2], RANDOM_SUM_MARGIN * rap_norm(ctx, image));
    return hypot(sums[0], sums[1]) > by_chance + FEW_ROWS * rounding;
}

static rap_status refuse_leak(rap_context *ctx, int64_t column)
{
    const char *cause = "the matrix times it is small, but of one sign, as with a mass term or a "
                        "leak. Solve without it, or give a singular matrix with all its digits";
    if (column < 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "the constant is not in the matrix's null space: %s", cause);
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "vector %" PRId64
                    " (counting from 0) of the null space is not a null vector: %s",
                    column, cause);
}

/* Row by row, since a norm would miss one fixed row among millions. `column` is -1 for the
 * constant. */
static rap_status check_is_null(rap_solver *solver, rap_vec v, int64_t column)
{
    rap_context *ctx = solver->ctx;
    const double typical = rap_norm(ctx, v) / sqrt(fmax(1, (double)solver->a->rows.total));
    if (!isfinite(typical))
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE, "the null space holds NaN or infinity");
    rap_vec image;
    RAP_TRY(rap_solver_scratch(solver, &image));
    rap_solver_multiply(solver, v, image);
    rap_krylov_kernels(solver)->find_large_row(&ctx->queue, v.length, solver->scales.values,
                                               image.values, v.values, typical, NULL_TOLERANCE,
                                               rap_clear_cells(ctx));
    const int64_t row = rap_reported_row(solver->ctx, solver->a->rows);
    if (row < 0)
        return typical > 0 && leaks(solver, v, image, typical) ? refuse_leak(ctx, column)
                                                               : RAP_SUCCESS;
    if (column < 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "the constant is not in the matrix's null space: row %" PRId64
                        " (counting from 0) does not add up to zero",
                        row);
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "vector %" PRId64 " of the null space is not a null vector: the matrix times "
                    "it is not zero in row %" PRId64 " (both counting from 0)",
                    column, row);
}

static rap_status add_given(rap_solver *solver, rap_strided given, int64_t column, rap_basis *basis)
{
    rap_context *ctx = solver->ctx;
    rap_vec v;
    RAP_TRY(rap_reserve_candidate(solver, *basis, &v));
    if (column < 0)
        rap_krylov_kernels(solver)->fill_ones(&ctx->queue, v.length, v.values);
    else
        rap_interleave(ctx, rap_columns_of(given, v.type, column, 1, solver->is_conjugated), v);
    rap_clear_zero_rows(solver, v);
    RAP_TRY(check_is_null(solver, v, column));
    rap_add_candidate(solver, basis);
    return RAP_SUCCESS;
}

rap_status rap_read_null_space(rap_solver *solver, const rap_solve_options *options,
                               rap_basis *basis)
{
    const rap_strided given =
        options->null_space ? rap_dense_fetch(options->null_space) : (rap_strided){0};
    *basis = (rap_basis){0};
    for (int64_t column = options->constant_null_space ? -1 : 0;
         column < given.cols && solver->a->rows.total > 0; column++)
        RAP_TRY(add_given(solver, given, column, basis));
    return RAP_SUCCESS;
}

rap_status rap_interleave_basis(const rap_solver *solver, rap_basis basis, rap_solver *multi)
{
    RAP_TRY(rap_reserve(multi, basis.count, &multi->workspace.null_space));
    for (int64_t k = 0; k < basis.count; k++) {
        rap_column_arrays copies = {.stride = 1};
        for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++)
            copies.values[col] = basis_vector(solver, k).values;
        rap_interleave(solver->ctx, copies, basis_vector(multi, k));
    }
    return RAP_SUCCESS;
}
