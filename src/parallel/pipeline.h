/* A pipeline collects passes over the rows of one square operator, so that they can share a sweep
 * over memory. Those that cannot, because they wait for a halo or have no copy, run at once. The
 * results have the same bits either way. All calls are collective. */
#ifndef RAP_PARALLEL_PIPELINE_H
#define RAP_PARALLEL_PIPELINE_H

#include "parallel/dist_matrix.h"

/* Start one as `rap_pipeline pipeline = {.ctx = ctx, .square = a}`. */
typedef struct rap_pipeline {
    rap_context *ctx;
    const rap_dist_matrix *square;
    rap_spmv_stages stages;
} rap_pipeline;

/* As rap_run_spmv. Another operator than the square one may come first in a pipeline, with an x
 * that the pipeline does not write. NULL stands for a zero matrix. */
void rap_queue_spmv(rap_pipeline *pipeline, const rap_dist_matrix *a, rap_vec x,
                    rap_fused_spmv spmv);

/* Runs what is waiting. The pipeline can be used again. */
void rap_flush_pipeline(rap_pipeline *pipeline);

/* Ends the pipeline with a pass over the square operator. Returns sum(conj(partner) * result). */
rap_scalars rap_flush_pipeline_with_dot(rap_pipeline *pipeline, rap_vec x, rap_fused_spmv spmv,
                                        rap_vec partner);

#endif
