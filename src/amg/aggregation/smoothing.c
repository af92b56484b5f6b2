/* One Jacobi sweep on the tentative prolongator: P = T - w M A T, with w = 3 / (2 rho(M A)).
 *
 * M has the inverses of the diagonal blocks if A has nodes and is Hermitian in its free rows, and
 * else that of the l1 diagonal. Either way rho moves little when the coefficients do. So it is
 * estimated once, and renewing P takes one pass over A. */
#include "amg/aggregation/smoothing.h"

#include "amg/operator/lanczos.h"
#include "parallel/nodes.h"

/* Over the estimate of rho. On Poisson and elasticity this takes an iteration less than the usual
 * 4/3. */
static const double DAMPING = 1.5;

/* A row this many times the mean, and this long, is not smoothed: it would reach every aggregate,
 * and make the coarse operator dense. */
enum { DENSE_ROW_FACTOR = 16, MIN_DENSE_ROW = 256 };

static void choose_scaling(const rap_coarsening *job, rap_jacobi_job *jacobi)
{
    const rap_operator *op = job->a;
    const bool may_use_blocks = job->symmetry != RAP_NONSYMMETRIC && rap_has_nodes(jacobi->t);
    const double of_blocks = may_use_blocks ? rap_estimate_node_radius(op, job->vectors) : 0;
    const bool uses_blocks = of_blocks > 0;
    jacobi->diagonal = op->diagonal;
    jacobi->scale_block_size = uses_blocks ? jacobi->t.nodes.rows : 1;
    jacobi->damping =
        DAMPING / (uses_blocks ? of_blocks : rap_estimate_l1_radius(op, job->vectors));
}

/* The pattern of `graph`, with only the diagonal left of each row of over *longest entries. */
static rap_status drop_dense_rows(rap_coarsening *job, rap_local_csr graph, int64_t all_rows,
                                  int64_t *longest, rap_local_csr *sparse)
{
    rap_context *ctx = job->a->ctx;
    *longest = MIN_DENSE_ROW + DENSE_ROW_FACTOR * rap_count_of_ranks(ctx, graph.nnz) / all_rows;
    *sparse = graph;
    if (!rap_has_longer_rows(ctx, graph, *longest))
        return ctx->ranks.failure;
    job->note = RAP_NOTE_UNSMOOTHED_P;
    *sparse = rap_csr_with_rows_of(graph, graph.cols);
    RAP_TRY(rap_allocate_offsets(job->scratch, sparse));
    rap_aggregation_values(ctx, graph)->count_sparse(&ctx->queue, graph, *longest, *sparse);
    RAP_TRY(rap_complete_offsets(job->scratch, "the smoothing of P", sparse));
    rap_aggregation_values(ctx, graph)->fill_sparse(&ctx->queue, graph, *sparse);
    return RAP_SUCCESS;
}

static rap_status limit_reach(rap_coarsening *job, rap_local_csr t, rap_local_csr *pattern)
{
    rap_context *ctx = job->a->ctx;
    const rap_local_csr full = *pattern;
    const rap_reach_job reach = {.graph = job->graph,
                                 .t = t,
                                 .full = full,
                                 .ties = rap_allocate(job->scratch, full.nnz, sizeof(double)),
                                 .most = job->aggregation.most_aggregates};
    *pattern = rap_csr_like(full, full.rows, full.cols);
    pattern->sorted = true;
    RAP_TRY(rap_allocate_offsets(job->scratch, pattern));
    rap_aggregation_values(ctx, full)->count_reach(&ctx->queue, reach, *pattern);
    RAP_TRY(rap_complete_offsets(job->scratch, "P", pattern));
    rap_aggregation_values(ctx, full)->fill_reach(&ctx->queue, reach, *pattern);
    return RAP_SUCCESS;
}

