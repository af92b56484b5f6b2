/* Smoothed aggregation's P on a level with nodes; kernels/node_smoothing.h has the formula. A row
 * reaches the aggregates of its node's strong neighbours, and no others. */
#include "amg/transfer/aggregation.h"
#include "parallel/nodes.h"

/* Over the largest eigenvalue. */
static const double DAMPING = 1.5;

static rap_status find_pattern(const rap_transfer_job *job, rap_local_csr graph,
                               rap_node_smoothing_job *state, rap_transfer *transfer)
{
    rap_arena *scratch = job->scratch;
    rap_context *ctx = scratch->ctx;
    const rap_partition nodes = {.count = graph.rows - graph.skipped_before - graph.skipped_after};
    rap_operands patterns = {0};
    rap_local_csr sparse;
    rap_local_csr product;
    RAP_TRY(rap_count_sparse_rows(scratch, graph, job->level->op.rows.total / state->t.nodes.rows,
                                  &sparse));
    RAP_TRY(rap_allocate_entries(scratch, &sparse));
    rap_transfer_values(ctx, graph)->fill_thinned(&ctx->queue, graph, sparse);
    if (rap_on_any_rank(ctx, sparse.nnz < graph.nnz))
        transfer->note = RAP_NOTE_UNSMOOTHED_P;
    patterns.a = rap_own_rows(sparse, nodes, &(rap_index_map){0}).csr;
    RAP_TRY(rap_node_pattern(scratch, state->t, &patterns.b));
    RAP_TRY(rap_multiply_patterns(scratch, &patterns, &product));
    return rap_expand_pattern(job->kept, "P", product, state->t.nodes, &state->p);
}

static void compute_p(const rap_level *level, rap_node_smoothing_job job)
{
    rap_context *ctx = level->arena.ctx;
    job.a = level->a;
    rap_transfer_values(ctx, job.a)->smooth_by_node(&ctx->queue, job);
}

rap_status rap_smooth_by_node(const rap_transfer_job *job, const rap_unknowns *unknowns,
                              const rap_aggregates *aggregates, double radius,
                              rap_transfer *transfer)
{
    rap_arena *kept = job->kept;
    const rap_level *level = job->level;
    const rap_modes coarse = ((const rap_unknowns *)transfer->handover)->modes;
    rap_node_smoothing_job *state = rap_allocate_host(kept, 1, sizeof *state);
    void *coarse_modes = NULL;
    rap_extension t;
    RAP_TRY(kept->status);
    RAP_TRY(rap_extend(kept, &transfer->p, &level->op.columns, &t));
    RAP_TRY(rap_exchange_wide_halo(kept, &t.columns,
                                   (size_t)coarse.count * rap_value_size(level->a.value_type),
                                   coarse.values, &coarse_modes));
    *state = (rap_node_smoothing_job){.t = rap_refresh(kept->ctx, &t, transfer->p.csr),
                                      .node_inverses = level->diagonal.node_inverses,
                                      .modes = unknowns->nodes.modes.values,
                                      .coarse_modes = coarse_modes,
                                      .damping = DAMPING / radius};
    if (state->t.values != transfer->p.csr.values)
        rap_release_csr(kept, &transfer->p.csr);
    RAP_TRY(find_pattern(job, aggregates->graph, state, transfer));
    transfer->renewal = state;
    transfer->is_by_node = true;
    compute_p(level, *state);
    const rap_dist_matrix p = {.csr = state->p, .rows = level->op.rows, .columns = t.columns};
    return rap_finalize(kept, &p, t.columns.own, &transfer->p);
}

void rap_renew_p_by_node(const rap_level *level)
{
    compute_p(level, *(const rap_node_smoothing_job *)level->transfer.renewal);
}
