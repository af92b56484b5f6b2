/* Classical AMG: strength, PMIS, and extended+i interpolation with truncation; or, on a level that
 * is coarsened aggressively, points that are further apart and multipass interpolation. */
#include "amg/diagonal.h"
#include "amg/transfer/interpolation.h"
#include "amg/transfer/kinds.h"

#include <math.h>

/* The most entries in a row of P, by leanness. With one, no level has more entries than the last.
 */
static const int32_t MOST_ENTRIES[] = {INT32_MAX, 2, 1};

/* Aggressive coarsening trades the second level for more smoothing on the first. That pays if the
 * first has short rows, for which the second would be larger than itself, or rows of one length,
 * which are cheap to smooth. On an uneven mesh of 17 entries a row, an H100's step is 13% longer.
 */
static bool has_cheap_rows(const rap_level *level)
{
    const int64_t mean = level->nnz / level->op.rows.total + 1;
    return rap_has_short_rows(level) ||
           !rap_has_longer_rows(level->arena.ctx, level->op.csr, mean + mean / 4);
}

/* The finest level of a large diffusion problem, which converges with a cheaper P too. */
static bool is_large_diffusion(const rap_transfer_job *job)
{
    const rap_amg_options *options = job->options;
    return job->level->number == 0 && job->level->nnz >= RAP_LARGE_LEVEL && job->is_hermitian &&
           job->block_size == 1 && !job->kinds && options->smoother == RAP_SMOOTHER_CHEBYSHEV &&
           options->sweeps != 1 && rap_is_diagonally_dominant(job->level);
}

static bool coarsens_aggressively(const rap_transfer_job *job, rap_local_csr graph)
{
    const int32_t levels = job->options->aggressive_levels;
    const bool is_wanted = levels == 0 ? is_large_diffusion(job) && has_cheap_rows(job->level)
                                       : job->level->number < levels;
    return is_wanted && !rap_has_hubs(job->scratch->ctx, &job->level->op.columns, graph);
}

/* With long rows, an entry fewer makes the second level a quarter sparser, for half an iteration.
 */
static bool takes_thin_p(const rap_transfer_job *job, bool is_aggressive)
{
    return job->options->interpolation_entries == 0 && !is_aggressive &&
           !rap_has_short_rows(job->level) && is_large_diffusion(job);
}

static rap_status build(const rap_transfer_job *job, rap_transfer *transfer)
{
    const rap_amg_options *options = job->options;
    const rap_index_map *points = &job->level->op.columns;
    rap_strength strength;
    rap_splitting splitting;
    rap_numbering numbering;
    RAP_TRY(rap_find_strength_by_kind(job, &strength, transfer));
    const bool is_aggressive = coarsens_aggressively(job, strength.graph);
    RAP_TRY((is_aggressive ? rap_split_aggressively
                           : rap_split_by_pmis)(job->scratch, points, strength.graph, &splitting));
    RAP_TRY(rap_number_coarse_points(job->scratch, points, strength.graph, splitting, &numbering));
    rap_end_phase(job->watch, RAP_PHASE_COARSENING);
    if (!rap_is_worthwhile(points->own.total, numbering.coarse.own.total))
        return RAP_SUCCESS;
    transfer->is_thin = takes_thin_p(job, is_aggressive);
    int32_t entries = rap_usual_entries(options) - transfer->is_thin;
    if (entries > MOST_ENTRIES[job->leanness]) {
        entries = MOST_ENTRIES[job->leanness];
        transfer->note = RAP_NOTE_LEAN_P;
    }
    transfer->is_aggressive = is_aggressive;
    return (is_aggressive ? rap_interpolate_in_passes : rap_interpolate)(
        job, strength, numbering, entries, options->rank_rows, &transfer->p);
}

/* The products grow as the square of P's rows. Without truncation there is in effect no bound. */
static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    (void)modes;
    return pow(fmax(1, (double)rap_usual_entries(options) / RAP_DEFAULT_INTERPOLATION_ENTRIES), 2);
}

const rap_transfer_method rap_classical = {
    .name = "classical AMG",
    .takes_blocks = true,
    .takes_kinds = true,
    .minds_scales = true,
    /* Stretched bilinear and trilinear elements tie a node to its diagonal neighbours by a quarter
     * of its strongest link, or a little more. Those must be weak. */
    .default_threshold = 0.27,
    /* poisson5, poisson7 and diffusion3d take an iteration or two more at degree 1, for half the
     * cost. */
    .degrees = {.small = 2, .large = 2, .large_dominant = 1},
    .advice = "try more iterations or more sweeps, a higher strength threshold for anisotropy, or "
              "aggregation with a block size and a near-nullspace for a system of equations",
    .leanest = RAP_COUNT(MOST_ENTRIES) - 1,
    .relative_cost = relative_cost,
    .build = build,
};
