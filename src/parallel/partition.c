#include "parallel/partition.h"

#include <string.h>

static int32_t ranks_of(const rap_context *ctx)
{
    return ctx->ranks.transport.ranks;
}

static rap_partition with_starts(const rap_context *ctx, const int64_t *starts)
{
    const int32_t rank = ctx->ranks.transport.rank;
    return (rap_partition){starts[ranks_of(ctx)], starts[rank], starts[rank + 1] - starts[rank],
                           starts};
}

rap_status rap_make_partition(rap_arena *arena, int64_t count, rap_partition *partition)
{
    rap_context *ctx = arena->ctx;
    const rap_transport *transport = &ctx->ranks.transport;
    *partition = rap_all_here(count);
    if (rap_is_alone(ctx))
        return RAP_SUCCESS;
    int64_t *starts = rap_allocate_host(arena, transport->ranks + 1, sizeof *starts);
    RAP_TRY(arena->status);
    RAP_TRY(rap_gather(ctx, count, starts + 1));
    starts[0] = 0;
    for (int32_t rank = 0; rank < transport->ranks; rank++)
        starts[rank + 1] += starts[rank];
    *partition = with_starts(ctx, starts);
    return RAP_SUCCESS;
}

/* Which of the ranks from `leader` to before `end` takes all their indices. If the leader took them
 * every time, its memory would grow with the number of levels, so an idle rank is preferred. */
static int32_t owner_for(const int64_t *starts, int32_t leader, int32_t end)
{
    const bool has_to_move = starts[leader + 1] < starts[end];
    return has_to_move && starts[leader + 1] == starts[leader + 2] ? leader + 1 : leader;
}

rap_status rap_merge_partition(rap_arena *arena, rap_partition from, int64_t least,
                               rap_partition *merged)
{
    const int32_t ranks = ranks_of(arena->ctx);
    *merged = from;
    if (!from.starts)
        return RAP_SUCCESS;
    int64_t *starts = rap_allocate_host(arena, ranks + 1, sizeof *starts);
    RAP_TRY(arena->status);
    memcpy(starts, from.starts, (size_t)(ranks + 1) * sizeof *starts);
    for (int32_t leader = 0, next = 1; leader < ranks; leader = next++) {
        const int64_t begin = from.starts[leader];
        const bool is_idle = from.starts[next] == begin;
        /* A remainder that is too small for a group of its own joins the last. */
        while (!is_idle && next < ranks &&
               (from.starts[next] - begin < least || from.total - from.starts[next] < least))
            next++;
        const int32_t owner = owner_for(from.starts, leader, next);
        for (int32_t rank = leader + 1; rank < next; rank++)
            starts[rank] = rank <= owner ? begin : from.starts[next];
    }
    *merged = with_starts(arena->ctx, starts);
    return RAP_SUCCESS;
}

rap_status rap_copy_partition(rap_arena *arena, rap_partition from, rap_partition *copy)
{
    return rap_merge_partition(arena, from, 0, copy);
}

int32_t rap_owner_of(const rap_context *ctx, rap_partition partition, int64_t index)
{
    int32_t low = 0;
    int32_t high = ranks_of(ctx) - 1;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (partition.starts[middle + 1] <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int32_t rap_owner_count(const rap_context *ctx, rap_partition partition)
{
    int32_t count = 0;
    for (int32_t rank = 0; partition.starts && rank < ranks_of(ctx); rank++)
        count += partition.starts[rank + 1] > partition.starts[rank];
    return partition.starts ? count : 1;
}

int64_t rap_reported_row(rap_context *ctx, rap_partition rows)
{
    uint64_t cell = 0;
    rap_read_cells(ctx, &cell, 1);
    const uint64_t after = (uint64_t)(rows.total - rows.first - rows.count);
    cell = rap_max_of_ranks(ctx, cell ? cell + after : 0);
    return cell ? rows.total - (int64_t)cell : -1;
}
