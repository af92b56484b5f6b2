#include "amg/cycle/blind_spot.h"

#include "amg/coarse/row_sums.h"
#include "amg/scale/potential.h"

#include <math.h>

/* A fraction of the diagonal above what rounding to six digits leaves. */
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

/* The fraction of x that may be due to the rounding of A's entries. */
static const double TOLERATED_SHIFT = 0.02;

static bool is_null(const rap_operator *op, rap_vec mode, double rounding, rap_vec scratch)
{
    return rap_relative_image(op, mode, scratch) <= rounding * rap_epsilon(mode.type);
}

/* A null mode of a connected matrix reaches every row that is not fixed. One that does not may lie
 * behind a barrier which rounding has closed. */
static bool is_confined(const rap_operator *op, rap_vec mode)
{
    rap_context *ctx = op->ctx;
    const double size = rap_largest_size(ctx, mode);
    const double outside =
        rap_scale_values(ctx, op->square)
            ->count_free_rows_below(&ctx->queue, op->matrix.csr, rap_own_positions(op), mode.values,
                                    OUTSIDE_MODE * rap_epsilon(mode.type) * size);
    return rap_on_any_rank(ctx, outside > 0);
}

static bool is_closing_in(double ratio, double before, int cycles)
{
    return ratio > (ratio > SLOW_RATIO_PER_CYCLE * cycles ? ANY_GROWTH : FAST_GROWTH) * before;
}

/* e -= M A e. Returns the size of that correction. */
static double correct(const rap_amg_cycle *cycle, rap_vec e, rap_vec image, rap_vec correction)
{
    const rap_hierarchy *h = cycle->h;
    rap_apply_matrix(h->ctx, &h->levels->a.matrix, e, image);
    rap_apply_levels(cycle, image, correction);
    rap_combine(h->ctx, 1, e, -1, correction, e);
    return rap_largest_size(h->ctx, correction);
}

static rap_vec vector_of(const rap_amg_cycle *cycle, int number)
{
    return rap_scratch_vec(rap_scratch_of(cycle->h), number, cycle->levels->spare);
}

double rap_find_blind_spot(const rap_amg_cycle *cycle)
{
    const rap_hierarchy *h = cycle->h;
    const rap_operator *finest = &h->levels->a;
    const rap_vec e = vector_of(cycle, 0);
    const rap_vec image = vector_of(cycle, 1);
    if (h->count == 1 || !rap_is_scalar(h) ||
        rap_largest_opposing_sum(finest, e) < LEAST_OPPOSING_SUM)
        return 1;
    rap_operator_values(h->ctx, finest->square)
        ->fill_mode(&h->ctx->queue, e.length, NULL, e.values);
    double ratio = 0;
    for (int cycles = 1, next_look = FIRST_LOOK; cycles <= MOST_CYCLES; cycles++) {
        const double correction = correct(cycle, e, image, vector_of(cycle, 2));
        const double size = rap_largest_size(h->ctx, e);
        if (size < GONE || !isfinite(size))
            return 1;
        if (is_null(finest, e, NULL_ROUNDING, image))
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
    return is_null(finest, e, rounding, image) && !is_confined(finest, e) ? 1 : fmax(1, ratio);
}

/* The sums that are only rounding error act as sources of that size times x. */
bool rap_is_ruled_by_rounding(const rap_amg_cycle *cycle)
{
    const rap_hierarchy *h = cycle->h;
    if (h->count == 1 || !rap_is_scalar(h) ||
        rap_condition(h) * rap_epsilon(h->pattern.value_type) < TOLERATED_SHIFT)
        return false;
    const rap_vec sources = vector_of(cycle, 0);
    const rap_vec shift = vector_of(cycle, 1);
    rap_find_rounding_in_sums(&h->levels->a, sources, shift);
    rap_apply_levels(cycle, sources, shift);
    return rap_largest_size(h->ctx, shift) > TOLERATED_SHIFT;
}
