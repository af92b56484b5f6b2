#include "amg/classical/truncation.h"

rap_status rap_shape_truncated(const rap_coarsening *job, rap_local_csr full,
                               rap_numbering numbering, rap_local_csr *p)
{
    rap_context *ctx = job->a->ctx;
    const void *own_numbers =
        rap_own_items(&job->a->matrix.columns, rap_offset_size(full.index_type), numbering.numbers);
    *p = rap_csr_like(full, full.rows, full.cols);
    p->sorted = true;
    RAP_TRY(rap_allocate_offsets(job->kept, p));
    rap_classical_values(ctx, full)->count_truncated(&ctx->queue, full, own_numbers,
                                                     job->choices.interpolation_entries, *p);
    return rap_complete_offsets(job->kept, "P", p);
}
