/* Smoothed and plain aggregation. */
#include "amg/transfer/aggregation.h"

#include "amg/symmetry.h"

#include <math.h>

/* Nodes of the job's block size, with its modes or else a constant for each unknown of a node. */
static rap_status first_unknowns(const rap_transfer_job *job, rap_unknowns *unknowns)
{
    rap_context *ctx = job->kept->ctx;
    const rap_view a = job->level->op.view;
    const int64_t size = job->block_size;
    void *of_row = size > 1 ? rap_allocate_labels(job->scratch, a, a.rows) : NULL;
    *unknowns = (rap_unknowns){{a.rows / size, of_row, NULL}, job->modes};
    if (!job->modes.values)
        unknowns->modes = (rap_modes){size, rap_allocate_values(job->kept, a, a.rows * size)};
    RAP_TRY(job->scratch->status);
    RAP_TRY(job->kept->status);
    if (of_row)
        rap_amg_pattern(ctx, a)->label_blocks(&ctx->queue, a.rows, size, of_row);
    if (!job->modes.values)
        rap_transfer_values(ctx, a)->constant_modes(&ctx->queue, a.rows, unknowns->modes);
    return RAP_SUCCESS;
}

static rap_status keep_scalar_mode(const rap_transfer_job *job, rap_unknowns *unknowns)
{
    const rap_space *space = &job->level->op.columns;
    const size_t size = rap_value_size(job->level->a.value_type);
    void *mode = rap_allocate_around(job->kept, space, size, unknowns->modes.values);
    RAP_TRY(job->kept->status);
    unknowns->nodes.mode = mode;
    return rap_fill_around(job->kept->ctx, space, size, unknowns->modes.values, mode);
}

static rap_status build_tentative(const rap_transfer_job *job, rap_unknowns *unknowns,
                                  rap_aggregates *aggregates, rap_transfer *transfer)
{
    if (job->handover)
        *unknowns = *(const rap_unknowns *)job->handover;
    else
        RAP_TRY(first_unknowns(job, unknowns));
    if (!unknowns->nodes.of_row && unknowns->modes.count == 1)
        RAP_TRY(keep_scalar_mode(job, unknowns));
    RAP_TRY(rap_aggregate(job->scratch, job->level, unknowns->nodes,
                          job->options->strength_threshold,
                          job->options->rank_rows / unknowns->modes.count, aggregates));
    rap_end_phase(job->watch, RAP_PHASE_COARSENING);
    /* Aggregates with no more rows than modes keep every row, but the next ones are larger. */
    if (!rap_is_worthwhile(rap_count_of_ranks(job->kept->ctx, unknowns->nodes.count),
                           aggregates->space.own.total))
        return RAP_SUCCESS;
    return rap_tentative_transfer(job, unknowns->modes, aggregates, transfer);
}

static rap_status build_plain(const rap_transfer_job *job, rap_transfer *transfer)
{
    rap_unknowns unknowns;
    rap_aggregates aggregates;
    return build_tentative(job, &unknowns, &aggregates, transfer);
}

/* The transpose of a P that is smoothed upwind restricts from the wrong side, and the cycle
 * diverges. Convection gains on diffusion from level to level, so each is asked. */
static rap_status build_smoothed(const rap_transfer_job *job, rap_transfer *transfer)
{
    rap_unknowns unknowns;
    rap_aggregates aggregates;
    RAP_TRY(build_tentative(job, &unknowns, &aggregates, transfer));
    if (transfer->p.columns.own.total == 0)
        return RAP_SUCCESS;
    if (job->leanness > 0) {
        transfer->note = RAP_NOTE_LEAN_P;
        return RAP_SUCCESS;
    }
    if (!job->is_hermitian) {
        const rap_vec scratch = rap_new_vec(job->scratch, job->level->spare);
        RAP_TRY(job->scratch->status);
        if (rap_level_is_skew(job->level, scratch)) {
            transfer->note = RAP_NOTE_UNSMOOTHED_P;
            return RAP_SUCCESS;
        }
    }
    return rap_smooth_transfer(job, &unknowns, &aggregates, transfer);
}

/* A row of P has an entry for each mode. Where they outnumber a node's unknowns, the coarse blocks
 * are larger than A's too. */
static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    return (double)modes * fmax(1, (double)modes / options->block_size);
}

const rap_transfer_method rap_smoothed_aggregation = {
    .name = "smoothed aggregation",
    .takes_complex = true,
    .takes_systems = true,
    .takes_weights_update = true,
    .balances_diagonal = true,
    .default_threshold = 0.1,
    .degrees = {.small = 4, .large = 3, .large_dominant = 3},
    .advice =
        "try more iterations or more sweeps, a higher strength threshold for anisotropy, or a "
        "block size and a near-nullspace for a system of equations",
    .leanest = 1,
    .relative_cost = relative_cost,
    .build = build_smoothed,
    .renew = rap_renew_smoothed_p,
};

const rap_transfer_method rap_plain_aggregation = {
    .name = "plain aggregation",
    .takes_complex = true,
    .takes_systems = true,
    .takes_weights_update = true,
    .balances_diagonal = true,
    .default_threshold = 0.1,
    .degrees = {.small = 4, .large = 3, .large_dominant = 3},
    .advice = "try smoothed aggregation, or more iterations",
    .relative_cost = relative_cost,
    .build = build_plain,
};
