/* Finds out whether A is Hermitian, once after each update and only if something asks. */
#include "amg/hierarchy.h"

#include <math.h>

/* Entries that differ from their mirror images by this share, on the whole, count as equal. */
static const double DOUBLE_TOLERANCE = 1e-10;
static const double SINGLE_TOLERANCE = 1e-6;

/* y^H A x for the hashed vectors of two seeds, scaled so that every row counts alike. */
static rap_scalar hashed_form(const rap_level *level, uint64_t left, uint64_t right, void *scratch)
{
    rap_context *ctx = level->arena.ctx;
    const rap_view a = level->a;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    kernels->fill_noise(&ctx->queue, a.rows, right, level->inverse_diagonal, scratch);
    rap_core_values(ctx, a)->spmv(&ctx->queue, a, rap_real_scalar(1), scratch, rap_real_scalar(0),
                                  NULL, level->spare);
    kernels->fill_noise(&ctx->queue, a.rows, left, level->inverse_diagonal, scratch);
    return rap_core_values(ctx, a)->dot(&ctx->queue, a.rows, scratch, level->spare);
}

bool rap_is_hermitian(rap_amg *amg, void *scratch)
{
    if (amg->symmetry == RAP_SYMMETRY_UNKNOWN) {
        const rap_level *finest = &amg->levels[0];
        const rap_scalar form = hashed_form(finest, 0, 1, scratch);
        const rap_scalar mirrored = hashed_form(finest, 1, 0, scratch);
        const double tolerance =
            rap_is_single(finest->a.value_type) ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE;
        /* Differences of random sign add up as the root of their number. */
        const bool equal = hypot(form.re - mirrored.re, form.im + mirrored.im) <=
                           tolerance * sqrt((double)finest->a.rows);
        amg->symmetry = equal ? RAP_HERMITIAN : RAP_NOT_HERMITIAN;
    }
    return amg->symmetry == RAP_HERMITIAN;
}
