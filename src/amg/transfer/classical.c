/* Classical AMG: strength, PMIS, and extended+i interpolation with truncation. */
#include "amg/transfer/interpolation.h"

static rap_status build(const rap_transfer_job *job, rap_transfer *transfer)
{
    const rap_amg_options *options = job->options;
    rap_strength strength;
    rap_splitting splitting;
    rap_numbering numbering;
    RAP_TRY(rap_find_strength(job->scratch, job->level, options->strength_threshold,
                              options->max_row_sum, &strength));
    RAP_TRY(rap_split_by_pmis(job->scratch, strength.graph, &splitting));
    RAP_TRY(rap_number_coarse_points(job->scratch->ctx, strength.graph, splitting, &numbering));
    rap_end_phase(job->watch, RAP_PHASE_COARSENING);
    if (!rap_is_worthwhile(job->level->a.rows, numbering.count))
        return RAP_SUCCESS;
    return rap_interpolate(job, strength, numbering, options->interpolation_entries, &transfer->p);
}

const rap_transfer_method rap_classical = {
    .name = "classical AMG",
    .default_threshold = 0.25,
    /* poisson5, poisson7 and diffusion3d take an iteration or two more at degree 1, for half the
     * cost. */
    .degrees = {.small = 2, .large = 2, .large_dominant = 1},
    .advice = "try more iterations or more sweeps, a higher strength threshold for anisotropy, or "
              "aggregation with a block size and a near-nullspace for a system of equations",
    .build = build,
};
