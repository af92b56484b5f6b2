#include "amg/cycle.h"

static void cycle(const rap_hierarchy *h, int number, rap_cycle shape, rap_vec b, bool from_zero,
                  rap_vec x)
{
    rap_context *ctx = h->ctx;
    const rap_level *level = &h->levels[number];
    const int levels_below = h->count - 1 - number;
    if (levels_below == 0 && h->coarsest.inverse.offsets) {
        rap_apply_matrix(ctx, h->coarsest.inverse, b, x);
        return;
    }
    rap_iterate iterate = {x, level->spare};
    h->smoother->before(level, b, from_zero, &iterate);
    if (levels_below > 0) {
        const rap_level *coarser = level + 1;
        rap_residual(ctx, level->a, iterate.x, b, iterate.spare);
        rap_apply_matrix(ctx, level->r.view, iterate.spare, coarser->b);
        cycle(h, number + 1, shape, coarser->b, true, coarser->x);
        if (shape != RAP_CYCLE_V && levels_below > 1)
            cycle(h, number + 1, shape == RAP_CYCLE_W ? RAP_CYCLE_W : RAP_CYCLE_V, coarser->b,
                  false, coarser->x);
        rap_add_applied(ctx, level->transfer.p, coarser->x, iterate.x);
    }
    h->smoother->after(level, b, &iterate);
}

void rap_apply_cycle(const rap_hierarchy *h, rap_vec r, rap_vec z)
{
    cycle(h, 0, h->options.cycle, r, true, z);
}

void rap_prepare_cycle(rap_hierarchy *h, rap_vec scratch)
{
    if (h->is_tuned || !h->smoother->tune || h->options.sweeps == 1)
        return;
    const bool is_hermitian = rap_is_hermitian(h, scratch);
    for (rap_level *level = h->levels; level < h->levels + h->count; level++)
        h->smoother->tune(level, is_hermitian, level == h->levels ? scratch : level->x);
    h->is_tuned = true;
}

bool rap_cycle_is_hermitian(rap_hierarchy *h, rap_vec scratch)
{
    return h->options.cycle != RAP_CYCLE_F && h->smoother->is_symmetric &&
           rap_is_hermitian(h, scratch);
}
