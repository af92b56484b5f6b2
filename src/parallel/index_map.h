/* A space is the part of a partition that a rank works with: its own indices, and ghosts, which are
 * other ranks'. Local indices keep the global order: lower ghosts, own, upper ghosts. So sorted
 * rows, ties and the order of sums do not depend on the partition. */
#ifndef RAP_PARALLEL_INDEX_MAP_H
#define RAP_PARALLEL_INDEX_MAP_H

#include "parallel/comm_plan.h"
#include "parallel/host_array.h"
#include "parallel/partition.h"

typedef struct rap_index_map {
    rap_partition own;
    int64_t lower, upper;  /* the numbers of ghosts */
    const int64_t *ghosts; /* their global indices, ascending, in host memory */
    /* Once it is connected: the route that fills the ghosts, and its places in host memory. */
    rap_comm_plan halo;
    const int64_t *shared;
} rap_index_map;

static inline int64_t rap_local_size(const rap_index_map *map)
{
    return map->lower + map->own.count + map->upper;
}

static inline int64_t rap_ghost_count(const rap_index_map *map)
{
    return map->lower + map->upper;
}

/* A local index's place among the ghosts, or -1 if it is the rank's own. */
static inline int64_t rap_ghost_number(const rap_index_map *map, int64_t local)
{
    if (local < map->lower)
        return local;
    return local < map->lower + map->own.count ? -1 : local - map->own.count;
}

static inline int64_t rap_global_index(const rap_index_map *map, int64_t local)
{
    const int64_t ghost = rap_ghost_number(map, local);
    return ghost < 0 ? map->own.first + local - map->lower : map->ghosts[ghost];
}

/* Of a global index that the space has. */
int64_t rap_local_index(const rap_index_map *map, int64_t global);

/* The same for all of `global`, plus `base`, into `local` from place `start` on. A negative index
 * counts as -1. */
void rap_local_indices(const rap_index_map *map, rap_host_array global, int base,
                       rap_host_array local, int64_t start);

/* The space, not connected, of a partition and `count` global indices. They may be in any order,
 * repeat, be the rank's own, or be negative for none. */
rap_status rap_make_map(rap_arena *arena, rap_partition own, rap_host_array indices,
                        rap_index_map *map);

/* Collective. Items of its halo have up to `most_bytes`, or those of the largest value if that is
 * more. */
rap_status rap_connect(rap_arena *arena, size_t most_bytes, rap_index_map *map);

/* Collective: the connected space of a partition and the `count` indices from `first` on. */
rap_status rap_make_run_map(rap_arena *arena, rap_partition own, int64_t first, int64_t count,
                            rap_index_map *map);

/* Collective: fills the ghosts of an array with an item of `bytes` for each local index. */
static inline rap_status rap_exchange_halo(rap_context *ctx, const rap_index_map *map, size_t bytes,
                                           void *array)
{
    return rap_send(ctx, &map->halo, bytes, array, array);
}

/* The rank's own items in such an array. */
static inline void *rap_own_items(const rap_index_map *map, size_t bytes, const void *array)
{
    return (char *)array + (size_t)map->lower * bytes;
}

/* Such an array for the items at `own`, which is that one itself if there are no ghosts; and,
 * collectively, its filling. */
void *rap_allocate_around(rap_arena *arena, const rap_index_map *map, size_t bytes,
                          const void *own);
rap_status rap_fill_around(rap_context *ctx, const rap_index_map *map, size_t bytes,
                           const void *own, void *array);

/* Collective: the space, not connected, in which each index of a connected one has become some new
 * ones, such as a coarse point or none. `counts` has their numbers for the rank's own indices, in
 * the offset type of `like`, and gets their prefix sums over all local ones. */
rap_status rap_derive_map(rap_arena *arena, const rap_index_map *from, rap_local_csr like,
                          void *counts, rap_index_map *derived);

/* Makes the space of `count` global indices in the back end's memory, and their local ones in the
 * column type of `like`. Negative ones stay. */
rap_status rap_localise(rap_arena *arena, rap_partition own, rap_local_csr like,
                        const int64_t *global, int64_t count, rap_index_map *map, void **local);

#endif
