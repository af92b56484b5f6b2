#include "amg/cycle/blind_spot.h"

#include "amg/coarse/row_sums.h"
#include "amg/cycle/probe.h"
#include "amg/operator/diagonal.h"
#include "amg/scale/potential.h"
#include "amg/scale/scaling.h"

#include <math.h>

/* A fraction of the diagonal above what rounding to six digits leaves. */
static const double LEAST_OPPOSING_SUM = 2e-5;

/* Solids have been seen with a wrong x from a contrast of 1e6. */
static const double LEAST_CONTRAST = 1e4;

/* Linear tetrahedra have 2.2, and plane elasticity on squares 2.5. */
static const double MOST_DIFFUSION_L1_RATIO = 2.35;

/* A positive start has about its own size in a positive mode. So there is none if e falls to this.
 * Of a faint one, the first cycles can take most by chance; and noise has little of any mode. */
static const double GONE = 0.03;
static const double GONE_IF_FAINT = 1e-4;

/* A smaller factor is that of a slow cycle, which the rate of a solve shows anyway. */
static const double LEAST_BLIND_SPOT = 30;

/* Where the cycle is only slow, the ratio of e to its correction grows as the square of the
 * cycles. Before a blind spot it grows geometrically. */
static const double SLOW_RATIO = 0.25;
enum { FIRST_LOOK = 16, LAST_LOOK = 256 };

/* If e neither goes nor settles in so many cycles, the ratio has shown only half of its digits. */
enum { MOST_CYCLES = 512 };
static const double UNKNOWN_BLIND_SPOT = 1e3;

/* The ratio is about the inverse of M A's least eigenvalue. Without symmetry, the least singular
 * value has been seen 20 to 700 times smaller. */
static const double NONSYMMETRIC_MARGIN = 20;

/* Rounding has taken over if the recurrence is off by this factor. */
static const double MISSED_RATIO = 2;
enum { MOST_MISSES = 4 };

/* Beyond this over the root of eps, a ratio can level off at rounding even where it is confirmed.
 */
static const double MOST_CONFIRMED = 100;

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

/* The mode that the cycle may overlook. */
typedef enum suspicion {
    NO_MODE,
    POSITIVE_MODE,
    FAINT_MODE, /* positive too, but R or the scales may be far off */
    ANY_MODE
} suspicion;

/* What the probe has shown so far. */
typedef struct findings {
    double size;           /* of e */
    double ratio, largest; /* of that to its correction: now, and so far */
    int misses;            /* of the recurrence */
    bool is_at_floor;      /* the ratio is so large that rounding may hide a larger one */
} findings;

/* A null mode of a connected matrix reaches every row that is not fixed. One that does not may lie
 * behind a barrier which rounding has closed. `noise` is a fraction of the mode's size. */
static double blind_spot_of_null_mode(const rap_operator *op, rap_vec mode, double noise)
{
    return rap_is_even(op, mode, OUTSIDE_MODE * noise) ? 1 : (double)INFINITY;
}

static rap_vec vector_of(const rap_amg_cycle *cycle, int number)
{
    return rap_scratch_vec(rap_scratch_of(cycle->h), number, cycle->levels->spare);
}

/* Whether A or M is. A complex matrix is mostly one of waves, on which a long probe is wasted. */
static bool is_real_and_nonsymmetric(const rap_hierarchy *h)
{
    return (h->symmetry == RAP_NONSYMMETRIC || rap_has_any_own_r(h)) &&
           !rap_is_complex(h->pattern.value_type);
}

static bool has_contrast(const rap_operator *op, rap_vec sizes)
{
    const rap_scale_job job = {
        .a = op->matrix.csr, .positions = rap_own_positions(op), .sizes = sizes.values};
    (void)rap_scale_values(op->ctx, job.a)->find_free_diagonals(&op->ctx->queue, job);
    return !rap_is_even(op, sizes, 1 / LEAST_CONTRAST);
}

/* Behind a barrier, diffusion has only a constant, but a solid has rotations too. P forms the
 * caller's modes, unless A has been scaled; and scales can hide the barrier's contrast. */
static bool may_miss_rotations(const rap_hierarchy *h, rap_vec scratch)
{
    const rap_operator *a = &h->levels->a;
    if (rap_is_scalar(h) && rap_mean_l1_ratio(a) <= MOST_DIFFUSION_L1_RATIO)
        return false;
    if (h->import.scales.are_rough || is_real_and_nonsymmetric(h))
        return true;
    return (h->given.modes.count <= 1 && has_contrast(a, scratch)) ||
           rap_looks_scaled(a, rap_scratch_of(h));
}

/* AIR's cycle does not smooth first, and so removes a constant start exactly, whatever it
 * overlooks. */
