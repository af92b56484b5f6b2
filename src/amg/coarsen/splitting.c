/* Splits a level's points into coarse and fine ones. */
#include "amg/coarsen/coarsen.h"

rap_status rap_split_by_pmis(rap_arena *arena, rap_view graph, rap_splitting *splitting)
{
    rap_queue *queue = &arena->ctx->queue;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(arena->ctx, graph);
    uint32_t *dependants = rap_allocate_zeros(arena, graph.rows, sizeof *dependants);
    uint32_t *keys = rap_allocate(arena, graph.rows, sizeof *keys);
    uint8_t *beaten = rap_allocate(arena, graph.rows, sizeof *beaten);
    splitting->marks = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    kernels->count_dependants(queue, graph, dependants);
    kernels->start_splitting(queue, graph, dependants, keys, beaten);
    int64_t round = 0;
    while (kernels->split_round(queue, graph, round, keys, beaten) > 0)
        round++;
    kernels->mark_chosen(queue, graph.rows, keys, splitting->marks);
    kernels->mark_hubs(queue, graph, dependants, rap_hub_limit(graph), splitting->marks);
    return RAP_SUCCESS;
}

rap_status rap_split_as_given(rap_arena *arena, rap_view graph, const uint8_t *is_coarse,
                              rap_splitting *splitting)
{
    rap_context *ctx = arena->ctx;
    uint8_t *flags = rap_allocate(arena, graph.rows, sizeof *flags);
    splitting->marks = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    rap_upload(ctx, flags, is_coarse, (size_t)graph.rows);
    rap_coarsen_pattern(ctx, graph)->mark_given(&ctx->queue, graph.rows, flags, splitting->marks);
    return RAP_SUCCESS;
}

rap_status rap_number_coarse_points(rap_context *ctx, rap_view graph, rap_splitting splitting,
                                    rap_numbering *numbering)
{
    numbering->numbers = splitting.marks;
    return rap_scan(ctx, splitting.marks, graph.rows, rap_offset_size(graph.index_type),
                    &numbering->count);
}
