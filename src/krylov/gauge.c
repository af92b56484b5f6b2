#include "krylov/gauge.h"

rap_status rap_make_gauge(rap_system *system, rap_row_weights weights, rap_gauge *gauge)
{
    RAP_TRY(rap_reserve(system, 1, &system->workspace.gauged));
    *gauge = (rap_gauge){.weights = weights,
                         .is_preconditioned = !weights.scales,
                         .gauged = system->workspace.gauged.items[0]};
    return RAP_SUCCESS;
}

void rap_apply_gauge(const rap_system *system, rap_gauge gauge, rap_vec r)
{
    if (gauge.is_preconditioned) {
        rap_precondition(system, r, gauge.gauged);
        rap_assign(system->ctx, gauge.gauged, r);
    } else if (gauge.weights.scales) {
        rap_weigh(system, RAP_TIMES_WEIGHTS, gauge.weights, r, r);
    }
}

rap_scalars rap_measure_each(const rap_system *system, rap_gauge gauge, rap_vec r)
{
    rap_precondition(system, r, gauge.gauged);
    return rap_norm_each(system->ctx, gauge.gauged);
}

double rap_measure(const rap_system *system, rap_gauge gauge, rap_vec r)
{
    return gauge.is_preconditioned ? creal(rap_measure_each(system, gauge, r).of[0])
                                   : rap_weighted_norm(system->ctx, gauge.weights, r);
}

void rap_precondition_gauged(const rap_system *system, rap_gauge gauge, rap_vec r, rap_vec z)
{
    if (gauge.is_preconditioned) {
        rap_assign(system->ctx, r, z);
    } else if (gauge.weights.scales) {
        rap_weigh(system, RAP_OVER_WEIGHTS, gauge.weights, r, gauge.gauged);
        rap_precondition(system, gauge.gauged, z);
    } else {
        rap_precondition(system, r, z);
    }
}
