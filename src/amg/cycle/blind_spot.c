#include "amg/cycle/blind_spot.h"

#include "amg/coarse/row_sums.h"
#include "amg/scale/potential.h"

#include <math.h>

/* A fraction of the diagonal above what rounding to six digits leaves. */
static const double LEAST_OPPOSING_SUM = 2e-5;

/* A positive start has about its own size in any such mode. So there is none if e falls to this.
 * Where R may be far off, the first cycles take most of the mode too, by chance. */
static const double GONE = 0.03;
static const double GONE_IF_NONSYMMETRIC = 1e-4;

/* The ratio of e to its correction ends as the factor that is sought. It is looked at whenever the
 * cycles have doubled. Where they are only slow, as the rate of a solve shows anyway, it doubles
 * too and stays a small multiple of their number. */
static const double FAST_GROWTH = 3;
static const double ANY_GROWTH = 1.5;
static const double SLOW_RATIO_PER_CYCLE = 8;
enum { FIRST_LOOK = 4, MOST_CYCLES = 128 };

static const double DIVERGING_GROWTH = 1.05;

/* A correction of a larger weight would remove the mode that is sought. */
static const double MOST_WEIGHT = 30;

/* Cycles that let e grow so far hide what they overlook, so a solve goes some digits further. */
static const double DIVERGED = 10;
static const double UNKNOWN_BLIND_SPOT = 1e3;

/* A mode is null, and no error at all, if no row leaves more of it than this many eps. A nearly
 * singular coarse level stirs up more, which is allowed once cycling has done what it can. */
static const double NULL_ROUNDING = 6;
static const double LAST_DOUBLE_ROUNDING = 4096;
static const double LAST_SINGLE_ROUNDING = 64;

/* By then e has fallen below this many times that rounding wherever the mode is not. */
static const double OUTSIDE_MODE = 200;

/* The fraction of x that may be due to the rounding of A's entries. */
static const double TOLERATED_SHIFT = 0.02;

enum { ERROR, IMAGE, CORRECTION, NEXT_CORRECTION };

static bool is_null(const rap_operator *op, rap_vec mode, double rounding, rap_vec scratch)
{
    return rap_relative_image(op, mode, scratch) <= rounding * rap_epsilon(mode.type);
}

/* A null mode of a connected matrix reaches every row that is not fixed. One that does not may lie
 * behind a barrier which rounding has closed. */
static double blind_spot_of_null_mode(const rap_operator *op, rap_vec mode, double rounding)
{
    rap_context *ctx = op->ctx;
    const double size = rap_largest_size(ctx, mode);
    const double outside =
        rap_scale_values(ctx, op->square)
            ->count_free_rows_below(&ctx->queue, op->matrix.csr, rap_own_positions(op), mode.values,
                                    OUTSIDE_MODE * rounding * rap_epsilon(mode.type) * size);
    return rap_on_any_rank(ctx, outside > 0) ? (double)INFINITY : 1;
}

/* In a nonsymmetric matrix, what is left of the mode can lie below errors that only fall slowly. */
static bool is_closing_in(double ratio, double before, int cycles, bool is_nonsymmetric)
{
    if (ratio > SLOW_RATIO_PER_CYCLE * cycles)
        return ratio > ANY_GROWTH * before;
    return is_nonsymmetric || ratio > FAST_GROWTH * before;
}

static rap_vec vector_of(const rap_amg_cycle *cycle, int number)
{
    return rap_scratch_vec(rap_scratch_of(cycle->h), number, cycle->levels->spare);
}

/* M A x, in this scratch vector. */
static rap_vec correction_of(const rap_amg_cycle *cycle, rap_vec x, int number)
{
    const rap_vec image = vector_of(cycle, IMAGE);
    rap_apply_matrix(cycle->h->ctx, &cycle->h->levels->a.matrix, x, image);
    rap_apply_levels(cycle, image, vector_of(cycle, number));
    return vector_of(cycle, number);
}

/* The weight of a correction that leaves the smallest next one. */
static double best_weight(const rap_amg_cycle *cycle, rap_vec correction)
{
    rap_context *ctx = cycle->h->ctx;
    const rap_vec next = correction_of(cycle, correction, NEXT_CORRECTION);
    return creal(rap_dot(ctx, next, correction)) / creal(rap_dot(ctx, next, next));
}

