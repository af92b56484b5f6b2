#include "amg/coarsen/distant.h"

#include "amg/coarsen/coarsen.h"

/* A round seldom divides the number of undecided points by more. */
enum { FASTEST_SHRINKING = 5 };

/* Counting the undecided points makes the host wait, and the ranks. So `undecided` is only counted
 * when it could have reached 0, and is a guess in between. */
rap_status rap_choose_distant_points(rap_arena *arena, const rap_index_map *points,
                                     rap_local_csr graph, const void *labels, uint32_t *keys)
{
    rap_context *ctx = arena->ctx;
    const rap_coarsen_pattern_kernels *kernels = rap_coarsen_pattern(ctx, graph);
    uint32_t *nearby = rap_allocate(arena, graph.rows, sizeof *nearby);
    RAP_TRY(arena->status);
    rap_fill(ctx, nearby, 1, (size_t)graph.rows * sizeof *nearby);
    for (int64_t undecided = points->own.total; undecided > 0;) {
        RAP_TRY(rap_exchange_halo(ctx, points, sizeof *keys, keys));
        kernels->look_around(&ctx->queue, graph, labels, keys, nearby);
        RAP_TRY(rap_exchange_halo(ctx, points, sizeof *nearby, nearby));
        undecided /= FASTEST_SHRINKING;
        if (undecided > 0)
            kernels->decide_distant_uncounted(&ctx->queue, graph, nearby, keys);
        else
            undecided =
                rap_count_of_ranks(ctx, kernels->decide_distant(&ctx->queue, graph, nearby, keys));
    }
    rap_release(arena, nearby);
    return rap_exchange_halo(ctx, points, sizeof *keys, keys);
}
