#include "parallel/pipeline.h"

static bool can_wait(const rap_dist_matrix *a, rap_fused_spmv spmv)
{
    const rap_comm_plan *halo = &a->columns.halo;
    return halo->in.count + halo->out.count == 0 && a->sell.arrays.panels &&
           rap_sell_can_run(&a->sell, spmv);
}

static void add_stage(rap_pipeline *pipeline, rap_spmv_stage stage)
{
    if (pipeline->stages.count == RAP_MOST_STAGES)
        rap_flush_pipeline(pipeline);
    pipeline->stages.items[pipeline->stages.count++] = stage;
}

void rap_queue_spmv(rap_pipeline *pipeline, const rap_dist_matrix *a, rap_vec x,
                    rap_fused_spmv spmv)
{
    const rap_local_csr rows = pipeline->square->csr;
    spmv.x = spmv.own_x = x.values;
    spmv.lumps = a ? spmv.lumps : NULL;
    spmv.width = x.width;
    if (can_wait(pipeline->square, spmv) && (!a || can_wait(a, spmv))) {
        add_stage(pipeline, a ? rap_stage_of(&a->sell, a->csr, spmv)
                              : (rap_spmv_stage){.a = rap_csr_like(rows, rows.rows, rows.cols),
                                                 .spmv = spmv});
        return;
    }
    rap_flush_pipeline(pipeline);
    if (a)
        rap_run_spmv(pipeline->ctx, a, x, spmv);
    else
        rap_spmv_without_matrix(pipeline->ctx, rows, spmv);
}

void rap_flush_pipeline(rap_pipeline *pipeline)
{
    pipeline->stages.reach = pipeline->square->sell.reach;
    if (pipeline->stages.count > 0)
        rap_run_stages(pipeline->ctx, &pipeline->stages);
    pipeline->stages.count = 0;
}

rap_scalars rap_flush_pipeline_with_dot(rap_pipeline *pipeline, rap_vec x, rap_fused_spmv spmv,
                                        rap_vec partner)
{
    spmv.partner = partner.values;
    rap_queue_spmv(pipeline, pipeline->square, x, spmv);
    rap_flush_pipeline(pipeline);
    return rap_dot_after_spmv(pipeline->ctx, pipeline->square, spmv, partner);
}
