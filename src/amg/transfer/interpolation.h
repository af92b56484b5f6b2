/* Extended+i interpolation, truncated; kernels/interpolation.h has its formula. */
#ifndef RAP_AMG_TRANSFER_INTERPOLATION_H
#define RAP_AMG_TRANSFER_INTERPOLATION_H

#include "amg/coarsen/coarsen.h"
#include "amg/transfer/transfer.h"

/* Makes P in job->kept, with at most `entries` in a row; INT32_MAX keeps all. Releases the graph
 * from job->scratch as soon as it can. Ranks merge until each owns `rank_rows` of its columns. */
rap_status rap_interpolate(const rap_transfer_job *job, rap_strength strength,
                           rap_numbering numbering, int64_t entries, int64_t rank_rows,
                           rap_operator *p);

#endif
