/* Groups a level's nodes into aggregates. */
#include "amg/coarsen/coarsen.h"
#include "amg/coarsen/distant.h"
#include "amg/operator/labels.h"
#include "galerkin/driver.h"
#include "parallel/nodes.h"

/* Roots chosen in hashed order leave wide gaps, and aggregates that swallowed those would be large
 * and ragged. A node in a gap with this many free neighbours starts an aggregate of its own. */
enum { NEIGHBOURS_OF_FIRST_ROOTS = 1, NEIGHBOURS_OF_SECOND_ROOTS = 3 };

/* Adds up the strengths between the rows of each pair of nodes. */
static rap_status sum_over_nodes(rap_arena *arena, rap_galerkin_plan *plan, const rap_operator *op,
                                 rap_nodes nodes, rap_node_graph *strengths)
{
    const rap_dist_matrix by_rows =
        rap_own_rows(strengths->csr, op->matrix.rows, &op->matrix.columns);
    rap_allowance no_schedule = rap_allow_schedules(RAP_NONE);
    rap_index_map own_nodes = {0};
    rap_dist_matrix of_row;
    rap_transposition members;
    rap_dist_matrix summed;
    RAP_TRY(rap_make_partition(arena, nodes.count, &own_nodes.own));
    RAP_TRY(rap_class_members(arena, &by_rows, nodes.of_row, &own_nodes, 0, &of_row, &members));
    RAP_TRY(
        rap_plan_galerkin(plan, &members.result, &by_rows, &of_row, &no_schedule, arena, &summed));
    rap_adjoint_values(arena->ctx, &members, of_row.csr);
    rap_galerkin_take_p(plan, of_row.csr);
    rap_compute_galerkin(plan, members.result.csr, by_rows.csr, of_row.csr, summed.csr);
    rap_release(arena, by_rows.csr.values);
    strengths->nodes = summed.columns;
    return rap_square_csr(arena, &summed, &strengths->csr);
}

static size_t real_size_of(rap_local_csr a)
{
    return rap_is_single(a.value_type) ? sizeof(float) : sizeof(double);
}

static rap_status find_row_strengths(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                                     rap_edge_cutoffs cutoffs, rap_node_graph *strengths)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = op->square;
    *strengths = (rap_node_graph){a, op->matrix.columns};
    strengths->csr.nodes = (rap_node_shape){0};
    strengths->csr.values = rap_allocate_values(arena, a, a.nnz);
    RAP_TRY(arena->status);
    rap_coarsen_values(ctx, a)->edge_strengths(&ctx->queue, a, op->diagonal, nodes.mode,
                                               strengths->csr.values, cutoffs);
    return RAP_SUCCESS;
}

/* For nodes that are not those of A. */
static rap_status find_summed_strengths(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                                        rap_node_graph *strengths)
{
    rap_galerkin_plan plan = {0};
    RAP_TRY(find_row_strengths(arena, op, nodes, (rap_edge_cutoffs){0}, strengths));
    const rap_status status = sum_over_nodes(arena, &plan, op, nodes, strengths);
    rap_reset_galerkin(arena->ctx, &plan);
    return status;
}

static rap_status find_block_strengths(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                                       rap_node_graph *strengths)
{
    rap_context *ctx = arena->ctx;
    rap_local_csr *csr = &strengths->csr;
    RAP_TRY(rap_map_of_nodes(arena, &op->matrix.columns, nodes.size, &strengths->nodes));
    RAP_TRY(rap_connect(arena, 0, &strengths->nodes));
    RAP_TRY(rap_node_pattern(arena, op->square, csr));
    csr->values = rap_allocate_values(arena, *csr, csr->nnz);
    const rap_node_strength_job job = {.a = op->square,
                                       .strengths = *csr,
                                       .diagonal = op->diagonal,
                                       .modes = nodes.modes,
                                       .translations = nodes.translations,
                                       .pulls = rap_allocate(arena, csr->nnz, sizeof(double))};
    RAP_TRY(arena->status);
    rap_coarsen_values(ctx, op->square)->node_strengths(&ctx->queue, job);
    rap_release(arena, job.pulls);
    return RAP_SUCCESS;
}

static rap_status find_strengths(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                                 rap_node_graph *strengths, rap_edge_cutoffs *cutoffs)
{
    rap_context *ctx = arena->ctx;
    if (nodes.of_row)
        RAP_TRY((rap_are_nodes_of(op, nodes) ? find_block_strengths
                                             : find_summed_strengths)(arena, op, nodes, strengths));
    const int64_t rows = nodes.of_row ? strengths->csr.rows : op->square.rows;
    cutoffs->of_row = rap_allocate(arena, rows, real_size_of(op->square));
    RAP_TRY(arena->status);
    if (!nodes.of_row)
        return find_row_strengths(arena, op, nodes, *cutoffs, strengths);
    rap_coarsen_values(ctx, op->square)->find_cutoffs(&ctx->queue, strengths->csr, *cutoffs);
    return RAP_SUCCESS;
}