/* With the modes at hand, a row reaches only the aggregates of its strong neighbours. */
static rap_status find_pattern(rap_coarsening *job, rap_jacobi_job *jacobi)
{
    const rap_local_csr graph = jacobi->modes ? job->graph : job->a->square;
    const rap_partition own = {.count = graph.rows - graph.skipped_before - graph.skipped_after};
    const int64_t all_rows = jacobi->modes ? job->points : job->a->matrix.rows.total;
    rap_operands patterns = {.b = jacobi->t};
    rap_local_csr of_nodes;
    RAP_TRY(drop_dense_rows(job, graph, all_rows, &jacobi->longest_row, &patterns.a));
    patterns.a = rap_own_rows(patterns.a, own, &(rap_index_map){0}).csr;
    patterns.a.nodes = (rap_node_shape){0};
    if (!rap_has_nodes(jacobi->t)) {
        RAP_TRY(rap_multiply_patterns(job->kept, &patterns, &jacobi->p));
        jacobi->p.values = rap_allocate_values(job->kept, jacobi->p, jacobi->p.nnz);
        return job->kept->status;
    }
    RAP_TRY(rap_node_pattern(job->scratch, jacobi->t, &patterns.b));
    RAP_TRY(rap_multiply_patterns(job->scratch, &patterns, &of_nodes));
    if (job->aggregation.most_aggregates > 0)
        RAP_TRY(limit_reach(job, patterns.b, &of_nodes));
    return rap_expand_pattern(job->kept, "P", of_nodes, jacobi->t.nodes, &jacobi->p);
}

/* They can be kept if every row of T has one entry for each mode, or none. */
static rap_status take_modes(rap_coarsening *job, rap_nodes nodes, const rap_index_map *columns,
                             rap_jacobi_job *jacobi)
{
    const rap_modes coarse = ((const rap_unknowns *)job->transfer.handover)->modes;
    const size_t bytes = (size_t)coarse.count * rap_value_size(jacobi->t.value_type);
    void *coarse_modes = NULL;
    jacobi->modes = rap_has_nodes(jacobi->t) ? nodes.modes.values : nodes.mode;
    if (!jacobi->modes)
        return RAP_SUCCESS;
    RAP_TRY(rap_exchange_wide_halo(job->kept, columns, bytes, coarse.values, &coarse_modes));
    jacobi->coarse_modes = coarse_modes;
    jacobi->mode_count = (int32_t)coarse.count;
    return RAP_SUCCESS;
}

/* A row of T has consecutive columns, so a renewal needs only the first. */
static rap_status keep_first_columns(rap_arena *kept, rap_jacobi_job *jacobi)
{
    void *columns = rap_allocate_labels(kept, jacobi->t, jacobi->t.rows);
    RAP_TRY(kept->status);
    rap_aggregation_values(kept->ctx, jacobi->t)
        ->list_first_columns(&kept->ctx->queue, jacobi->t, columns);
    jacobi->first_columns = columns;
    rap_release_columns(kept, &jacobi->t);
    return RAP_SUCCESS;
}

static void renew(const void *state, const rap_operator *op)
{
    rap_jacobi_job jacobi = *(const rap_jacobi_job *)state;
    jacobi.a = op->square;
    rap_aggregation_values(op->ctx, jacobi.a)->smooth_p(&op->ctx->queue, jacobi);
}

rap_status rap_smooth_p(rap_coarsening *job, const rap_unknowns *unknowns)
{
    rap_arena *kept = job->kept;
    const rap_operator *op = job->a;
    rap_jacobi_job *jacobi = rap_allocate_host(kept, 1, sizeof *jacobi);
    rap_extension t;
    RAP_TRY(kept->status);
    RAP_TRY(rap_extend(kept, &job->p, &op->matrix.columns, &t));
    *jacobi = (rap_jacobi_job){.t = rap_refresh(op->ctx, &t, job->p.csr)};
    if (jacobi->t.values != job->p.csr.values)
        rap_release_csr(kept, &job->p.csr);
    choose_scaling(job, jacobi);
    RAP_TRY(take_modes(job, unknowns->nodes, &t.columns, jacobi));
    RAP_TRY(find_pattern(job, jacobi));
    RAP_TRY(keep_first_columns(kept, jacobi));
    job->transfer.renewal = (rap_renewal){.run = renew, .state = jacobi};
    renew(jacobi, op);
    const rap_dist_matrix p = {.csr = jacobi->p, .rows = op->matrix.rows, .columns = t.columns};
    return rap_finalize(kept, &p, t.columns.own, &job->p);
}
