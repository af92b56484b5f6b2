#include "amg/blind_spot.h"

#include "amg/coarse/row_sums.h"
#include "amg/cycle.h"

#include <math.h>

/* A share of the diagonal above what rounding to six digits leaves. */
static const double LEAST_OPPOSING_SUM = 2e-5;

/* A positive start has about its own size in any such mode. So there is none if e falls to this. */
static const double GONE = 0.03;

/* The ratio of e to its correction ends as the factor that is sought. It is looked at whenever the
 * cycles have doubled. Where they are only slow, as the rate of a solve shows anyway, it doubles
 * too and stays a small multiple of their number. */
static const double FAST_GROWTH = 3;
static const double ANY_GROWTH = 1.5;
static const double SLOW_RATIO_PER_CYCLE = 8;
enum { FIRST_LOOK = 4, MOST_CYCLES = 128 };

/* A mode is null, and no error at all, if no row leaves more of it than this many eps. A nearly
 * singular coarse level stirs up more, which is allowed once cycling has done what it can. */
static const double NULL_ROUNDING = 6;
static const double LAST_DOUBLE_ROUNDING = 4096;
static const double LAST_SINGLE_ROUNDING = 64;

/* By then e has fallen below this many eps wherever the mode is not. */
static const double OUTSIDE_MODE = 1e3;

/* The share of x that may be due to the rounding of A's entries. */
static const double TOLERATED_SHIFT = 0.02;

static bool is_null(const rap_level *level, rap_vec mode, double rounding, rap_vec scratch)
{
    return rap_relative_image(level, mode, scratch) <= rounding * rap_epsilon(mode.type);
}

/* A null mode of a connected matrix reaches every row that is not fixed. One that does not may lie
 * behind a barrier which rounding has closed. */
static bool is_confined(const rap_level *level, rap_vec mode)
{
    rap_context *ctx = level->arena.ctx;
    const double size = rap_largest_size(ctx, mode);
    const double outside =
        rap_amg_values(ctx, level->a)
            ->count_free_rows_below(&ctx->queue, level->op.csr, rap_own_positions(level),
                                    mode.values, OUTSIDE_MODE * rap_epsilon(mode.type) * size);
    return rap_on_any_rank(ctx, outside > 0);
}

static bool is_closing_in(double ratio, double before, int cycles)
{
    return ratio > (ratio > SLOW_RATIO_PER_CYCLE * cycles ? ANY_GROWTH : FAST_GROWTH) * before;
}

/* e -= M A e. Returns the size of that correction. */
static double correct(const rap_hierarchy *h, rap_vec e, rap_vec image, rap_vec correction)
{
    rap_apply_matrix(h->ctx, &h->levels->op, e, image);
    rap_apply_levels(h, image, correction);
    rap_combine(h->ctx, 1, e, -1, correction, e);
    return rap_largest_size(h->ctx, correction);
}

double rap_find_blind_spot(const rap_hierarchy *h, const rap_vec *vectors)
{
    const rap_level *finest = h->levels;
    const rap_vec e = vectors[0];
    if (h->count == 1 || !rap_is_scalar(h) ||
        rap_largest_opposing_sum(finest, e) < LEAST_OPPOSING_SUM)
        return 1;
    rap_amg_values(h->ctx, finest->a)->fill_mode(&h->ctx->queue, e.length, NULL, e.values);
    double ratio = 0;
    for (int cycles = 1, next_look = FIRST_LOOK; cycles <= MOST_CYCLES; cycles++) {
        const double correction = correct(h, e, vectors[1], vectors[2]);
        const double size = rap_largest_size(h->ctx, e);
        if (size < GONE || !isfinite(size))
            return 1;
        if (is_null(finest, e, NULL_ROUNDING, vectors[1]))
            return is_confined(finest, e) ? (double)INFINITY : 1;
        if (cycles < next_look)
            continue;
        const double before = ratio;
        ratio = size / correction;
        if (!is_closing_in(ratio, before, cycles))
            break;
        next_look *= 2;
    }
    const double rounding = rap_is_single(e.type) ? LAST_SINGLE_ROUNDING : LAST_DOUBLE_ROUNDING;
    return is_null(finest, e, rounding, vectors[1]) && !is_confined(finest, e) ? 1 : fmax(1, ratio);
}

/* The sums that are only rounding error act as sources of that size times x. */
bool rap_is_ruled_by_rounding(const rap_hierarchy *h, const rap_vec *vectors)
{
    if (h->count == 1 || !rap_is_scalar(h) ||
        rap_condition(h) * rap_epsilon(vectors->type) < TOLERATED_SHIFT)
        return false;
    rap_find_rounding_in_sums(h->levels, vectors[0], vectors[1]);
    rap_apply_levels(h, vectors[0], vectors[1]);
    return rap_largest_size(h->ctx, vectors[1]) > TOLERATED_SHIFT;
}
