#include "krylov/system.h"

#include <math.h>

rap_status rap_system_set(rap_system *system, const rap_operator *a, rap_row_facts known,
                          rap_vec shape)
{
    rap_context *ctx = system->ctx;
    system->a = a;
    system->row_sizes = known.sizes;
    known.first_column = a->columns.lower;
    rap_workspace_fit(&system->workspace, shape);
    RAP_TRY(rap_reserve(system, 1, &system->workspace.scales));
    system->scales = system->workspace.scales.items[0];
    rap_krylov_kernels(system)->find_scales(&ctx->queue, a->view, known, system->scales.values,
                                            rap_clear_cells(ctx));
    system->has_zero_rows = rap_reported_row(system) >= 0;
    return RAP_SUCCESS;
}

void rap_system_set_bundled(rap_system *bundled, const rap_system *system, const rap_operator *a,
                            rap_vec shape)
{
    bundled->a = a;
    bundled->scales = system->scales;
    bundled->has_zero_rows = system->has_zero_rows;
    rap_workspace_fit(&bundled->workspace, shape);
}

void rap_system_multiply(const rap_system *system, rap_vec x, rap_vec to)
{
    if (system->callback)
        rap_call_back(system->ctx, system->callback, x, to);
    else
        rap_apply_matrix(system->ctx, system->a, x, to);
}

void rap_system_residual(const rap_system *system, rap_vec x, rap_vec b, rap_vec r)
{
    if (!system->callback) {
        rap_residual(system->ctx, system->a, x, b, r);
        return;
    }
    rap_system_multiply(system, x, r);
    rap_combine(system->ctx, 1, b, -1, r, r);
}

static void fill_scaled_noise(const rap_system *system, uint64_t seed, rap_vec x)
{
    rap_vec_kernels(system->ctx, x)
        ->fill_noise(&system->ctx->queue, x.length, x.first, seed, system->scales.values, NULL,
                     x.values);
}

/* y^H A x against x^H A y. Differences of random sign add up as the root of their number. */
rap_status rap_test_symmetry(rap_system *system, bool *is_hermitian)
{
    RAP_TRY(rap_reserve(system, 2, &system->workspace.shared));
    const rap_vec noise = system->workspace.shared.items[0];
    const rap_vec image = system->workspace.shared.items[1];
    double complex forms[2];
    fill_scaled_noise(system, 1, noise);
    for (uint64_t side = 0; side < 2; side++) {
        rap_system_multiply(system, noise, image);
        fill_scaled_noise(system, side, noise);
        forms[side] = rap_dot(system->ctx, noise, image);
    }
    *is_hermitian = cabs(forms[0] - conj(forms[1])) <=
                    rap_symmetry_tolerance(noise.type) * sqrt((double)system->a->rows.total);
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
    rap_krylov_kernels(system)->weigh(&system->ctx->queue, x.length, rap_member_count(x), how,
                                      weights, x.values, to.values);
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