/* e -= M A e. Returns the size of that correction. One that has grown is mostly a mode on which
 * cycles diverge, and is weighted to remove that. */
static double correct(const rap_amg_cycle *cycle, double size_before, rap_vec e)
{
    rap_context *ctx = cycle->h->ctx;
    const rap_vec correction = correction_of(cycle, e, CORRECTION);
    const double size = rap_largest_size(ctx, correction);
    const bool has_grown = size > DIVERGING_GROWTH * size_before;
    const double weight = has_grown ? best_weight(cycle, correction) : 1;
    rap_combine(ctx, 1, e, fabs(weight) < MOST_WEIGHT ? -weight : -1, correction, e);
    return size;
}

/* A complex matrix is mostly one of waves, on which cycles alone tell nothing. */
static bool is_real_and_nonsymmetric(const rap_hierarchy *h)
{
    return h->symmetry == RAP_NONSYMMETRIC && !rap_is_complex(h->pattern.value_type);
}

static bool can_be_blind(const rap_hierarchy *h, rap_vec scratch)
{
    return h->count > 1 && rap_is_scalar(h) &&
           (is_real_and_nonsymmetric(h) || h->import.scales.are_rough ||
            rap_largest_opposing_sum(&h->levels->a, scratch) >= LEAST_OPPOSING_SUM);
}

double rap_find_blind_spot(const rap_amg_cycle *cycle)
{
    const rap_hierarchy *h = cycle->h;
    const rap_operator *finest = &h->levels->a;
    const rap_vec e = vector_of(cycle, ERROR);
    const rap_vec image = vector_of(cycle, IMAGE);
    if (!can_be_blind(h, e))
        return 1;
    rap_operator_values(h->ctx, finest->square)
        ->fill_mode(&h->ctx->queue, e.length, NULL, e.values);
    const bool is_nonsymmetric = is_real_and_nonsymmetric(h);
    double ratio = 0;
    double correction = (double)INFINITY;
    for (int cycles = 1, next_look = FIRST_LOOK; cycles <= MOST_CYCLES; cycles++) {
        correction = correct(cycle, correction, e);
        const double size = rap_largest_size(h->ctx, e);
        if (size < (is_nonsymmetric ? GONE_IF_NONSYMMETRIC : GONE) || !isfinite(size))
            return 1;
        if (is_null(finest, e, NULL_ROUNDING, image))
            return blind_spot_of_null_mode(finest, e, NULL_ROUNDING);
        if (cycles < next_look)
            continue;
        const double before = ratio;
        ratio = size / correction;
        if (!is_closing_in(ratio, before, cycles, is_nonsymmetric))
            break;
        next_look *= 2;
    }
    const double rounding = rap_is_single(e.type) ? LAST_SINGLE_ROUNDING : LAST_DOUBLE_ROUNDING;
    if (is_null(finest, e, rounding, image))
        return blind_spot_of_null_mode(finest, e, rounding);
    const bool has_diverged = is_nonsymmetric && rap_largest_size(h->ctx, e) > DIVERGED;
    return fmax(has_diverged ? UNKNOWN_BLIND_SPOT : 1, ratio);
}

/* The sums that are only rounding error act as sources of that size times x. Rough scales leave
 * larger sums, among which those cannot be told. */
bool rap_is_ruled_by_rounding(const rap_amg_cycle *cycle)
{
    const rap_hierarchy *h = cycle->h;
    if (h->count == 1 || !rap_is_scalar(h) ||
        rap_condition(h) * rap_epsilon(h->pattern.value_type) < TOLERATED_SHIFT)
        return false;
    if (h->import.scales.are_rough)
        return true;
    const rap_vec sources = vector_of(cycle, 0);
    const rap_vec shift = vector_of(cycle, 1);
    rap_find_rounding_in_sums(&h->levels->a, sources, shift);
    rap_apply_levels(cycle, sources, shift);
    return rap_largest_size(h->ctx, shift) > TOLERATED_SHIFT;
}
