#include "krylov/residual_norm.h"

rap_status rap_make_gauge(rap_solver *solver, rap_row_weights weights, rap_norm_map *gauge)
{
    RAP_TRY(rap_reserve(solver, 1, &solver->workspace.measured));
    *gauge = (rap_norm_map){.weights = weights,
                            .is_preconditioned = !weights.scales,
                            .measured = solver->workspace.measured.items[0]};
    return RAP_SUCCESS;
}

void rap_apply_gauge(const rap_solver *solver, rap_norm_map gauge, rap_vec r)
{
    if (gauge.is_preconditioned) {
        rap_precondition(solver, r, gauge.measured);
        rap_assign(solver->ctx, gauge.measured, r);
    } else if (gauge.weights.scales) {
        rap_weigh(solver, RAP_TIMES_WEIGHTS, gauge.weights, r, r);
    }
}

rap_scalars rap_measure_each(const rap_solver *solver, rap_norm_map gauge, rap_vec r)
{
    rap_precondition(solver, r, gauge.measured);
    return rap_norm_each(solver->ctx, gauge.measured);
}

double rap_measure(const rap_solver *solver, rap_norm_map gauge, rap_vec r)
{
    return gauge.is_preconditioned ? creal(rap_measure_each(solver, gauge, r).of[0])
                                   : rap_weighted_norm(solver->ctx, gauge.weights, r);
}

void rap_precondition_gauged(const rap_solver *solver, rap_norm_map gauge, rap_vec r, rap_vec z)
{
    if (gauge.is_preconditioned) {
        rap_assign(solver->ctx, r, z);
    } else if (gauge.weights.scales) {
        rap_weigh(solver, RAP_OVER_WEIGHTS, gauge.weights, r, gauge.measured);
        rap_precondition(solver, gauge.measured, z);
    } else {
        rap_precondition(solver, r, z);
    }
}
