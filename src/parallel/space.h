/* A space is the part of a partition that a rank works with: its own indices, and ghosts, which are
 * other ranks'. Local indices keep the global order: lower ghosts, own, upper ghosts. So sorted
 * rows, ties and the order of sums do not depend on the partition. */
#ifndef RAP_PARALLEL_SPACE_H
#define RAP_PARALLEL_SPACE_H

#include "parallel/host_array.h"
#include "parallel/partition.h"
#include "parallel/route.h"

typedef struct rap_space {
    rap_partition own;
    int64_t lower, upper;  /* the numbers of ghosts */
    const int64_t *ghosts; /* their global indices, ascending, in host memory */
    /* Once it is connected: the route that fills the ghosts, and its places in host memory. */
    rap_route halo;
    const int64_t *shared;
} rap_space;

static inline int64_t rap_local_size(const rap_space *space)
{
    return space->lower + space->own.count + space->upper;
}

static inline int64_t rap_ghost_count(const rap_space *space)
{
    return space->lower + space->upper;
}

/* A local index's place among the ghosts, or -1 if it is the rank's own. */
static inline int64_t rap_ghost_number(const rap_space *space, int64_t local)
{
    if (local < space->lower)
        return local;
    return local < space->lower + space->own.count ? -1 : local - space->own.count;
}

static inline int64_t rap_global_index(const rap_space *space, int64_t local)
{
    const int64_t ghost = rap_ghost_number(space, local);
    return ghost < 0 ? space->own.first + local - space->lower : space->ghosts[ghost];
}

/* Of a global index that the space has. */
int64_t rap_local_index(const rap_space *space, int64_t global);

/* The same for all of `global`, plus `base`, into `local` from place `start` on. A negative index
 * counts as -1. */
void rap_local_indices(const rap_space *space, rap_host_array global, int base,
                       rap_host_array local, int64_t start);

/* The space, not connected, of a partition and `count` global indices. They may be in any order,
 * repeat, be the rank's own, or be negative for none. */
rap_status rap_make_space(rap_arena *arena, rap_partition own, rap_host_array indices,
                          rap_space *space);

/* Collective. Items of its halo have up to `most_bytes`, or those of the largest value if that is
 * more. */
rap_status rap_connect(rap_arena *arena, size_t most_bytes, rap_space *space);

/* Collective: the connected space of a partition and the `count` indices from `first` on. */
rap_status rap_make_run_space(rap_arena *arena, rap_partition own, int64_t first, int64_t count,
                              rap_space *space);

/* Collective: fills the ghosts of an array with an item of `bytes` for each local index. */
static inline rap_status rap_share(rap_context *ctx, const rap_space *space, size_t bytes,
                                   void *array)
{
    return rap_send(ctx, &space->halo, bytes, array, array);
}

/* The rank's own items in such an array. */
static inline void *rap_own_items(const rap_space *space, size_t bytes, const void *array)
{
    return (char *)array + (size_t)space->lower * bytes;
}

/* Such an array for the items at `own`, which is that one itself if there are no ghosts; and,
 * collectively, its filling. */
void *rap_allocate_around(rap_arena *arena, const rap_space *space, size_t bytes, const void *own);
rap_status rap_fill_around(rap_context *ctx, const rap_space *space, size_t bytes, const void *own,
                           void *array);

/* Collective: the space, not connected, in which each index of a connected one has become some new
 * ones, such as a coarse point or none. `counts` has their numbers for the rank's own indices, in
 * the offset type of `like`, and gets their prefix sums over all local ones. */
rap_status rap_derive_space(rap_arena *arena, const rap_space *from, rap_view like, void *counts,
                            rap_space *derived);

/* Makes the space of `count` global indices in the back end's memory, and their local ones in the
 * column type of `like`. Negative ones stay. */
rap_status rap_localise(rap_arena *arena, rap_partition own, rap_view like, const int64_t *global,
                        int64_t count, rap_space *space, void **local);

#endif
