/* Smoothed aggregation's P on a level with nodes; kernels/node_smoothing.h has the formula. A row
 * reaches the aggregates of its node's strong neighbours, and no others. */
#include "amg/aggregation/aggregation.h"
#include "parallel/nodes.h"

/* Over the largest eigenvalue. */
static const double DAMPING = 1.5;

static rap_status find_pattern(rap_coarsening *job, rap_local_csr graph,
                               rap_node_smoothing_job *state)
{
    rap_arena *scratch = job->scratch;
    rap_context *ctx = scratch->ctx;
    const rap_partition nodes = {.count = graph.rows - graph.skipped_before - graph.skipped_after};
    rap_operands patterns = {0};
    rap_local_csr sparse;
    rap_local_csr product;
    RAP_TRY(rap_count_sparse_rows(scratch, graph, job->a->matrix.rows.total / state->t.nodes.rows,
                                  &sparse));
    RAP_TRY(rap_allocate_entries(scratch, &sparse));
    rap_aggregation_values(ctx, graph)->fill_thinned(&ctx->queue, graph, sparse);
    if (rap_on_any_rank(ctx, sparse.nnz < graph.nnz))
        job->note = RAP_NOTE_UNSMOOTHED_P;
    patterns.a = rap_own_rows(sparse, nodes, &(rap_index_map){0}).csr;
    RAP_TRY(rap_node_pattern(scratch, state->t, &patterns.b));
    RAP_TRY(rap_multiply_patterns(scratch, &patterns, &product));
    return rap_expand_pattern(job->kept, "P", product, state->t.nodes, &state->p);
}

static void renew(const void *state, const rap_operator *op)
{
    rap_node_smoothing_job job = *(const rap_node_smoothing_job *)state;
    job.a = op->square;
    rap_aggregation_values(op->ctx, job.a)->smooth_by_node(&op->ctx->queue, job);
}

rap_status rap_smooth_by_node(rap_coarsening *job, const rap_unknowns *unknowns, double radius)
{
    rap_arena *kept = job->kept;
    const rap_operator *op = job->a;
    const rap_modes coarse = ((const rap_unknowns *)job->transfer.handover)->modes;
    rap_node_smoothing_job *state = rap_allocate_host(kept, 1, sizeof *state);
    void *coarse_modes = NULL;
    rap_extension t;
    RAP_TRY(kept->status);
    RAP_TRY(rap_extend(kept, &job->p, &op->matrix.columns, &t));
    RAP_TRY(rap_exchange_wide_halo(kept, &t.columns,
                                   (size_t)coarse.count * rap_value_size(op->square.value_type),
                                   coarse.values, &coarse_modes));
    *state = (rap_node_smoothing_job){.t = rap_refresh(kept->ctx, &t, job->p.csr),
                                      .node_inverses = op->diagonal.node_inverses,
                                      .modes = unknowns->nodes.modes.values,
                                      .coarse_modes = coarse_modes,
                                      .damping = DAMPING / radius};
    if (state->t.values != job->p.csr.values)
        rap_release_csr(kept, &job->p.csr);
    RAP_TRY(find_pattern(job, job->graph, state));
    job->transfer.renewal.run = renew;
    job->transfer.renewal.state = state;
    renew(state, op);
    const rap_dist_matrix p = {.csr = state->p, .rows = op->matrix.rows, .columns = t.columns};
    return rap_finalize(kept, &p, t.columns.own, &job->p);
}
