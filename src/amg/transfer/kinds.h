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

#endif
