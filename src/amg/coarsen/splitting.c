/* Splits a level's points into coarse and fine ones. */
#include "amg/coarsen/coarsen.h"
#include "amg/coarsen/distant.h"

/* A point with more links than this is a hub, such as a well or a circuit's ground. Interpolating
 * it would link all of its neighbours to several points instead of one, and again on each level. So
 * it stays an unknown of its own. */
static int64_t hub_limit(rap_context *ctx, const rap_index_map *points, rap_local_csr graph)
{
    const int64_t least = 16;
    const int64_t times_the_mean = 4;
    return least + times_the_mean * rap_count_of_ranks(ctx, graph.nnz) / (points->own.total + 1);
}

/* A link may be known to one end's rank alone, so marks on ghosts go back to their owners. */
static rap_status compete(rap_context *ctx, const rap_index_map *points, rap_local_csr graph,
                          uint8_t mark, uint32_t *keys, uint8_t *beaten)
{
    RAP_TRY(rap_exchange_halo(ctx, points, sizeof *keys, keys));
    rap_coarsen_pattern(ctx, graph)->compete(&ctx->queue, graph, mark, keys, beaten);
    RAP_TRY(rap_send_back(ctx, &points->halo, sizeof *beaten, mark ? RAP_KEEP_ONE : RAP_KEEP_ZERO,
                          beaten));
    return rap_exchange_halo(ctx, points, sizeof *beaten, beaten);
}

static rap_status run_rounds(rap_context *ctx, const rap_index_map *points, rap_local_csr graph,
                             uint32_t *keys, uint8_t *beaten)
{
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, graph);
    uint8_t mark = 0;
    do {
        mark ^= 1;
        RAP_TRY(compete(ctx, points, graph, mark, keys, beaten));
    } while (rap_on_any_rank(ctx, kernels->decide(&ctx->queue, graph, mark, beaten, keys) > 0));
    return RAP_SUCCESS;
}

rap_status rap_split_by_pmis(rap_arena *arena, const rap_index_map *points, rap_local_csr graph,
                             rap_splitting *splitting)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, graph);
    uint32_t *dependants = rap_allocate_zeros(arena, graph.rows, sizeof *dependants);
    uint32_t *keys = rap_allocate(arena, graph.rows, sizeof *keys);
    uint8_t *beaten = rap_allocate(arena, graph.rows, sizeof *beaten);
    splitting->marks = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    kernels->count_dependants(&ctx->queue, graph, dependants);
    RAP_TRY(rap_send_back(ctx, &points->halo, sizeof *dependants, RAP_ADD_COUNT, dependants));
    kernels->start_splitting(&ctx->queue, graph, dependants, keys, beaten);
    RAP_TRY(run_rounds(ctx, points, graph, keys, beaten));
    kernels->mark_chosen(&ctx->queue, graph.rows, keys, splitting->marks);
    kernels->mark_hubs(&ctx->queue, graph, dependants, hub_limit(ctx, points, graph),
                       splitting->marks);
    return RAP_SUCCESS;
}

bool rap_has_hubs(rap_context *ctx, const rap_index_map *points, rap_local_csr graph)
{
    /* A row just over the limit, as an uneven mesh has, spoils only its own surroundings. */
    return rap_has_longer_rows(ctx, graph, 4 * hub_limit(ctx, points, graph));
}

rap_status rap_split_aggressively(rap_arena *arena, const rap_index_map *points,
                                  rap_local_csr graph, rap_splitting *splitting)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, graph);
    uint32_t *keys = rap_allocate(arena, graph.rows, sizeof *keys);
    splitting->marks = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    kernels->start_linked_points(&ctx->queue, graph, keys);
    RAP_TRY(rap_choose_distant_points(arena, points, graph, NULL, keys));
    kernels->mark_chosen(&ctx->queue, graph.rows, keys, splitting->marks);
    rap_release(arena, keys);
    return RAP_SUCCESS;
}

rap_status rap_split_for_reduction(rap_arena *arena, const rap_index_map *points,
                                   rap_local_csr graph, rap_splitting *splitting)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, graph);
    uint32_t *keys = rap_allocate(arena, graph.rows, sizeof *keys);
    uint8_t *beaten = rap_allocate_zeros(arena, graph.rows, sizeof *beaten);
    uint8_t *is_tied = rap_allocate_zeros(arena, graph.rows, sizeof *is_tied);
    uint8_t mark = 0;
    splitting->marks = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    kernels->start_fine_points(&ctx->queue, graph, keys);
    do {
        mark ^= 1;
        RAP_TRY(compete(ctx, points, graph, mark, keys, beaten));
        kernels->claim_fine_points(&ctx->queue, graph, mark, beaten, keys, is_tied);
        RAP_TRY(rap_send_back(ctx, &points->halo, sizeof *is_tied, RAP_KEEP_ONE, is_tied));
    } while (rap_on_any_rank(
        ctx, kernels->yield_to_fine_points(&ctx->queue, graph, mark, beaten, is_tied, keys) > 0));
    kernels->mark_unchosen(&ctx->queue, graph.rows, keys, splitting->marks);
    return RAP_SUCCESS;
}

rap_status rap_split_as_given(rap_arena *arena, const rap_index_map *points, rap_local_csr graph,
                              const uint8_t *is_coarse, rap_splitting *splitting)
{
    rap_context *ctx = arena->ctx;
    const int64_t count = points->own.count;
    uint8_t *flags = rap_allocate(arena, count, sizeof *flags);
    splitting->marks = rap_allocate_counts(arena, graph, graph.rows);
    RAP_TRY(arena->status);
    rap_upload(ctx, flags, is_coarse, (size_t)count);
    rap_coarsen_pattern(ctx, graph)
        ->mark_given(&ctx->queue, count, flags,
                     rap_own_items(points, rap_offset_size(graph.index_type), splitting->marks));
    return RAP_SUCCESS;
}

rap_status rap_number_coarse_points(rap_arena *arena, const rap_index_map *points,
                                    rap_local_csr graph, rap_splitting splitting,
                                    rap_numbering *numbering)
{
    numbering->numbers = splitting.marks;
    return rap_derive_map(arena, points, graph, splitting.marks, &numbering->coarse);
}

rap_status rap_merge_and_finalize(rap_arena *arena, rap_arena *scratch, int64_t least,
                                  rap_dist_matrix *p)
{
    rap_partition owners;
    RAP_TRY(rap_merge_partition(scratch, p->columns.own, least, &owners));
    return rap_finalize_in_place(arena, owners, p);
}
