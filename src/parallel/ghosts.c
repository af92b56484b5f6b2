/* Both calls go through a hash table of runs of 64 indices, with a bit for each. Ghosts come in
 * clusters, so the table is small enough for the cache, and only the runs need to be sorted. */
#include "parallel/ghosts.h"

#include <stdlib.h>
#include <string.h>

enum { RUN = 64, FIRST_TABLE_BITS = 6 };

typedef struct run {
    int64_t start;    /* a multiple of RUN */
    uint64_t members; /* 0 in an empty slot */
    int64_t first;    /* the place at which a member was first seen */
} run;

/* With linear probing, and at most half full. */
typedef struct table {
    rap_arena arena;
    run *slots;
    int bits;
    int64_t runs;
} table;

static int64_t slot_count(const table *t)
{
    return t->slots ? INT64_C(1) << t->bits : 0;
}

/* The slot of the index's run, or the empty one where that belongs. */
static inline run *find(run *slots, int bits, int64_t index)
{
    const int64_t start = index & -RUN;
    uint64_t k = (uint64_t)index / RUN * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
    while (slots[k].start != start && slots[k].members)
        k = (k + 1) & ((UINT64_C(1) << bits) - 1);
    return &slots[k];
}

static inline uint64_t bit_of(int64_t index)
{
    return UINT64_C(1) << (index & (RUN - 1));
}

static rap_status grow(table *t)
{
    const int bits = t->slots ? t->bits + 1 : FIRST_TABLE_BITS;
    run *slots = rap_allocate_host(&t->arena, INT64_C(1) << bits, sizeof *slots);
    RAP_TRY(t->arena.status);
    memset(slots, 0, sizeof *slots << bits);
    for (int64_t k = 0; k < slot_count(t); k++)
        if (t->slots[k].members)
            *find(slots, bits, t->slots[k].start) = t->slots[k];
    rap_release(&t->arena, t->slots);
    t->slots = slots;
    t->bits = bits;
    return RAP_SUCCESS;
}

static rap_status add_ghosts(table *t, rap_partition own, rap_host_array indices)
{
    for (int64_t k = 0; k < indices.count; k++) {
        const int64_t index = rap_at(indices, k);
        if (!rap_is_ghost(own, index))
            continue;
        if (2 * t->runs >= slot_count(t))
            RAP_TRY(grow(t));
        run *slot = find(t->slots, t->bits, index);
        if (!slot->members) {
            *slot = (run){.start = index & -RUN, .first = k};
            t->runs++;
        }
        slot->members |= bit_of(index);
    }
    return RAP_SUCCESS;
}

static int by_start(const void *left, const void *right)
{
    const int64_t a = ((const run *)left)->start;
    const int64_t b = ((const run *)right)->start;
    return (a > b) - (a < b);
}

/* Moves the runs to the front of the slots, in order. Returns the number of their members. */
static int64_t sort_runs(const table *t)
{
    int64_t runs = 0;
    int64_t members = 0;
    for (int64_t k = 0; k < slot_count(t); k++) {
        members += __builtin_popcountll(t->slots[k].members);
        if (t->slots[k].members)
            t->slots[runs++] = t->slots[k];
    }
    if (runs > 0)
        qsort(t->slots, (size_t)runs, sizeof *t->slots, by_start);
    return members;
}

static rap_status list_members(rap_arena *arena, const table *t, rap_host_array *ghosts)
{
    int64_t *members = rap_allocate_host(arena, sort_runs(t), sizeof *members);
    RAP_TRY(arena->status);
    int64_t count = 0;
    for (int64_t k = 0; k < t->runs; k++)
        for (uint64_t left = t->slots[k].members; left; left &= left - 1)
            members[count++] = t->slots[k].start + __builtin_ctzll(left);
    *ghosts = rap_host_numbers(members, count);
    return RAP_SUCCESS;
}

rap_status rap_list_ghosts(rap_arena *arena, rap_partition own, rap_host_array first,
                           rap_host_array second, rap_host_array *ghosts)
{
    table t = {.arena.ctx = arena->ctx};
    rap_status status = add_ghosts(&t, own, first);
    if (status == RAP_SUCCESS)
        status = add_ghosts(&t, own, second);
    if (status == RAP_SUCCESS)
        status = list_members(arena, &t, ghosts);
    rap_release_all(&t.arena);
    return status;
}

/* For a table that was given the ghosts in their order. */
static inline int64_t look_up(const table *t, rap_partition own, int64_t lower, int64_t index)
{
    if (!t->slots || !rap_is_ghost(own, index))
        return index < 0 ? -1 : lower + index - own.first;
    const run *slot = find(t->slots, t->bits, index);
    const int64_t ghost = slot->first + __builtin_popcountll(slot->members & (bit_of(index) - 1));
    return ghost < lower ? ghost : ghost + own.count;
}

rap_status rap_look_up_indices(rap_context *ctx, rap_partition own, rap_host_array ghosts,
                               int64_t lower, rap_host_array global, int base, rap_host_array local,
                               int64_t start)
{
    table t = {.arena.ctx = ctx};
    const rap_status status = add_ghosts(&t, own, ghosts);
    for (int64_t k = 0; status == RAP_SUCCESS && k < global.count; k++)
        rap_put(local, start + k, base + look_up(&t, own, lower, rap_at(global, k)));
    rap_release_all(&t.arena);
    return status;
}
