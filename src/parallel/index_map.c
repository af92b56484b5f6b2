#include "parallel/index_map.h"

enum { LARGEST_VALUE_BYTES = 16 };

/* The number of sorted indices below `index`. */
static int64_t count_below(const int64_t *sorted, int64_t count, int64_t index)
{
    int64_t low = 0;
    while (low < count) {
        const int64_t middle = low + (count - low) / 2;
        if (sorted[middle] < index)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

int64_t rap_local_index(const rap_index_map *map, int64_t global)
{
    if (!rap_is_ghost(map->own, global))
        return map->lower + global - map->own.first;
    const int64_t ghost = count_below(map->ghosts, rap_ghost_count(map), global);
    return ghost < map->lower ? ghost : ghost + map->own.count;
}

static rap_host_array ghosts_of(const rap_index_map *map)
{
    return rap_host_numbers((int64_t *)map->ghosts, rap_ghost_count(map));
}

rap_status rap_local_indices(rap_context *ctx, const rap_index_map *map, rap_host_array global,
                             int base, rap_host_array local, int64_t start)
{
    return rap_look_up_indices(ctx, map->own, ghosts_of(map), map->lower, global, base, local,
                               start);
}

rap_status rap_widen_map(rap_arena *arena, const rap_index_map *map, rap_host_array indices,
                         rap_index_map *wide)
{
    rap_host_array ghosts;
    RAP_TRY(rap_list_ghosts(arena, map->own, ghosts_of(map), indices, &ghosts));
    const int64_t lower = count_below(ghosts.items, ghosts.count, map->own.first);
    *wide = (rap_index_map){
        .own = map->own, .lower = lower, .upper = ghosts.count - lower, .ghosts = ghosts.items};
    return RAP_SUCCESS;
}

rap_status rap_make_map(rap_arena *arena, rap_partition own, rap_host_array indices,
                        rap_index_map *map)
{
    return rap_widen_map(arena, &(rap_index_map){.own = own}, indices, map);
}

void rap_renumber(const rap_index_map *from, const rap_index_map *to, int64_t *new_index)
{
    int64_t ghost = 0;
    for (int64_t local = 0; local < rap_local_size(from); local++) {
        const int64_t global = rap_global_index(from, local);
        while (ghost < rap_ghost_count(to) && to->ghosts[ghost] < global)
            ghost++;
        if (!rap_is_ghost(to->own, global))
            new_index[local] = to->lower + global - to->own.first;
        else if (ghost < rap_ghost_count(to) && to->ghosts[ghost] == global)
            new_index[local] = ghost < to->lower ? ghost : ghost + to->own.count;
        else
            new_index[local] = -1;
    }
}

/* Writes a message for each owner of ghosts unless `messages` is NULL, and returns their number. */
static int32_t list_owners(const rap_context *ctx, const rap_index_map *map,
                           rap_planned_message *messages)
{
    const int64_t ghosts = rap_ghost_count(map);
    int32_t count = 0;
    for (int64_t k = 0; k < ghosts; count++) {
        const int32_t owner = rap_owner_of(ctx, map->own, map->ghosts[k]);
        const int64_t end = count_below(map->ghosts, ghosts, map->own.starts[owner + 1]);
        if (messages)
            messages[count] = (rap_planned_message){owner, end - k};
        k = end;
    }
    return count;
}

rap_status rap_connect(rap_arena *arena, size_t most_bytes, rap_index_map *map)
{
    rap_context *ctx = arena->ctx;
    if (rap_is_alone(ctx))
        return RAP_SUCCESS;
    rap_message_list owners = {.count = list_owners(ctx, map, NULL), .items = rap_ghost_count(map)};
    rap_message_list users;
    int64_t *wanted = NULL;
    owners.messages = rap_allocate_host(arena, owners.count, sizeof *owners.messages);
    RAP_TRY(arena->status);
    (void)list_owners(ctx, map, owners.messages);
    RAP_TRY(rap_deliver_numbers(arena, owners, map->ghosts, &users, &wanted));
    for (int64_t k = 0; k < users.items; k++)
        wanted[k] = rap_local_index(map, wanted[k]);
    RAP_TRY(rap_make_comm_plan(arena, users, wanted, owners, map->own.count,
                               most_bytes > LARGEST_VALUE_BYTES ? most_bytes : LARGEST_VALUE_BYTES,
                               &map->halo));
    map->shared = ctx->on_gpu ? wanted : map->halo.places;
    if (!ctx->on_gpu)
        rap_release(arena, wanted);
    return RAP_SUCCESS;
}

rap_status rap_make_run_map(rap_arena *arena, rap_partition own, int64_t first, int64_t count,
                            rap_index_map *map)
{
    int64_t *run = rap_allocate_host(arena, count, sizeof *run);
    RAP_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        run[i] = first + i;
    RAP_TRY(rap_make_map(arena, own, rap_host_numbers(run, count), map));
    rap_release(arena, run);
    return rap_connect(arena, 0, map);
}

void *rap_allocate_around(rap_arena *arena, const rap_index_map *map, size_t bytes, const void *own)
{
    return rap_ghost_count(map) ? rap_allocate(arena, rap_local_size(map), bytes) : (void *)own;
}

rap_status rap_fill_around(rap_context *ctx, const rap_index_map *map, size_t bytes,
                           const void *own, void *array)
{
    rap_copy_within(ctx, rap_own_items(map, bytes, array), own, (size_t)map->own.count * bytes);
    return rap_exchange_halo(ctx, map, bytes, array);
}

/* The owners say where each ghost's new indices start; how many they are is known here. */
static rap_status derive_ghosts(rap_arena *arena, rap_arena *scratch, const rap_index_map *from,
                                rap_host_array starts, rap_index_map *derived)
{
    const rap_comm_plan *halo = &from->halo;
    int64_t *sent = rap_allocate_host(scratch, halo->out.items, sizeof *sent);
    int64_t *received = NULL;
    RAP_TRY(scratch->status);
    for (int64_t k = 0; k < halo->out.items; k++)
        sent[k] = derived->own.first + rap_at(starts, from->shared[k]) - derived->lower;
    RAP_TRY(rap_swap_numbers(scratch, halo->out, sent, halo->in, &received));
    int64_t *ghosts = rap_allocate_host(arena, rap_ghost_count(derived), sizeof *ghosts);
    RAP_TRY(arena->status);
    derived->ghosts = ghosts;
    for (int64_t k = 0; k < halo->in.items; k++) {
        const int64_t local = k < from->lower ? k : k + from->own.count;
        for (int64_t n = 0; n < rap_at(starts, local + 1) - rap_at(starts, local); n++)
            *ghosts++ = received[k] + n;
    }
    return RAP_SUCCESS;
}

static rap_status derive(rap_arena *arena, rap_arena *scratch, const rap_index_map *from,
                         rap_host_array starts, rap_index_map *derived)
{
    RAP_TRY(scratch->status);
    const int64_t own_end = rap_at(starts, from->lower + from->own.count);
    *derived = (rap_index_map){.lower = rap_at(starts, from->lower),
                               .upper = rap_at(starts, starts.count - 1) - own_end};
    RAP_TRY(rap_make_partition(arena, own_end - derived->lower, &derived->own));
    return derive_ghosts(arena, scratch, from, starts, derived);
}

rap_status rap_derive_map(rap_arena *arena, const rap_index_map *from, rap_local_csr like,
                          void *counts, rap_index_map *derived)
{
    rap_context *ctx = arena->ctx;
    const size_t width = rap_offset_size(like.index_type);
    int64_t total = 0;
    RAP_TRY(rap_exchange_halo(ctx, from, width, counts));
    RAP_TRY(rap_scan(ctx, counts, rap_local_size(from), width, &total));
    *derived = (rap_index_map){.own = rap_all_here(total)};
    if (rap_is_alone(ctx))
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = ctx};
    const rap_host_array starts =
        rap_read_on_host(&scratch, counts, rap_local_size(from) + 1, width);
    const rap_status status = derive(arena, &scratch, from, starts, derived);
    rap_release_all(&scratch);
    return status;
}

static rap_status localise_on_host(rap_arena *arena, rap_arena *scratch, rap_host_array global,
                                   rap_host_array local, rap_index_map *map)
{
    RAP_TRY(scratch->status);
    RAP_TRY(rap_make_map(arena, map->own, global, map));
    RAP_TRY(rap_local_indices(arena->ctx, map, global, 0, local, 0));
    rap_write_back(arena->ctx, local);
    return RAP_SUCCESS;
}

rap_status rap_localise(rap_arena *arena, rap_partition own, rap_local_csr like,
                        const int64_t *global, int64_t count, rap_index_map *map, void **local)
{
    rap_context *ctx = arena->ctx;
    const size_t width = rap_column_size(like.index_type);
    *map = (rap_index_map){.own = own};
    *local = rap_allocate(arena, count, width);
    RAP_TRY(arena->status);
    if (rap_is_alone(ctx)) {
        RAP_PATTERN_KERNELS(rap_parallel_pattern_tables, ctx, like)
            ->narrow(&ctx->queue, count, global, *local);
        return RAP_SUCCESS;
    }
    rap_arena scratch = {.ctx = ctx};
    const rap_host_array from = rap_read_on_host(&scratch, global, count, sizeof *global);
    const rap_host_array to = rap_write_on_host(&scratch, *local, count, width);
    const rap_status status = localise_on_host(arena, &scratch, from, to, map);
    rap_release_all(&scratch);
    return status;
}
