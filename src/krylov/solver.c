#include "krylov/solver.h"

#include <math.h>

rap_status rap_solver_set(rap_solver *solver, const rap_dist_matrix *a, rap_row_facts known,
                          rap_vec shape)
{
    rap_context *ctx = solver->ctx;
    solver->a = a;
    solver->row_sizes = known.sizes;
    known.first_column = a->columns.lower;
    rap_workspace_fit(&solver->workspace, shape);
    RAP_TRY(rap_reserve(solver, 1, &solver->workspace.scales));
    solver->scales = solver->workspace.scales.items[0];
    rap_krylov_kernels(solver)->find_scales(&ctx->queue, a->csr, known, solver->scales.values,
                                            rap_clear_cells(ctx));
    solver->has_zero_rows = rap_reported_row(solver) >= 0;
    return RAP_SUCCESS;
}

void rap_solver_set_multi(rap_solver *multi, const rap_solver *solver, const rap_dist_matrix *a,
                          rap_vec shape)
{
    multi->a = a;
    multi->scales = solver->scales;
    multi->has_zero_rows = solver->has_zero_rows;
    rap_workspace_fit(&multi->workspace, shape);
}

void rap_solver_multiply(const rap_solver *solver, rap_vec x, rap_vec to)
{
    if (solver->callback)
        rap_call_back(solver->ctx, solver->callback, x, to);
    else
        rap_apply_matrix(solver->ctx, solver->a, x, to);
}

void rap_solver_residual(const rap_solver *solver, rap_vec x, rap_vec b, rap_vec r)
{
    if (!solver->callback) {
        rap_residual(solver->ctx, solver->a, x, b, r);
        return;
    }
    rap_solver_multiply(solver, x, r);
    rap_combine(solver->ctx, 1, b, -1, r, r);
}

static void fill_scaled_noise(const rap_solver *solver, uint64_t seed, rap_vec x)
{
    rap_vec_kernels(solver->ctx, x)
        ->fill_noise(&solver->ctx->queue, x.length, x.first, seed, solver->scales.values, NULL,
                     x.values);
}

/* y^H A x against x^H A y. Differences of random sign add up as the root of their number. */
rap_status rap_test_symmetry(rap_solver *solver, bool *is_hermitian)
{
    RAP_TRY(rap_reserve(solver, 2, &solver->workspace.shared));
    const rap_vec noise = solver->workspace.shared.items[0];
    const rap_vec image = solver->workspace.shared.items[1];
    double complex forms[2];
    fill_scaled_noise(solver, 1, noise);
    for (uint64_t side = 0; side < 2; side++) {
        rap_solver_multiply(solver, noise, image);
        fill_scaled_noise(solver, side, noise);
        forms[side] = rap_dot(solver->ctx, noise, image);
    }
    *is_hermitian = cabs(forms[0] - conj(forms[1])) <=
                    rap_symmetry_tolerance(noise.type) * sqrt((double)solver->a->rows.total);
    return RAP_SUCCESS;
}

rap_status rap_solver_scratch(rap_solver *solver, rap_vec *scratch)
{
    RAP_TRY(rap_reserve(solver, 1, &solver->workspace.shared));
    *scratch = solver->workspace.shared.items[0];
    return RAP_SUCCESS;
}

void rap_weigh(const rap_solver *solver, rap_weighing how, rap_row_weights weights, rap_vec x,
               rap_vec to)
{
    rap_krylov_kernels(solver)->weigh(&solver->ctx->queue, x.length, rap_column_count(x), how,
                                      weights, x.values, to.values);
}

void rap_clear_zero_rows(const rap_solver *solver, rap_vec x)
{
    if (solver->has_zero_rows)
        rap_weigh(solver, RAP_WHERE_WEIGHTED, rap_scaling(solver), x, x);
}

int64_t rap_reported_row(const rap_solver *solver)
{
    uint64_t cell = 0;
    rap_read_cells(solver->ctx, &cell, 1);
    const rap_partition rows = solver->a->rows;
    const uint64_t after = (uint64_t)(rows.total - rows.first - rows.count);
    cell = rap_max_of_ranks(solver->ctx, cell ? cell + after : 0);
    return cell ? rows.total - (int64_t)cell : -1;
}
