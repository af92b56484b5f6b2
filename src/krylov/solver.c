#include "krylov/solver.h"

#include "krylov/symmetry.h"

static void measure_rows(rap_solver *solver, rap_row_facts known)
{
    rap_context *ctx = solver->ctx;
    const rap_local_csr a = solver->a->csr;
    uint64_t cells[RAP_SCALE_CELLS] = {0};
    rap_krylov_kernels(solver)->find_scales(&ctx->queue, a, known, solver->scales.values,
                                            rap_clear_cells(ctx));
    rap_read_cells(ctx, cells, RAP_SCALE_CELLS);
    const rap_reduction all = rap_reduce(
        ctx, (rap_reduction){.sums = {(double)a.nnz},
                             .count = cells[RAP_ZERO_ROW] > 0,
                             .maxima = {cells[RAP_LARGEST_ROW], cells[RAP_LARGEST_SCALED_ROW]}});
    solver->has_zero_rows = all.count > 0;
    solver->entries = all.sums[0];
    solver->largest_row = rap_size_in_cell(all.maxima[0]);
    solver->largest_scaled_row = rap_size_in_cell(all.maxima[1]);
    solver->weighted_entries =
        rap_sum_of_ranks(ctx, known.sizes ? rap_krylov_kernels(solver)->weigh_entries(
                                                &ctx->queue, a, known.sizes, solver->largest_row)
                                          : (double)a.nnz);
}

rap_status rap_solver_set(rap_solver *solver, const rap_dist_matrix *a, rap_row_facts known,
                          uint64_t version)
{
    rap_context *ctx = solver->ctx;
    rap_workspace *workspace = &solver->workspace;
    rap_workspace_fit(workspace, rap_widened(solver->m.shape, rap_column_shape(a)));
    const bool is_known = version > 0 && version == solver->version && a == solver->a;
    if (is_known && !rap_on_any_rank(ctx, !workspace->scales.values))
        return RAP_SUCCESS;
    solver->a = a;
    solver->row_sizes = known.sizes;
    solver->version = 0;
    known.first_column = a->columns.lower;
    RAP_TRY(rap_reserve_scales(workspace));
    solver->scales = workspace->scales;
    measure_rows(solver, known);
    solver->version = ctx->ranks.failure == RAP_SUCCESS ? version : 0;
    return RAP_SUCCESS;
}

void rap_solver_set_multi(rap_solver *multi, const rap_solver *solver, const rap_dist_matrix *a,
                          const rap_preconditioner_form *m)
{
    multi->a = a;
    multi->m = *m;
    multi->scales = solver->scales;
    multi->has_zero_rows = solver->has_zero_rows;
    rap_workspace_fit(&multi->workspace, rap_widened(m->shape, rap_column_shape(a)));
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

rap_status rap_test_symmetry(rap_solver *solver, bool *is_hermitian)
{
    RAP_TRY(rap_reserve(solver, 3, &solver->workspace.shared));
    const rap_symmetry_test test = {.ctx = solver->ctx,
                                    .a = solver->a,
                                    .callback = solver->callback,
                                    .scales = solver->scales.values,
                                    .x = solver->workspace.shared.items[0],
                                    .y = solver->workspace.shared.items[1],
                                    .image = solver->workspace.shared.items[2]};
    *is_hermitian = rap_passes_as_hermitian(&test);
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
