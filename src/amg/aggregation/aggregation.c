/* Smoothed and plain aggregation (Vanek, Mandel and Brezina, 1996). */
#include "amg/aggregation/smoothing.h"
#include "parallel/nodes.h"

#include <math.h>

typedef struct work {
    rap_unknowns unknowns;
    rap_node_graph graph;
    rap_aggregates aggregates;
} work;

/* Nodes of the job's block size, with its modes or else a constant for each unknown of a node. */
static rap_status first_unknowns(const rap_coarsening *job, rap_unknowns *unknowns)
{
    rap_context *ctx = job->kept->ctx;
    const rap_local_csr a = job->a->matrix.csr;
    const int64_t size = job->given.block_size;
    void *of_row = size > 1 ? rap_allocate_labels(job->scratch, a, a.rows) : NULL;
    const int64_t translations =
        job->given.modes.values && job->given.modes.count < size ? job->given.modes.count : size;
    unknowns->nodes = (rap_nodes){.count = a.rows / size,
                                  .of_row = of_row,
                                  .size = (int32_t)size,
                                  .translations = (int32_t)translations};
    unknowns->modes = job->given.modes;
    if (!job->given.modes.values)
        unknowns->modes = (rap_modes){size, rap_allocate_values(job->kept, a, a.rows * size)};
    RAP_TRY(job->scratch->status);
    RAP_TRY(job->kept->status);
    if (of_row)
        rap_operator_pattern(ctx, a)->label_blocks(&ctx->queue, a.rows, size, of_row);
    if (!job->given.modes.values)
        rap_aggregation_values(ctx, a)->constant_modes(&ctx->queue, a.rows, unknowns->modes);
    return RAP_SUCCESS;
}

/* A support that fixes only some of a node's unknowns leaves the node in an aggregate. P must be
 * zero in those rows, or their columns would make the next level nonsymmetric. */
static rap_status clear_fixed_rows(const rap_coarsening *job, rap_modes *modes)
{
    const rap_operator *a = job->a;
    const int64_t rows = a->matrix.rows.count;
    void *cleared = rap_allocate_values(job->kept, a->square, rows * modes->count);
    RAP_TRY(job->kept->status);
    rap_aggregation_values(a->ctx, a->square)
        ->clear_fixed_rows(&a->ctx->queue, rows, rap_own_values(a, a->diagonal.balance).values,
                           *modes, cleared);
    modes->values = cleared;
    return RAP_SUCCESS;
}

static rap_status keep_scalar_mode(const rap_coarsening *job, rap_unknowns *unknowns)
{
    const rap_index_map *map = &job->a->matrix.columns;
    const size_t size = rap_value_size(job->a->square.value_type);
    void *mode = rap_allocate_around(job->kept, map, size, unknowns->modes.values);
    RAP_TRY(job->kept->status);
    unknowns->nodes.mode = mode;
    return rap_fill_around(job->kept->ctx, map, size, unknowns->modes.values, mode);
}

static rap_status keep_node_modes(const rap_coarsening *job, rap_unknowns *unknowns)
{
    const rap_modes own = unknowns->modes;
    const size_t bytes = (size_t)own.count * rap_value_size(job->a->square.value_type);
    unknowns->nodes.modes.count = own.count;
    return rap_exchange_wide_halo(job->kept, &job->a->matrix.columns, bytes, own.values,
                                  &unknowns->nodes.modes.values);
}

static rap_status find_strength(rap_coarsening *job)
{
    work *w = job->work;
    rap_unknowns *unknowns = &w->unknowns;
    if (job->handover)
        *unknowns = *(const rap_unknowns *)job->handover;
    else
        RAP_TRY(first_unknowns(job, unknowns));
    if (unknowns->nodes.of_row && job->symmetry == RAP_HERMITIAN_IN_FREE_ROWS)
        RAP_TRY(clear_fixed_rows(job, &unknowns->modes));
    if (!unknowns->nodes.of_row && unknowns->modes.count == 1)
        RAP_TRY(keep_scalar_mode(job, unknowns));
    if (rap_are_nodes_of(job->a, unknowns->nodes))
        RAP_TRY(keep_node_modes(job, unknowns));
    RAP_TRY(rap_find_node_graph(job->scratch, job->a, unknowns->nodes, job->aggregation.threshold,
                                &w->graph));
    job->graph = w->graph.csr;
    return RAP_SUCCESS;
}

/* It counts nodes and not rows. Aggregates with no more rows than modes keep every row, but the
 * next ones are larger. */
static rap_status split(rap_coarsening *job)
{
    work *w = job->work;
    const rap_aggregate_rule rule = {job->aggregation.gap_fraction,
                                     job->options->rank_rows / w->unknowns.modes.count};
    RAP_TRY(
        rap_aggregate(job->scratch, job->a, w->unknowns.nodes, &w->graph, rule, &w->aggregates));
    job->points = w->graph.nodes.own.total;
    job->coarse_points = w->aggregates.map.own.total;
    return RAP_SUCCESS;
}

static rap_status interpolate_plainly(rap_coarsening *job)
{
    const work *w = job->work;
    return rap_make_tentative_p(job, &w->unknowns, &w->aggregates);
}

/* The transpose of a P that is smoothed upwind restricts from the wrong side, and the cycle
 * diverges. Convection gains on diffusion from level to level, so each is tested until one is skew.
 * Those below it count as skew too, though a one-way coupling at a wall fades from their measure.
 */
static rap_status interpolate_smoothly(rap_coarsening *job)
{
    work *w = job->work;
    if (job->symmetry == RAP_NONSYMMETRIC && !w->unknowns.is_skew)
        w->unknowns.is_skew = rap_operator_is_skew(job->a, job->vectors);
    RAP_TRY(interpolate_plainly(job));
    if (job->p.columns.own.total == 0)
        return RAP_SUCCESS;
    if (job->fallback > 0 || w->unknowns.is_skew) {
        job->note = job->fallback > 0 ? RAP_NOTE_LEAN_P : RAP_NOTE_UNSMOOTHED_P;
        return RAP_SUCCESS;
    }
    return rap_smooth_p(job, &w->unknowns);
}

/* A row of P has an entry for each mode. Where they outnumber a node's unknowns, the coarse blocks
 * are larger than A's too. */
static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    return (double)modes * fmax(1, (double)modes / options->block_size);
}

#define AGGREGATION_FIELDS                                                                         \
    .takes_complex = true, .takes_blocks = true, .takes_modes = true, .forms_nodes = true,         \
    .takes_weights_update = true, .needs_balance = true, .minds_scales = true,                     \
    .default_threshold = RAP_THRESHOLD_BY_MATRIX, .small_degree = 4, .large_degree = 3,            \
    .relative_cost = relative_cost, .work_bytes = sizeof(work), .find_strength = find_strength,    \
    .split = split

const rap_amg_method rap_smoothed_aggregation = {
    AGGREGATION_FIELDS, .name = "smoothed aggregation",      .has_renewals = true,
    .last_fallback = 1, .interpolate = interpolate_smoothly,
};

const rap_amg_method rap_plain_aggregation = {
    AGGREGATION_FIELDS,
    .name = "plain aggregation",
    .interpolate = interpolate_plainly,
};
