/* Which rank owns which of the global indices 0 to total - 1: each a consecutive range, in the
 * order of the ranks. */
#ifndef RAP_PARALLEL_PARTITION_H
#define RAP_PARALLEL_PARTITION_H

#include "core/memory.h"
#include "core/ranks.h"

typedef struct rap_partition {
    int64_t total;
    int64_t first, count;  /* this rank's */
    const int64_t *starts; /* of each rank, and the total; NULL if all are on this one */
} rap_partition;

static inline rap_partition rap_all_here(int64_t count)
{
    return (rap_partition){.total = count, .count = count};
}

/* Collective: this rank owns `count`. */
rap_status rap_make_partition(rap_arena *arena, int64_t count, rap_partition *partition);

rap_status rap_copy_partition(rap_arena *arena, rap_partition from, rap_partition *copy);

/* Joins consecutive ranks' ranges until each has `least` indices, if there are so many. One rank of
 * a group takes them all, and no index changes its number. */
rap_status rap_merge_partition(rap_arena *arena, rap_partition from, int64_t least,
                               rap_partition *merged);

int32_t rap_owner_of(const rap_context *ctx, rap_partition partition, int64_t index);

/* The number of ranks that own something. */
int32_t rap_owner_count(const rap_context *ctx, rap_partition partition);

/* Collective: the first global row that any rank's kernel has reported in the context's first cell,
 * or -1. A kernel reports its own row i by raising the cell to rows.count - i. */
int64_t rap_reported_row(rap_context *ctx, rap_partition rows);

#endif
