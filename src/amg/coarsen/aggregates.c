/* Groups a level's nodes into aggregates. */
#include "amg/coarsen/coarsen.h"
#include "amg/labels.h"

#include <math.h>

/* Roots chosen in hashed order leave wide gaps, and aggregates that swallowed those would be large
 * and ragged. A node in a gap with this many free neighbours starts an aggregate of its own. */
enum { NEIGHBOURS_OF_FIRST_ROOTS = 1, NEIGHBOURS_OF_SECOND_ROOTS = 3 };

/* Adds up the strengths between the rows of each pair of nodes. */
static rap_status sum_over_nodes(rap_arena *arena, rap_nodes nodes, rap_view *strengths)
{
    rap_view of_row;
    RAP_TRY(rap_label_matrix(arena, *strengths, nodes.of_row, nodes.count, &of_row));
    rap_triple_product plan = {0};
    rap_allowance no_schedule = {RAP_NONE, INFINITY};
    rap_view summed;
    const rap_status status =
        rap_triple_plan(&plan, NULL, *strengths, of_row, &no_schedule, arena, &summed);
    if (status == RAP_SUCCESS) {
        rap_triple_transpose_values(&plan, of_row);
        rap_triple_compute(&plan, NULL, *strengths, of_row, summed);
        rap_release(arena, strengths->values);
        *strengths = summed;
    }
    rap_triple_reset(arena->ctx, &plan);
    return status;
}

static rap_status make_graph(rap_arena *arena, const rap_level *level, rap_nodes nodes,
                             double threshold, rap_view *graph)
{
    rap_context *ctx = arena->ctx;
    const rap_view a = level->a;
    const rap_coarsen_value_kernels *kernels = rap_coarsen_values(ctx, a);
    rap_view strengths = a;
    strengths.values = rap_allocate_values(arena, a, a.nnz);
    void *cutoffs = rap_allocate_values(arena, a, nodes.count);
    *graph = rap_view_like(a, nodes.count, nodes.count);
    RAP_TRY(rap_allocate_offsets(arena, graph));
    kernels->edge_strengths(&ctx->queue, a, level->diagonal, nodes.mode, strengths.values);
    if (nodes.of_row)
        RAP_TRY(sum_over_nodes(arena, nodes, &strengths));
    kernels->find_cutoffs(&ctx->queue, strengths, threshold, cutoffs);
    kernels->count_edges(&ctx->queue, strengths, cutoffs, *graph);
    RAP_TRY(rap_complete_offsets(arena, "the strength graph", graph));
    kernels->fill_edges(&ctx->queue, strengths, cutoffs, *graph);
    rap_release(arena, strengths.values);
    return RAP_SUCCESS;
}

/* Makes aggregates of roots and their neighbours, among the nodes that have none yet. */
static rap_status add_aggregates(rap_arena *arena, rap_view graph, int min_neighbours, void *labels,
                                 int64_t *count)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, graph);
    uint32_t *keys = rap_allocate(arena, graph.rows, sizeof *keys);
    uint32_t *nearby = rap_allocate(arena, graph.rows, sizeof *nearby);
    void *numbers = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    rap_fill(ctx, nearby, 1, (size_t)graph.rows * sizeof *nearby);
    kernels->start_roots(&ctx->queue, graph, labels, min_neighbours, keys);
    while (kernels->root_round(&ctx->queue, graph, labels, keys, nearby) > 0) {
    }
    kernels->mark_chosen(&ctx->queue, graph.rows, keys, numbers);
    int64_t added = 0;
    RAP_TRY(rap_scan(ctx, numbers, graph.rows, rap_offset_size(graph.index_type), &added));
    kernels->label_roots(&ctx->queue, graph, numbers, *count, labels);
    *count += added;
    return RAP_SUCCESS;
}

rap_status rap_aggregate(rap_arena *arena, const rap_level *level, rap_nodes nodes,
                         double threshold, rap_aggregates *aggregates)
{
    rap_context *ctx = arena->ctx;
    const rap_view a = level->a;
    rap_view graph;
    int64_t count = 0;
    void *labels = rap_allocate_labels(arena, a, nodes.count);
    void *joined = rap_allocate_labels(arena, a, nodes.count);
    void *of_row = nodes.of_row ? rap_allocate_labels(arena, a, a.rows) : joined;
    RAP_TRY(arena->status);
    RAP_TRY(make_graph(arena, level, nodes, threshold, &graph));
    rap_fill(ctx, labels, 0xff, (size_t)nodes.count * rap_column_size(a.index_type));
    RAP_TRY(add_aggregates(arena, graph, NEIGHBOURS_OF_FIRST_ROOTS, labels, &count));
    RAP_TRY(add_aggregates(arena, graph, NEIGHBOURS_OF_SECOND_ROOTS, labels, &count));
    rap_coarsen_values(ctx, a)->join_aggregates(&ctx->queue, graph, labels, joined);
    if (nodes.of_row)
        rap_amg_pattern(ctx, a)->compose_labels(&ctx->queue, a.rows, joined, nodes.of_row, of_row);
    *aggregates = (rap_aggregates){count, of_row, graph};
    return RAP_SUCCESS;
}
