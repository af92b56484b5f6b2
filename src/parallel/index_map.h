/* An index map gives local indices, from 0, to the global indices that a rank works with. Those are
 * its own range of a partition, and its ghosts, which other ranks own. Local indices keep the
 * global order:
 *
 *     [ lower ghosts | own indices | upper ghosts ]
 *
 * So sorted rows, ties and the order of sums do not depend on the partition.
 *
 * A map is connected once it has a halo: the communication plan that copies the owners' values into
 * the ghosts of an array. */
#ifndef RAP_PARALLEL_INDEX_MAP_H
#define RAP_PARALLEL_INDEX_MAP_H

#include "parallel/comm_plan.h"
#include "parallel/ghosts.h"

typedef struct rap_index_map {
    rap_partition own;
    int64_t lower, upper;  /* the numbers of ghosts */
    const int64_t *ghosts; /* their global indices, ascending, in host memory */
    /* Once it is connected: the halo, and a host copy of the local indices that it sends. */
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

/* Of a global index that the map has. For any other, it is that of the next which the map has. */
int64_t rap_local_index(const rap_index_map *map, int64_t global);

/* The same for all of `global`, plus `base`, into `local` from place `start` on. A negative index
 * counts as -1. */
rap_status rap_local_indices(rap_context *ctx, const rap_index_map *map, rap_host_array global,
                             int base, rap_host_array local, int64_t start);

/* Gives each local index of `from` as one of `to`, or as -1 if that lacks it. */
void rap_renumber(const rap_index_map *from, const rap_index_map *to, int64_t *new_index);

/* Makes the map, not connected, whose ghosts are those of the global `indices` that other ranks
 * own. They may be in any order, repeat, be the rank's own, or be negative for none. */
rap_status rap_make_map(rap_arena *arena, rap_partition own, rap_host_array indices,
                        rap_index_map *map);

/* The same, with the ghosts of `map` too. */
rap_status rap_widen_map(rap_arena *arena, const rap_index_map *map, rap_host_array indices,
                         rap_index_map *wide);

/* Collective: plans the map's halo, for items of up to `most_bytes`. One value of any type always
 * fits. */
rap_status rap_connect(rap_arena *arena, size_t most_bytes, rap_index_map *map);

/* Collective: the connected map of a partition and the `count` indices from `first` on. */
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

/* Extends an array of the rank's own items by the ghosts. The first allocates the longer array, or
 * returns `own` if there are no ghosts. The second, which is collective, fills it. */
void *rap_allocate_around(rap_arena *arena, const rap_index_map *map, size_t bytes,
                          const void *own);
rap_status rap_fill_around(rap_context *ctx, const rap_index_map *map, size_t bytes,
                           const void *own, void *array);

/* Collective: makes a map, not connected, in which each index of the connected `from` has become a
 * number of new ones, such as one coarse point or none. `counts` has those numbers for the rank's
 * own indices, in the offset type of `like`. It gets their prefix sums over all local indices. */
rap_status rap_derive_map(rap_arena *arena, const rap_index_map *from, rap_local_csr like,
                          void *counts, rap_index_map *derived);

/* Makes the map of `count` global indices that are in the back end's memory, and their local
 * indices in the column type of `like`. Negative ones stay negative. */
rap_status rap_localise(rap_arena *arena, rap_partition own, rap_local_csr like,
                        const int64_t *global, int64_t count, rap_index_map *map, void **local);

#endif
