/* Finds the ghosts among many global indices, and turns such indices into local ones; index_map.h
 * has the terms. */
#ifndef RAP_PARALLEL_GHOSTS_H
#define RAP_PARALLEL_GHOSTS_H

#include "parallel/host_array.h"
#include "parallel/partition.h"

/* Whether another rank owns a global index. A negative one is nobody's. */
static inline bool rap_is_ghost(rap_partition own, int64_t global)
{
    return global >= 0 && (uint64_t)(global - own.first) >= (uint64_t)own.count;
}

/* The ghosts among both arrays, ascending, in `arena`. */
rap_status rap_list_ghosts(rap_arena *arena, rap_partition own, rap_host_array first,
                           rap_host_array second, rap_host_array *ghosts);

/* As rap_local_indices, for these ascending ghosts, of which `lower` come before the own indices.
 */
rap_status rap_look_up_indices(rap_context *ctx, rap_partition own, rap_host_array ghosts,
                               int64_t lower, rap_host_array global, int base, rap_host_array local,
                               int64_t start);

#endif
