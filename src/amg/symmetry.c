#include "amg/symmetry.h"

#include <math.h>

/* A share by which entries differ from their mirror images, on the whole. Upwind convection alone
 * gives about 0.17, so this is a cell Peclet number near 1/2. */
static const double SKEW_SHARE = 0.04;
enum { SKEW_SAMPLES = 4 };

static void fill_noise(const rap_level *level, uint64_t seed, const void *mask, rap_vec x)
{
    rap_context *ctx = level->arena.ctx;
    rap_core_values(ctx, level->a)
        ->fill_noise(&ctx->queue, x.length, x.first, seed,
                     rap_own_values(level, level->diagonal.inverse).values,
                     rap_own_values(level, mask).values, x.values);
}

/* One sample of that share, from y^H A x and x^H A y for two hashed vectors. They are scaled so
 * that every row counts alike. Differences of random sign add up as the root of their number. */
static double asymmetry(const rap_level *level, uint64_t sample, const void *mask, rap_vec scratch)
{
    rap_context *ctx = level->arena.ctx;
    double complex forms[2];
    fill_noise(level, 2 * sample + 1, mask, scratch);
    for (uint64_t side = 0; side < 2; side++) {
        rap_apply_matrix(ctx, &level->op, scratch, level->spare);
        fill_noise(level, 2 * sample + side, mask, scratch);
        forms[side] = rap_dot(ctx, scratch, level->spare);
    }
    return cabs(forms[0] - conj(forms[1])) / sqrt(fmax(1, (double)level->op.rows.total));
}

bool rap_level_is_hermitian(const rap_level *level, rap_vec scratch)
{
    return asymmetry(level, 0, NULL, scratch) <= rap_symmetry_tolerance(level->a.value_type);
}

bool rap_level_is_skew(const rap_level *level, rap_vec scratch)
{
    double squares = 0;
    for (uint64_t sample = 0; sample < SKEW_SAMPLES; sample++)
        squares += pow(asymmetry(level, sample, level->diagonal.balance, scratch), 2);
    return squares > (double)SKEW_SAMPLES * SKEW_SHARE * SKEW_SHARE;
}
