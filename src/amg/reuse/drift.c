#include "amg/reuse/drift.h"

#include "amg/reuse/contrast.h"

#include <math.h>

/* Of the most that one entry may change: by default an eighth of an octave, or 9%. At this mean
 * change the loose solves of finite-volume diffusion problems take up to 6% more iterations. */
static const double TOLERATED_MEAN_FRACTION = 1.0 / 8;

/* A row sum below so many eps of the row's size is rounding error. */
static const double SUM_ROUNDING = 4;

/* The fraction of the least energy that such sums may make up. */
static const double TOLERATED_ROUNDING = 0.1;

static double rounding_of_sums(const rap_hierarchy *h)
{
    return SUM_ROUNDING * rap_epsilon(h->pattern.value_type);
}

static double allowed_units(const rap_hierarchy *h)
{
    return RAP_DRIFT_UNITS_IN_OCTAVE * log2(h->options.max_drift);
}

/* The rise is held to half an octave less, because cycles without a Krylov method would diverge
 * from a rise of 2 on. */
static rap_drift_job job_of(const rap_hierarchy *h, rap_finest_totals totals,
                            rap_drift_record record)
{
    const rap_operator *op = &h->levels->a;
    const int most_fall = (int)allowed_units(h) - 1;
    return (rap_drift_job){.a = op->matrix.csr,
                           .positions = rap_own_positions(op),
                           .sums = totals.sums,
                           .sizes = totals.sizes,
                           .rounding = rounding_of_sums(h),
                           .most_rise = (int16_t)(most_fall - RAP_DRIFT_UNITS_IN_OCTAVE / 2),
                           .most_fall = (int16_t)most_fall,
                           .record = record};
}

rap_status rap_allocate_drift_record(rap_arena *arena, const rap_hierarchy *h,
                                     rap_drift_record *record)
{
    const rap_local_csr a = h->levels->a.matrix.csr;
    record->entries = rap_allocate(arena, a.nnz, sizeof *record->entries);
    record->sums = rap_allocate(arena, a.rows, sizeof *record->sums);
    return rap_agree(h->ctx, arena->status);
}

bool rap_record_values(const rap_hierarchy *h, rap_finest_totals totals, rap_drift_record record)
{
    const rap_drift_job job = job_of(h, totals, record);
    const int64_t other_rows = rap_reuse_values(h->ctx, job.a)->record_values(&h->ctx->queue, job);
    return rap_count_of_ranks(h->ctx, other_rows) == 0;
}

/* The sum is of integers, and so the same on any number of ranks. */
bool rap_is_drift_small(const rap_hierarchy *h, rap_finest_totals totals, rap_drift_record record)
{
    const rap_drift_job job = job_of(h, totals, record);
    const double units = rap_reuse_values(h->ctx, job.a)->sum_drift(&h->ctx->queue, job);
    return rap_sum_of_ranks(h->ctx, units) <=
           TOLERATED_MEAN_FRACTION * allowed_units(h) * (double)h->levels->a.nnz;
}

bool rap_can_hide_drift(const rap_hierarchy *h)
{
    return h->is_unresolved || !(rap_condition(h) * rounding_of_sums(h) <= TOLERATED_ROUNDING);
}
