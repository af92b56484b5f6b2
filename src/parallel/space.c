#include "parallel/space.h"

#include <stdlib.h>

enum { LARGEST_VALUE_BYTES = 16 };

/* Neighbouring rows repeat each other's columns. A small cache of recent ghosts, by the rest of
 * their index, spares most of the sorting and searching. */
enum { CACHED = 2048 };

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

static bool is_ghost(rap_partition own, int64_t global)
{
    return global >= 0 && (global < own.first || global >= own.first + own.count);
}

int64_t rap_local_index(const rap_space *space, int64_t global)
{
    if (!is_ghost(space->own, global))
        return space->lower + global - space->own.first;
    const int64_t ghost = count_below(space->ghosts, rap_ghost_count(space), global);
    return ghost < space->lower ? ghost : ghost + space->own.count;
}

void rap_local_indices(const rap_space *space, rap_host_array global, int base,
                       rap_host_array local, int64_t start)
{
    int64_t recent[CACHED] = {0}; /* each plus 1 */
    int64_t found[CACHED];
    for (int64_t k = 0; k < global.count; k++) {
        const int64_t index = rap_at(global, k);
        if (!is_ghost(space->own, index)) {
            rap_put(local, start + k,
                    base + (index < 0 ? -1 : space->lower + index - space->own.first));
            continue;
        }
        if (recent[index % CACHED] != index + 1) {
            recent[index % CACHED] = index + 1;
            found[index % CACHED] = rap_local_index(space, index);
        }
        rap_put(local, start + k, base + found[index % CACHED]);
    }
}

