/* Both tests of reuse/fit.h in one pass, since each has to fetch every row's diagonal. */
#include "amg/reuse/kernels/contrast.h"
#include "amg/reuse/kernels/drift.h"
#include "amg/reuse/kernels/row_sum_ratio.h"

RAP_FN double compare_row(rap_fit_job job, int64_t own)
{
    const window w = window_of(job.a, job.positions, job.record.contrasts, own);
    report_faint_links(w, links_of(job.record.contrasts, own), job.tolerated_fraction,
                       &job.cells[RAP_FAINTEST_LINK]);
    report_change(log_diagonal(w), job.record.contrasts.log_diagonals[own], job.cells);
    if (!job.sums)
        return 0;
    return lost_ratio(lengthened(job.record.ratios[own]),
                      ratio_of(((const rap_value *)job.sums)[own], diagonal_size(w)));
}

static double compare_rows(rap_queue *queue, rap_fit_job job)
{
    double lost;
    RAP_SUM(queue, double, lost, own, unskipped_rows(job.a), compare_row(job, own));
    return lost;
}

RAP_KERNEL_TABLE(rap_reuse_value_kernels) = {
    .sum_rows = sum_rows,
    .find_ratios = find_ratios,
    .record_contrasts = record_contrasts,
    .sum_changes = sum_changes,
    .compare_rows = compare_rows,
    .record_values = RAP_REAL_ONLY(record_values),
    .sum_drift = RAP_REAL_ONLY(sum_drift),
};
