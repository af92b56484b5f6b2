#include "amg/cycle/blind_spot.h"

#include "amg/coarse/row_sums.h"
#include "amg/cycle/probe.h"
#include "amg/scale/potential.h"

#include <math.h>

/* A fraction of the diagonal above what rounding to six digits leaves. */
static const double LEAST_OPPOSING_SUM = 2e-5;

/* A positive start has about its own size in any such mode. So there is none if e falls to this.
 * Where R or the scales may be far off, the first cycles can take most of the mode, by chance. */
static const double GONE = 0.03;
static const double GONE_IF_FAR_OFF = 1e-4;

/* A smaller factor is that of a slow cycle, which the rate of a solve shows anyway. */
static const double LEAST_BLIND_SPOT = 30;

/* Where the cycle is only slow, the ratio of e to its correction grows as the square of the
 * cycles. Before a blind spot it grows geometrically. */
static const double SLOW_RATIO = 0.25;
enum { FIRST_LOOK = 16 };

/* If e neither goes nor settles in so many cycles, the ratio has shown only half of its digits. */
enum { MOST_CYCLES = 512 };
static const double UNKNOWN_BLIND_SPOT = 1e3;

/* Rounding has taken over if the recurrence is off by this factor, so many times. */
static const double MISSED_RATIO = 2;
enum { MOST_MISSES = 4 };

/* A mode is null, and no error at all, if no row leaves more of it than this many eps. A nearly
 * singular coarse level stirs up more, which is allowed once cycling has done what it can. */
static const double NULL_ROUNDING = 6;
static const double LAST_DOUBLE_ROUNDING = 4096;
static const double LAST_SINGLE_ROUNDING = 64;

/* That is only tested if a cycle leaves more of e than this. */
static const double STAYING_FRACTION = 0.8;

/* By then e has fallen below this many times that rounding wherever the mode is not. */
static const double OUTSIDE_MODE = 200;

/* The fraction of x that may be due to the rounding of A's entries. */
static const double TOLERATED_SHIFT = 0.02;

/* What the probe has shown so far. */
typedef struct findings {
    double size;      /* of e */
    double largest;   /* ratio of that to its correction */
    int misses;       /* of the recurrence */
    int large_misses; /* those at a ratio so large that rounding may hide a larger one */
} findings;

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

static rap_vec vector_of(const rap_amg_cycle *cycle, int number)
{
    return rap_scratch_vec(rap_scratch_of(cycle->h), number, cycle->levels->spare);
}

/* Whether A or M is. A complex matrix is mostly one of waves, on which a probe tells nothing. */
static bool is_real_and_nonsymmetric(const rap_hierarchy *h)
{
    return (h->symmetry == RAP_NONSYMMETRIC || rap_has_any_own_r(h)) &&
           !rap_is_complex(h->pattern.value_type);
}

static bool can_be_blind(const rap_hierarchy *h, rap_vec scratch)
{
    if (!rap_is_scalar(h) || (h->count == 1 && rap_solves_last_level(h)))
        return false;
    return is_real_and_nonsymmetric(h) || h->import.scales.are_rough || !rap_solves_last_level(h) ||
           rap_largest_opposing_sum(&h->levels->a, scratch) >= LEAST_OPPOSING_SUM;
}

/* The recurrence knows nothing of rounding, so a ratio that would count is confirmed. */
static void note_ratio(rap_probe *probe, findings *found)
{
    rap_context *ctx = probe->cycle->h->ctx;
    const double believed = found->size / rap_largest_size(ctx, probe->r);
    double ratio = believed;
    if (believed > fmax(LEAST_BLIND_SPOT, found->largest)) {
        rap_renew_correction(probe);
        ratio = found->size / rap_largest_size(ctx, probe->r);
    }
    found->largest = fmax(found->largest, ratio);
    if (MISSED_RATIO * ratio < believed) {
        found->misses++;
        found->large_misses += ratio > 1 / sqrt(rap_epsilon(probe->e.type));
        rap_restart_probe(probe);
    }
}

/* In a nonsymmetric matrix, what is left of the mode can lie below errors that only fall slowly. */
static bool is_only_slow(const rap_probe *probe, double ratio)
{
    return !is_real_and_nonsymmetric(probe->cycle->h) && probe->cycles >= FIRST_LOOK &&
           ratio < SLOW_RATIO * probe->cycles * probe->cycles;
}

static double factor_of(findings found)
{
    if (found.large_misses > 0)
        return (double)INFINITY;
    return found.largest < LEAST_BLIND_SPOT ? 1 : found.largest;
}

static double run(rap_probe *probe)
{
    const rap_hierarchy *h = probe->cycle->h;
    const rap_operator *finest = &h->levels->a;
    const bool is_far_off = is_real_and_nonsymmetric(h) || h->import.scales.are_rough;
    const double last_rounding =
        rap_is_single(probe->e.type) ? LAST_SINGLE_ROUNDING : LAST_DOUBLE_ROUNDING;
    findings found = {.size = 1, .largest = 1};
    for (; probe->cycles < MOST_CYCLES && isfinite(found.size); rap_advance_probe(probe)) {
        const double size_before = found.size;
        found.size = rap_size_left(probe);
        if (found.size < (is_far_off ? GONE_IF_FAR_OFF : GONE))
            return factor_of(found);
        note_ratio(probe, &found);
        const bool ends = found.large_misses == MOST_MISSES || is_only_slow(probe, found.largest);
        const double rounding = ends || found.misses >= MOST_MISSES ? last_rounding : NULL_ROUNDING;
        if (found.size > STAYING_FRACTION * size_before &&
            is_null(finest, probe->e, rounding, probe->spare))
            return blind_spot_of_null_mode(finest, probe->e, rounding);
        if (ends)
            return factor_of(found);
    }
    found.largest = fmax(UNKNOWN_BLIND_SPOT, found.largest * found.largest);
    return factor_of(found);
}

rap_status rap_find_blind_spot(const rap_amg_cycle *cycle, double *factor)
{
    rap_arena arena = {.ctx = cycle->h->ctx};
    rap_probe probe;
    *factor = 1;
    if (!can_be_blind(cycle->h, vector_of(cycle, 0)))
        return RAP_SUCCESS;
    const rap_status status = rap_start_probe(&arena, cycle, &probe);
    if (status == RAP_SUCCESS) {
        *factor = run(&probe);
        rap_log(arena.ctx, RAP_LOG_INFO, "%d cycles show a blind spot of %.3g", probe.cycles,
                *factor);
    }
    rap_release_all(&arena);
    return status;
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
