#include "amg/update.h"

#include "amg/coarse/tiny_modes.h"
#include "amg/copies.h"
#include "amg/diagonal.h"
#include "amg/smooth/refresh.h"

/* The GPU is kept busy across levels, and waited for only between phases. */
static void keep_prolongators(rap_hierarchy *h)
{
    for (int number = 0; number + 1 < h->count; number++)
        rap_compute_coarser(&h->levels[number], h->levels[number + 1].op.csr);
    rap_end_phase(&h->watch, RAP_PHASE_NUMERIC);
    for (int number = 0; number < h->count; number++)
        rap_update_smoother(h, number, false);
}

static void renew_transfer(const rap_hierarchy *h, const rap_level *level)
{
    h->method->renew(level);
    if (!rap_has_own_r(&level->transfer)) {
        rap_adjoint_values(h->ctx, &level->r, level->transfer.p.csr);
        rap_galerkin_take_p(&level->galerkin, level->transfer.p.csr);
    }
    rap_refill_copies_of_p(level);
}

/* P needs the level's diagonal, and the next level needs P. */
static void renew_prolongators(rap_hierarchy *h)
{
    for (int number = 0; number + 1 < h->count; number++) {
        const rap_level *level = &h->levels[number];
        rap_update_smoother(h, number, false);
        rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
        if (level->transfer.renewal)
            renew_transfer(h, level);
        rap_end_phase(&h->watch, RAP_PHASE_INTERPOLATION);
        rap_compute_coarser(level, level[1].op.csr);
        rap_end_phase(&h->watch, RAP_PHASE_NUMERIC);
    }
    rap_update_smoother(h, h->count - 1, false);
}

rap_status rap_update_levels(rap_hierarchy *h, rap_reuse depth)
{
    (void)rap_clear_cells(h->ctx);
    if (depth == RAP_REUSE_WEIGHTS)
        renew_prolongators(h);
    else
        keep_prolongators(h);
    h->cancellation = (rap_cancellation){0};
    RAP_TRY(rap_check_diagonals(h->levels, h->count, &h->cancellation));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    RAP_TRY(rap_finish_coarse_levels(h, rap_vec_at(h->levels->spare, h->scratch)));
    rap_choose_precisions(h);
    rap_end_phase(&h->watch, RAP_PHASE_COARSEST);
    return RAP_SUCCESS;
}

rap_status rap_update_finest(rap_hierarchy *h)
{
    rap_refill_copy_of_a(h->levels);
    (void)rap_clear_cells(h->ctx);
    rap_update_smoother(h, 0, false);
    return rap_check_diagonals(h->levels, 1, &h->cancellation);
}
