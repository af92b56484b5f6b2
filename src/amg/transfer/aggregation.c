/* Smoothed and plain aggregation. */
#include "amg/transfer/aggregation.h"

#include "amg/radius.h"
#include "amg/symmetry.h"
#include "parallel/nodes.h"

#include <math.h>

/* Nodes of the job's block size, with its modes or else a constant for each unknown of a node. */
static rap_status first_unknowns(const rap_transfer_job *job, rap_unknowns *unknowns)
{
    rap_context *ctx = job->kept->ctx;
    const rap_local_csr a = job->level->op.csr;
    const int64_t size = job->block_size;
    void *of_row = size > 1 ? rap_allocate_labels(job->scratch, a, a.rows) : NULL;
    const int64_t translations =
        job->modes.values && job->modes.count < size ? job->modes.count : size;
    unknowns->nodes = (rap_nodes){.count = a.rows / size,
                                  .of_row = of_row,
                                  .size = (int32_t)size,
                                  .translations = (int32_t)translations};
    unknowns->modes = job->modes;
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
    const rap_index_map *map = &job->level->op.columns;
    const size_t size = rap_value_size(job->level->a.value_type);
    void *mode = rap_allocate_around(job->kept, map, size, unknowns->modes.values);
    RAP_TRY(job->kept->status);
    unknowns->nodes.mode = mode;
    return rap_fill_around(job->kept->ctx, map, size, unknowns->modes.values, mode);
}

static rap_status keep_node_modes(const rap_transfer_job *job, rap_unknowns *unknowns)
{
    const rap_modes own = unknowns->modes;
    const size_t bytes = (size_t)own.count * rap_value_size(job->level->a.value_type);
    unknowns->nodes.modes.count = own.count;
    return rap_exchange_wide_halo(job->kept, &job->level->op.columns, bytes, own.values,
                                  &unknowns->nodes.modes.values);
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
    if (rap_are_nodes_of(job->level, unknowns->nodes))
        RAP_TRY(keep_node_modes(job, unknowns));
    RAP_TRY(rap_aggregate(job->scratch, job->level, unknowns->nodes,
                          job->options->strength_threshold,
                          job->options->rank_rows / unknowns->modes.count, aggregates));
    rap_end_phase(job->watch, RAP_PHASE_COARSENING);
    /* Aggregates with no more rows than modes keep every row, but the next ones are larger. */
    if (!rap_is_worthwhile(rap_count_of_ranks(job->kept->ctx, unknowns->nodes.count),
                           aggregates->map.own.total))
        return RAP_SUCCESS;
    return rap_tentative_transfer(job, unknowns, aggregates, transfer);
}

static rap_status build_plain(const rap_transfer_job *job, rap_transfer *transfer)
{
    rap_unknowns unknowns;
    rap_aggregates aggregates;
    return build_tentative(job, &unknowns, &aggregates, transfer);
}

static rap_status estimate_node_radius(const rap_transfer_job *job, double *radius)
{
    const rap_vec first = rap_new_vec(job->scratch, rap_row_shape(&job->level->op));
    const rap_vec second = rap_new_vec(job->scratch, first);
    RAP_TRY(job->scratch->status);
    *radius = rap_estimate_node_radius(job->level, first, second);
    return job->scratch->ctx->ranks.failure;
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
    double radius = 0;
    if (job->is_hermitian && rap_has_nodes(transfer->p.csr))
        RAP_TRY(estimate_node_radius(job, &radius));
    return radius > 0 ? rap_smooth_by_node(job, &unknowns, &aggregates, radius, transfer)
                      : rap_smooth_transfer(job, &unknowns, &aggregates, transfer);
}

static void renew(const rap_level *level)
{
    (level->transfer.is_by_node ? rap_renew_p_by_node : rap_renew_smoothed_p)(level);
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
    .takes_blocks = true,
    .takes_modes = true,
    .takes_weights_update = true,
    .balances_diagonal = true,
    .minds_scales = true,
    .default_threshold = 0.1,
    .degrees = {.small = 4, .large = 3, .large_dominant = 3},
    .advice =
        "try more iterations or more sweeps, a higher strength threshold for anisotropy, or a "
        "block size and a near-nullspace for a system of equations",
    .leanest = 1,
    .relative_cost = relative_cost,
    .build = build_smoothed,
    .renew = renew,
};

const rap_transfer_method rap_plain_aggregation = {
    .name = "plain aggregation",
    .takes_complex = true,
    .takes_blocks = true,
    .takes_modes = true,
    .takes_weights_update = true,
    .balances_diagonal = true,
    .minds_scales = true,
    .default_threshold = 0.1,
    .degrees = {.small = 4, .large = 3, .large_dominant = 3},
    .advice = "try smoothed aggregation, or more iterations",
    .relative_cost = relative_cost,
    .build = build_plain,
};