static int ascending(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Writes them to `ghosts` unless that is NULL, and returns their number. Some may repeat. */
static int64_t list_ghosts(rap_partition own, rap_host_array indices, int64_t *ghosts)
{
    int64_t recent[CACHED] = {0}; /* each plus 1 */
    int64_t count = 0;
    for (int64_t k = 0; k < indices.count; k++) {
        const int64_t index = rap_at(indices, k);
        if (!is_ghost(own, index) || recent[index % CACHED] == index + 1)
            continue;
        recent[index % CACHED] = index + 1;
        if (ghosts)
            ghosts[count] = index;
        count++;
    }
    return count;
}

static int64_t sort_and_drop_repeats(int64_t *indices, int64_t count)
{
    qsort(indices, (size_t)count, sizeof *indices, ascending);
    int64_t kept = 0;
    for (int64_t k = 0; k < count; k++)
        if (kept == 0 || indices[k] != indices[kept - 1])
            indices[kept++] = indices[k];
    return kept;
}

rap_status rap_make_space(rap_arena *arena, rap_partition own, rap_host_array indices,
                          rap_space *space)
{
    int64_t *listed = rap_allocate_host(arena, list_ghosts(own, indices, NULL), sizeof *listed);
    RAP_TRY(arena->status);
    const int64_t count = sort_and_drop_repeats(listed, list_ghosts(own, indices, listed));
    int64_t *ghosts = rap_allocate_host(arena, count, sizeof *ghosts);
    RAP_TRY(arena->status);
    for (int64_t k = 0; k < count; k++)
        ghosts[k] = listed[k];
    rap_release(arena, listed);
    const int64_t lower = count_below(ghosts, count, own.first);
    *space = (rap_space){.own = own, .lower = lower, .upper = count - lower, .ghosts = ghosts};
    return RAP_SUCCESS;
}

/* Writes a leg for each owner of ghosts unless `legs` is NULL, and returns their number. */
static int32_t list_owners(const rap_context *ctx, const rap_space *space, rap_leg *legs)
{
    const int64_t ghosts = rap_ghost_count(space);
    int32_t count = 0;
    for (int64_t k = 0; k < ghosts; count++) {
        const int32_t owner = rap_owner_of(ctx, space->own, space->ghosts[k]);
        const int64_t end = count_below(space->ghosts, ghosts, space->own.starts[owner + 1]);
        if (legs)
            legs[count] = (rap_leg){owner, end - k};
        k = end;
    }
    return count;
}

rap_status rap_connect(rap_arena *arena, size_t most_bytes, rap_space *space)
{
    rap_context *ctx = arena->ctx;
    if (rap_is_alone(ctx))
        return RAP_SUCCESS;
    rap_legs owners = {.count = list_owners(ctx, space, NULL), .items = rap_ghost_count(space)};
    rap_legs users;
    int64_t *wanted = NULL;
    owners.legs = rap_allocate_host(arena, owners.count, sizeof *owners.legs);
    RAP_TRY(arena->status);
    (void)list_owners(ctx, space, owners.legs);
    RAP_TRY(rap_deliver_numbers(arena, owners, space->ghosts, &users, &wanted));
    for (int64_t k = 0; k < users.items; k++)
        wanted[k] = rap_local_index(space, wanted[k]);
    space->shared = wanted;
    return rap_plan_route(arena, users, wanted, owners, space->own.count,
                          most_bytes > LARGEST_VALUE_BYTES ? most_bytes : LARGEST_VALUE_BYTES,
                          &space->halo);
}

rap_status rap_make_run_space(rap_arena *arena, rap_partition own, int64_t first, int64_t count,
                              rap_space *space)
{
    int64_t *run = rap_allocate_host(arena, count, sizeof *run);
    RAP_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        run[i] = first + i;
    RAP_TRY(rap_make_space(arena, own, rap_host_numbers(run, count), space));
    rap_release(arena, run);
    return rap_connect(arena, 0, space);
}

void *rap_allocate_around(rap_arena *arena, const rap_space *space, size_t bytes, const void *own)
{
    return rap_ghost_count(space) ? rap_allocate(arena, rap_local_size(space), bytes) : (void *)own;
}

rap_status rap_fill_around(rap_context *ctx, const rap_space *space, size_t bytes, const void *own,
                           void *array)
{
    rap_copy_within(ctx, rap_own_items(space, bytes, array), own, (size_t)space->own.count * bytes);
    return rap_share(ctx, space, bytes, array);
}

/* The owners say where each ghost's new indices start; how many they are is known here. */
static rap_status derive_ghosts(rap_arena *arena, rap_arena *scratch, const rap_space *from,
                                rap_host_array starts, rap_space *derived)
{
    const rap_route *halo = &from->halo;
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

static rap_status derive(rap_arena *arena, rap_arena *scratch, const rap_space *from,
                         rap_host_array starts, rap_space *derived)
{
    RAP_TRY(scratch->status);
    const int64_t own_end = rap_at(starts, from->lower + from->own.count);
    *derived = (rap_space){.lower = rap_at(starts, from->lower),
                           .upper = rap_at(starts, starts.count - 1) - own_end};
    RAP_TRY(rap_make_partition(arena, own_end - derived->lower, &derived->own));
    return derive_ghosts(arena, scratch, from, starts, derived);
}

rap_status rap_derive_space(rap_arena *arena, const rap_space *from, rap_view like, void *counts,
                            rap_space *derived)
{
    rap_context *ctx = arena->ctx;
    const size_t width = rap_offset_size(like.index_type);
    int64_t total = 0;
    RAP_TRY(rap_share(ctx, from, width, counts));
    RAP_TRY(rap_scan(ctx, counts, rap_local_size(from), width, &total));
    *derived = (rap_space){.own = rap_all_here(total)};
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
                                   rap_host_array local, rap_space *space)
{
    RAP_TRY(scratch->status);
    RAP_TRY(rap_make_space(arena, space->own, global, space));
    rap_local_indices(space, global, 0, local, 0);
    rap_write_back(arena->ctx, local);
    return RAP_SUCCESS;
}

rap_status rap_localise(rap_arena *arena, rap_partition own, rap_view like, const int64_t *global,
                        int64_t count, rap_space *space, void **local)
{
    rap_context *ctx = arena->ctx;
    const size_t width = rap_column_size(like.index_type);
    *space = (rap_space){.own = own};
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
    const rap_status status = localise_on_host(arena, &scratch, from, to, space);
    rap_release_all(&scratch);
    return status;
}
