/* Host arrays that are whole on the leader, and in consecutive pieces on all ranks. */
#ifndef RAP_TOOLS_MPI_PIECES_H
#define RAP_TOOLS_MPI_PIECES_H

#include "ranks.h"

/* Local. A zeroed array of `count` items, which may be none; the caller frees it. */
rap_status allocate_array(session *s, int64_t count, size_t item_bytes, void **array);

/* This rank's piece has `count` items. Only the leader's `whole` is used. */
rap_status deal_pieces(session *s, const void *whole, void *piece, int64_t count,
                       size_t item_bytes);
rap_status join_pieces(session *s, void *whole, const void *piece, int64_t count,
                       size_t item_bytes);

#endif
