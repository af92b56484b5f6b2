/* Classical AMG by unknown. Each row of a system is of one kind, such as pressure or temperature,
 * and only rows of the same kind are coarsened and interpolated together. */
#ifndef RAP_AMG_TRANSFER_KINDS_H
#define RAP_AMG_TRANSFER_KINDS_H

#include "amg/coarsen/coarsen.h"
#include "amg/transfer/transfer.h"

/* Collective: classical strength without the entries that couple two kinds. For a system it also
 * gives the transfer its kinds, and those of the own rows as its handover. */
rap_status rap_find_strength_by_kind(const rap_transfer_job *job, rap_strength *strength,
                                     rap_transfer *transfer);

/* Copies the caller's array into the back end's memory. */
rap_status rap_copy_kinds(rap_arena *arena, const int32_t *given, int64_t rows,
                          const int32_t **kinds);

/* Collective: the kinds of the finest level's points, ghosts too, from its block size or the given
 * ones of its own rows. NULL for a scalar problem. */
rap_status rap_kinds_of_points(rap_arena *arena, const rap_level *level, int64_t block_size,
                               const int32_t *given, const int32_t **kinds);

#endif
