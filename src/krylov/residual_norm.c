#include "krylov/residual_norm.h"

rap_status rap_make_norm_map(rap_solver *solver, rap_row_weights weights, rap_norm_map *norm_map)
{
    RAP_TRY(rap_reserve(solver, 1, &solver->workspace.measured));
    *norm_map = (rap_norm_map){.weights = weights,
                               .is_preconditioned = !weights.scales,
                               .measured = solver->workspace.measured.items[0]};
    return RAP_SUCCESS;
}

void rap_apply_norm_map(const rap_solver *solver, rap_norm_map norm_map, rap_vec r)
{
    if (norm_map.is_preconditioned) {
        rap_precondition(solver, r, norm_map.measured);
        rap_assign(solver->ctx, norm_map.measured, r);
    } else if (norm_map.weights.scales) {
        rap_weigh(solver, RAP_TIMES_WEIGHTS, norm_map.weights, r, r);
    }
}

static rap_scalars l1_norms(const rap_solver *solver, rap_vec r)
{
    rap_context *ctx = solver->ctx;
    const rap_krylov_value_kernels *kernels = rap_krylov_kernels(solver);
    if (r.width)
        return rap_sums_of_columns(
            ctx, kernels->add_sizes_by_place(&ctx->queue, r.length * r.width, r.values), r);
    return (rap_scalars){
        {rap_sum_of_ranks(ctx, kernels->add_up(&ctx->queue, r.length, r.values, true).re)}};
}

rap_scalars rap_measure_each(const rap_solver *solver, rap_norm_map norm_map, rap_vec r)
{
    if (norm_map.is_l1)
        return l1_norms(solver, r);
    rap_precondition(solver, r, norm_map.measured);
    return rap_norm_each(solver->ctx, norm_map.measured);
}

double rap_measure(const rap_solver *solver, rap_norm_map norm_map, rap_vec r)
{
    return norm_map.is_preconditioned || norm_map.is_l1
               ? creal(rap_measure_each(solver, norm_map, r).of[0])
               : rap_weighted_norm(solver->ctx, norm_map.weights, r);
}

void rap_precondition_mapped(const rap_solver *solver, rap_norm_map norm_map, rap_vec r, rap_vec z)
{
    if (norm_map.is_preconditioned) {
        rap_assign(solver->ctx, r, z);
    } else if (norm_map.weights.scales) {
        rap_weigh(solver, RAP_OVER_WEIGHTS, norm_map.weights, r, norm_map.measured);
        rap_precondition(solver, norm_map.measured, z);
    } else {
        rap_precondition(solver, r, z);
    }
}
