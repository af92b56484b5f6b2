/* Classical interpolation: extended+i, and multipass for an aggressive splitting. Their formulas
 * are in kernels/interpolation.h and kernels/multipass.h. */
#ifndef RAP_AMG_TRANSFER_INTERPOLATION_H
#define RAP_AMG_TRANSFER_INTERPOLATION_H

#include "amg/coarsen/coarsen.h"
#include "amg/transfer/transfer.h"

/* Makes P in job->kept, with at most `entries` in a row; INT32_MAX keeps all. Releases the graph
 * from job->scratch as soon as it can. Ranks merge until each owns `rank_rows` of its columns. */
rap_status rap_interpolate(const rap_transfer_job *job, rap_strength strength,
                           rap_numbering numbering, int64_t entries, int64_t rank_rows,
                           rap_dist_matrix *p);

/* The same, for coarse points that may be two links from a fine one. */
rap_status rap_interpolate_in_passes(const rap_transfer_job *job, rap_strength strength,
                                     rap_numbering numbering, int64_t entries, int64_t rank_rows,
                                     rap_dist_matrix *p);

#endif
