/* Strength of connection; kernels/strength.h and kernels/influence.h have the definitions. */
#include "amg/coarsen/coarsen.h"

rap_status rap_find_strength(rap_arena *arena, const rap_operator *op, rap_local_csr a,
                             double threshold, double max_row_sum, rap_strength *strength)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_value_kernels *kernels = rap_coarsen_values(ctx, a);
    strength->graph = rap_csr_with_rows_of(a, a.cols);
    strength->graph.sorted = a.sorted;
    strength->cutoffs = rap_allocate_values(arena, a, a.rows);
    strength->weak_sums = rap_allocate_values(arena, a, a.rows);
    RAP_TRY(rap_allocate_offsets(arena, &strength->graph));
    kernels->count_strong(&ctx->queue, a, op->diagonal.positions, threshold, max_row_sum,
                          *strength);
    RAP_TRY(rap_complete_offsets(arena, "the strength graph", &strength->graph));
    kernels->fill_strong(&ctx->queue, a, *strength);
    return rap_exchange_values(op, strength->cutoffs);
}

rap_status rap_find_ties(rap_arena *arena, const rap_operator *op, double threshold,
                         rap_local_csr *graph)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = op->square;
    const rap_coarsen_value_kernels *kernels = rap_coarsen_values(ctx, a);
    double *cutoffs = rap_allocate(arena, a.rows, sizeof *cutoffs);
    int64_t longest_row = 0;
    *graph = rap_csr_with_rows_of(a, a.cols);
    RAP_TRY(rap_allocate_offsets(arena, graph));
    kernels->count_ties(&ctx->queue, a, op->diagonal.positions, threshold, cutoffs, *graph);
    RAP_TRY(rap_scan_offsets(ctx, "the strength graph", graph, &longest_row));
    graph->columns = rap_allocate_labels(arena, a, graph->nnz);
    RAP_TRY(arena->status);
    kernels->fill_ties(&ctx->queue, a, cutoffs, *graph);
    return RAP_SUCCESS;
}