static suspicion suspicion_of(const rap_hierarchy *h, rap_vec scratch)
{
    if (h->count == 1 && rap_solves_last_level(h))
        return NO_MODE;
    if (rap_has_any_own_r(h) || may_miss_rotations(h, scratch))
        return ANY_MODE;
    if (!rap_is_scalar(h))
        return NO_MODE;
    if (h->symmetry == RAP_NONSYMMETRIC || h->import.scales.are_rough)
        return FAINT_MODE;
    return !rap_solves_last_level(h) ||
                   rap_largest_opposing_sum(&h->levels->a, scratch) >= LEAST_OPPOSING_SUM
               ? POSITIVE_MODE
               : NO_MODE;
}

/* The recurrence knows nothing of rounding, so a ratio that would count is confirmed. */
static void note_ratio(rap_probe *probe, findings *found)
{
    rap_context *ctx = probe->cycle->h->ctx;
    const double believed = found->size / rap_largest_size(ctx, probe->r);
    found->ratio = believed;
    if (believed > fmax(LEAST_BLIND_SPOT, found->largest / MISSED_RATIO)) {
        rap_renew_correction(probe);
        found->ratio = found->size / rap_largest_size(ctx, probe->r);
    }
    found->largest = fmax(found->largest, found->ratio);
    const bool has_missed = MISSED_RATIO * found->ratio < believed;
    found->is_at_floor =
        found->ratio * sqrt(rap_epsilon(probe->e.type)) > (has_missed ? 1 : MOST_CONFIRMED);
    if (has_missed) {
        found->misses++;
        rap_restart_probe(probe);
    }
}

static double slow_ratio(const rap_probe *probe)
{
    return fmax(LEAST_BLIND_SPOT, SLOW_RATIO * probe->cycles * probe->cycles);
}

/* Any other mode than a symmetric matrix's positive one can lie below errors that fall slowly. */
static bool is_only_slow(const rap_probe *probe, suspicion mode, double ratio)
{
    const rap_hierarchy *h = probe->cycle->h;
    const bool looks_early = mode != ANY_MODE || rap_is_complex(h->pattern.value_type);
    return !is_real_and_nonsymmetric(h) &&
           probe->cycles >= (looks_early ? FIRST_LOOK : LAST_LOOK) && ratio < slow_ratio(probe);
}

static double blind_spot_of_regular_mode(const rap_probe *probe, double ratio)
{
    if (ratio < slow_ratio(probe))
        return 1;
    return is_real_and_nonsymmetric(probe->cycle->h) ? NONSYMMETRIC_MARGIN * ratio : ratio;
}

/* From the last rounding on, BiCGStab would remove a null mode too, as if it were regular. */
static double null_rounding(rap_value_type type, findings found, bool ends)
{
    const double last = rap_is_single(type) ? LAST_SINGLE_ROUNDING : LAST_DOUBLE_ROUNDING;
    const bool is_last =
        ends || found.misses >= MOST_MISSES || found.largest * last * rap_epsilon(type) > 1;
    return (is_last ? last : NULL_ROUNDING) * rap_epsilon(type);
}

static double run(rap_probe *probe, suspicion mode)
{
    const rap_operator *finest = &probe->cycle->h->levels->a;
    findings found = {.size = 1, .largest = 1};
    for (; probe->cycles < MOST_CYCLES && isfinite(found.size); rap_advance_probe(probe)) {
        const double size_before = found.size;
        found.size = rap_size_left(probe);
        if (found.size < (mode == POSITIVE_MODE ? GONE : GONE_IF_FAINT))
            return blind_spot_of_regular_mode(probe, found.largest);
        note_ratio(probe, &found);
        if (found.is_at_floor)
            return blind_spot_of_null_mode(finest, probe->e, 1 / found.ratio);
        const bool is_slow = is_only_slow(probe, mode, found.largest);
        const double rounding = null_rounding(probe->e.type, found, is_slow);
        if (found.size > STAYING_FRACTION * size_before &&
            rap_relative_image(finest, probe->e, probe->spare) <= rounding)
            return blind_spot_of_null_mode(finest, probe->e, rounding);
        if (is_slow)
            return 1;
    }
    return fmax(UNKNOWN_BLIND_SPOT, found.largest * found.largest);
}

rap_status rap_find_blind_spot(const rap_amg_cycle *cycle, double *factor)
{
    rap_arena arena = {.ctx = cycle->h->ctx};
    rap_probe probe;
    *factor = 1;
    const suspicion mode = suspicion_of(cycle->h, vector_of(cycle, 0));
    if (mode == NO_MODE)
        return RAP_SUCCESS;
    const rap_status status = rap_start_probe(&arena, cycle, mode == ANY_MODE, &probe);
    if (status == RAP_SUCCESS) {
        *factor = run(&probe, mode);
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
