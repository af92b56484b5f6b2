/* Classical AMG (Ruge and Stueben, 1987): strength, a PMIS splitting, and extended+i interpolation
 * with truncation. A level that is coarsened aggressively has coarse points that are further apart,
 * and an interpolation of its own. In a system, only rows of the same kind are coarsened and
 * interpolated together. */
#include "amg/classical/classical.h"

#include "amg/classical/interpolation.h"
#include "amg/operator/kinds.h"

#include <math.h>

/* The most entries in a row of P, by fallback level. With one, no level has more entries than the
 * last. */
static const int32_t MOST_ENTRIES[RAP_CLASSICAL_FALLBACKS + 1] = {INT32_MAX, 2, 1};

typedef struct work {
    rap_strength strength;
    rap_numbering numbering;
} work;

/* A system's handover is the kinds of its own rows. */
static rap_status find_kinds(rap_coarsening *job)
{
    rap_transfer *transfer = &job->transfer;
    RAP_TRY(job->handover ? rap_inherit_kinds(job->kept, job->scratch, job->a, job->finer_r,
                                              job->handover, &transfer->kinds)
                          : rap_kinds_of_points(job->kept, job->a, job->given.block_size,
                                                job->given.kinds, &transfer->kinds));
    if (transfer->kinds)
        transfer->handover =
            rap_own_items(&job->a->matrix.columns, sizeof *transfer->kinds, transfer->kinds);
    return RAP_SUCCESS;
}

static rap_status find_strength(rap_coarsening *job)
{
    work *w = job->work;
    rap_local_csr a = job->a->square;
    RAP_TRY(find_kinds(job));
    if (job->transfer.kinds)
        RAP_TRY(rap_uncouple(job->scratch, job->a, job->transfer.kinds, &a.values));
    RAP_TRY(rap_find_strength(job->scratch, job->a, a, job->options->strength_threshold,
                              job->options->max_row_sum, &w->strength));
    if (job->transfer.kinds)
        rap_release(job->scratch, a.values);
    job->graph = w->strength.graph;
    return RAP_SUCCESS;
}

static rap_status number_points(rap_coarsening *job, rap_splitting splitting)
{
    work *w = job->work;
    const rap_index_map *points = &job->a->matrix.columns;
    RAP_TRY(rap_number_coarse_points(job->scratch, points, job->graph, splitting, &w->numbering));
    job->points = points->own.total;
    job->coarse_points = w->numbering.coarse.own.total;
    return RAP_SUCCESS;
}

static rap_status split(rap_coarsening *job)
{
    rap_splitting splitting;
    RAP_TRY((job->choices.is_aggressive ? rap_split_aggressively : rap_split_by_pmis)(
        job->scratch, &job->a->matrix.columns, job->graph, &splitting));
    return number_points(job, splitting);
}

static rap_status interpolate(rap_coarsening *job)
{
    const work *w = job->work;
    if (job->choices.interpolation_entries > MOST_ENTRIES[job->fallback]) {
        job->choices.interpolation_entries = MOST_ENTRIES[job->fallback];
        job->note = RAP_NOTE_LEAN_P;
    }
    RAP_TRY((job->choices.is_aggressive ? rap_interpolate_aggressively : rap_interpolate_extended)(
        job, w->strength, w->numbering, &job->p));
    return rap_merge_and_finalize(job->kept, job->scratch, job->options->rank_rows, &job->p);
}

rap_status rap_interpolate_for_splitting(rap_coarsening *job, const uint8_t *is_coarse)
{
    rap_splitting splitting;
    RAP_TRY(rap_allocate_work(&rap_classical, job));
    RAP_TRY(find_strength(job));
    RAP_TRY(rap_split_as_given(job->scratch, &job->a->matrix.columns, job->graph, is_coarse,
                               &splitting));
    RAP_TRY(number_points(job, splitting));
    return interpolate(job);
}

/* The products grow as the square of P's rows. Without truncation there is in effect no bound. */
static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    (void)modes;
    return pow(fmax(1, (double)rap_usual_entries(options) / RAP_DEFAULT_INTERPOLATION_ENTRIES), 2);
}

const rap_amg_method rap_classical = {
    .name = "classical AMG",
    .takes_blocks = true,
    .takes_kinds = true,
    .minds_scales = true,
    .default_threshold = RAP_CLASSICAL_THRESHOLD,
    .small_degree = 2,
    .large_degree = 2,
    .last_fallback = RAP_CLASSICAL_FALLBACKS,
    .relative_cost = relative_cost,
    .work_bytes = sizeof(work),
    .find_strength = find_strength,
    .split = split,
    .interpolate = interpolate,
};
