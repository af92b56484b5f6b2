#include "krylov/system.h"

rap_status rap_system_set(rap_system *system, const rap_operator *a, const void *diagonal,
                          const void *row_sizes, rap_vec shape)
{
    rap_context *ctx = system->ctx;
    system->a = a;
    system->row_sizes = row_sizes;
    rap_workspace_fit(&system->workspace, shape);
    RAP_TRY(rap_reserve(system, 1, &system->workspace.scales));
    system->scales = system->workspace.scales.items[0];
    rap_krylov_kernels(system)->find_scales(&ctx->queue, a->view, diagonal, row_sizes,
                                            system->scales.values, rap_clear_cells(ctx));
    system->has_zero_rows = rap_reported_row(system) >= 0;
    return RAP_SUCCESS;
}

rap_status rap_system_scratch(rap_system *system, rap_vec *scratch)
{
    RAP_TRY(rap_reserve(system, 1, &system->workspace.shared));
    *scratch = system->workspace.shared.items[0];
    return RAP_SUCCESS;
}

void rap_weigh(const rap_system *system, rap_weighing how, rap_row_weights weights, rap_vec x,
               rap_vec to)
{
    rap_krylov_kernels(system)->weigh(&system->ctx->queue, x.length, how, weights, x.values,
                                      to.values);
}

void rap_clear_zero_rows(const rap_system *system, rap_vec x)
{
    if (system->has_zero_rows)
        rap_weigh(system, RAP_WHERE_WEIGHTED, rap_scaling(system), x, x);
}

int64_t rap_reported_row(const rap_system *system)
{
    uint64_t cell = 0;
    rap_read_cells(system->ctx, &cell, 1);
    const rap_partition rows = system->a->rows;
    const uint64_t after = (uint64_t)(rows.total - rows.first - rows.count);
    cell = rap_max_of_ranks(system->ctx, cell ? cell + after : 0);
    return cell ? rows.total - (int64_t)cell : -1;
}