rap_status rap_find_node_graph(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                               double threshold, rap_node_graph *graph)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_value_kernels *kernels = rap_coarsen_values(ctx, op->square);
    rap_edge_cutoffs cutoffs = {.threshold = threshold};
    RAP_TRY(find_strengths(arena, op, nodes, graph, &cutoffs));
    const rap_local_csr strengths = graph->csr;
    graph->csr = rap_csr_with_rows_of(strengths, strengths.cols);
    RAP_TRY(rap_allocate_offsets(arena, &graph->csr));
    RAP_TRY(rap_exchange_halo(ctx, &graph->nodes, real_size_of(strengths), cutoffs.of_row));
    kernels->count_edges(&ctx->queue, strengths, cutoffs.of_row, graph->csr);
    RAP_TRY(rap_complete_offsets(arena, "the strength graph", &graph->csr));
    kernels->fill_edges(&ctx->queue, strengths, cutoffs.of_row, graph->csr);
    rap_release(arena, strengths.values);
    return RAP_SUCCESS;
}

/* Makes aggregates of roots and their neighbours, among the nodes that have none yet. Of a ghost's
 * label only the sign has a meaning. */
static rap_status add_aggregates(rap_arena *arena, const rap_node_graph *graph, rap_root_rule rule,
                                 void *labels)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr csr = graph->csr;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, csr);
    uint32_t *keys = rap_allocate(arena, csr.rows, sizeof *keys);
    RAP_TRY(arena->status);
    kernels->start_roots(&ctx->queue, csr, labels, rule, keys);
    RAP_TRY(rap_choose_distant_points(arena, &graph->nodes, csr, labels, keys));
    kernels->label_roots(&ctx->queue, csr, keys, labels);
    rap_release(arena, keys);
    return rap_exchange_halo(ctx, &graph->nodes, rap_column_size(csr.index_type), labels);
}

/* Gives each own node the global number of its aggregate, or -1. A root's rank owns that number. */
static rap_status number_aggregates(rap_arena *arena, const rap_node_graph *graph,
                                    const void *labels, rap_partition *owners, int64_t **of_node)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr csr = graph->csr;
    const rap_index_map *nodes = &graph->nodes;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, csr);
    void *counts = rap_allocate_counts(arena, csr, nodes->own.count);
    int64_t *of_root = rap_allocate(arena, csr.rows, sizeof *of_root);
    int64_t *numbers = rap_allocate(arena, csr.rows, sizeof *numbers);
    int64_t roots = 0;
    RAP_TRY(arena->status);
    kernels->mark_roots(&ctx->queue, csr, labels, counts);
    RAP_TRY(rap_scan(ctx, counts, nodes->own.count, rap_offset_size(csr.index_type), &roots));
    RAP_TRY(rap_make_partition(arena, roots, owners));
    kernels->number_roots(&ctx->queue, nodes->own.count, counts, owners->first,
                          of_root + nodes->lower);
    RAP_TRY(rap_exchange_halo(ctx, nodes, sizeof *of_root, of_root));
    kernels->number_members(&ctx->queue, csr, labels, of_root, numbers);
    RAP_TRY(rap_exchange_halo(ctx, nodes, sizeof *numbers, numbers));
    *of_node = of_root;
    rap_coarsen_values(ctx, csr)->join_aggregates(&ctx->queue, csr, numbers, *of_node);
    rap_release(arena, numbers);
    return RAP_SUCCESS;
}

static rap_status group_nodes(rap_arena *arena, const rap_node_graph *graph,
                              rap_aggregate_rule rule, rap_index_map *aggregates, void **of_node)
{
    const rap_local_csr csr = graph->csr;
    void *labels = rap_allocate_labels(arena, csr, csr.rows);
    rap_partition owners;
    int64_t *numbers = NULL;
    RAP_TRY(arena->status);
    rap_fill(arena->ctx, labels, 0xff, (size_t)csr.rows * rap_column_size(csr.index_type));
    RAP_TRY(add_aggregates(arena, graph, (rap_root_rule){NEIGHBOURS_OF_FIRST_ROOTS, 0}, labels));
    RAP_TRY(add_aggregates(arena, graph,
                           (rap_root_rule){NEIGHBOURS_OF_SECOND_ROOTS, rule.gap_fraction}, labels));
    RAP_TRY(number_aggregates(arena, graph, labels, &owners, &numbers));
    RAP_TRY(rap_merge_partition(arena, owners, rule.least_per_rank, &owners));
    RAP_TRY(rap_localise(arena, owners, csr, numbers, graph->nodes.own.count, aggregates, of_node));
    rap_release(arena, numbers);
    return RAP_SUCCESS;
}

rap_status rap_aggregate(rap_arena *arena, const rap_operator *op, rap_nodes nodes,
                         const rap_node_graph *graph, rap_aggregate_rule rule,
                         rap_aggregates *aggregates)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = op->matrix.csr;
    void *of_node = NULL;
    RAP_TRY(group_nodes(arena, graph, rule, &aggregates->map, &of_node));
    void *of_row = nodes.of_row ? rap_allocate_labels(arena, a, a.rows) : of_node;
    RAP_TRY(arena->status);
    if (nodes.of_row)
        rap_operator_pattern(ctx, a)->compose_labels(&ctx->queue, a.rows, of_node, nodes.of_row,
                                                     of_row);
    aggregates->of_row = of_row;
    return RAP_SUCCESS;
}
