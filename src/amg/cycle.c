/* V-, W- and F-cycles. */
#include "amg/hierarchy.h"
#include "amg/smoother.h"
#include "amg/symmetry.h"
#include "core/dense.h"

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the hierarchy */
static void cycle(const rap_amg *amg, int number, rap_cycle shape, const void *b, bool from_zero,
                  void *x)
{
    rap_context *ctx = amg->ctx;
    const rap_level *level = &amg->levels[number];
    const int levels_below = amg->level_count - 1 - number;
    if (levels_below == 0 && amg->coarsest.inverse.offsets) {
        rap_multiply_add(ctx, amg->coarsest.inverse, 1, b, 0, NULL, x);
        return;
    }
    const rap_smoothing how = {amg->options.smoother, level->sweeps, amg->real_spectrum};
    rap_iterate iterate = {x, level->spare};
    rap_smooth(level, how, b, from_zero, &iterate);
    if (levels_below > 0) {
        const rap_level *coarser = level + 1;
        rap_multiply_add(ctx, level->a, -1, iterate.x, 1, b, iterate.spare);
        rap_multiply_add(ctx, rap_restriction(level), 1, iterate.spare, 0, NULL, coarser->b);
        cycle(amg, number + 1, shape, coarser->b, true, coarser->x);
        if (shape != RAP_CYCLE_V && levels_below > 1)
            cycle(amg, number + 1, shape == RAP_CYCLE_W ? RAP_CYCLE_W : RAP_CYCLE_V, coarser->b,
                  false, coarser->x);
        rap_multiply_add(ctx, level->p, 1, coarser->x, 1, iterate.x, iterate.x);
    }
    rap_smooth(level, how, b, false, &iterate);
}

bool rap_is_hermitian(rap_amg *amg, void *scratch)
{
    if (amg->symmetry == RAP_SYMMETRY_UNKNOWN)
        amg->symmetry =
            rap_level_is_hermitian(amg->levels, scratch) ? RAP_HERMITIAN : RAP_NOT_HERMITIAN;
    return amg->symmetry == RAP_HERMITIAN;
}

void rap_prepare_cycle(rap_amg *amg, void *scratch)
{
    amg->real_spectrum = amg->options.smoother == RAP_SMOOTHER_CHEBYSHEV &&
                         amg->options.sweeps != 1 && rap_is_hermitian(amg, scratch);
}

void rap_apply_cycle(const rap_amg *amg, const void *r, void *z)
{
    cycle(amg, 0, amg->options.cycle, r, true, z);
}

rap_status rap_amg_apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    RAP_TRY(rap_check_current(amg));
    rap_context *ctx = amg->ctx;
    const rap_view a = amg->levels[0].a;
    RAP_TRY(rap_check_vector(ctx, "r", r, a.rows, a.value_type));
    RAP_TRY(rap_check_vector(ctx, "z", z, a.rows, a.value_type));
    RAP_TRY(rap_check_distinct("z", z, "r", r));
    RAP_TRY(rap_check_outside_matrix(amg, "z", z));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_apply(rows=%" PRId64 ")", a.rows);
    rap_prepare_cycle(amg, rap_dense_strided(z).values);
    rap_apply_cycle(amg, rap_dense_fetch(r).values, rap_dense_strided(z).values);
    rap_dense_publish(z);
    return rap_finish(ctx, RAP_SUCCESS);
}
