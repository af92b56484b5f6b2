/* Both tests of reuse/fit.h in one pass, since each has to fetch every row's diagonal. */
#ifndef RAP_AMG_KERNELS_FIT_H
#define RAP_AMG_KERNELS_FIT_H

#include "amg/kernels/anchoring.h"
#include "amg/kernels/contrast.h"

RAP_FN double compare_row(rap_fit_job job, int64_t own)
{
    const window w = window_of(job.a, job.positions, job.record.contrasts, own);
    report_faint_links(w, links_of(job.record.contrasts, own), job.tolerated_share,
                       &job.cells[RAP_FAINTEST_LINK]);
    report_change(log_diagonal(w), job.record.contrasts.log_diagonals[own], job.cells);
    if (!job.sums)
        return 0;
    return lost_anchoring(lengthened(job.record.anchoring[own]),
                          anchoring_of(((const rap_value *)job.sums)[own], diagonal_size(w)));
}

static double compare_rows(rap_queue *queue, rap_fit_job job)
{
    double lost;
    RAP_SUM(queue, double, lost, own, unskipped_rows(job.a), compare_row(job, own));
    return lost;
}

#endif
