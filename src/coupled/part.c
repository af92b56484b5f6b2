#include "coupled/part.h"

#include "amg/method.h"
#include "amg/options.h"

#include <rapamg/names.h>

#include <stdio.h>

/* A message's rows and levels are the part's own, so it must name the part. */
static rap_status blame(const rap_part_solver *part, rap_status status)
{
    rap_context *ctx = part->handle.ctx;
    status = rap_agree(ctx, status);
    if (status != RAP_ERROR_ZERO_DIAGONAL && status != RAP_ERROR_NOT_FINITE)
        return status;
    char place[RAP_MESSAGE_BYTES];
    (void)snprintf(place, sizeof place, "in the part %s: ", rap_part_name((int)part->name));
    rap_amend_message(ctx, place, "");
    return status;
}

rap_status rap_start_part(rap_part_solver *part, rap_part name, const rap_dist_matrix *a,
                          const rap_amg_options *options, rap_shared_buffer *shared)
{
    rap_context *ctx = shared->arena.ctx;
    *part = (rap_part_solver){.name = name, .matrix = *a, .handle = {.ctx = ctx, .csr = a->csr}};
    part->handle.id = rap_identify(ctx, &part->handle.csr);
    part->matrix.csr = part->handle.csr = rap_with_common_order(ctx, part->handle.csr);
    part->matrix.sell = (rap_sell){0};
    part->nnz = rap_count_of_ranks(ctx, a->csr.nnz);
    rap_mark_distributed(&part->matrix, &part->handle);
    return blame(part, rap_make_amg(&part->handle, options, shared, &part->m));
}

rap_status rap_update_part(rap_part_solver *part, rap_reuse reuse)
{
    if (!part->has_levels)
        reuse = RAP_REUSE_REBUILD;
    if (reuse == RAP_REUSE_WEIGHTS &&
        !rap_amg_method_of(rap_report_part(part).method)->takes_weights_update)
        reuse = RAP_REUSE_GALERKIN;
    rap_distrust(part->handle.ctx);
    RAP_TRY(blame(part, part->m.calls->update(part->m.self, &part->handle, reuse)));
    part->has_levels = true;
    return RAP_SUCCESS;
}

rap_amg_report rap_report_part(const rap_part_solver *part)
{
    rap_amg_report report;
    part->m.calls->report(part->m.self, &report, 0, NULL);
    return report;
}

void rap_release_part(rap_part_solver *part)
{
    if (part->m.self)
        part->m.calls->destroy(part->m.self);
    *part = (rap_part_solver){0};
}
