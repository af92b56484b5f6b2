/* A pipeline queues fused SpMVs with one square matrix, and runs them as stages that follow each
 * other through the cache, so that the matrix is read from memory once. An SpMV that needs a halo,
 * or has no SELL copy, runs at once instead. The results have the same bits either way. All calls
 * are collective. */
#ifndef RAP_PARALLEL_PIPELINE_H
#define RAP_PARALLEL_PIPELINE_H

#include "parallel/dist_matrix.h"

/* Start one as `rap_pipeline pipeline = {.ctx = ctx, .square = a}`. */
typedef struct rap_pipeline {
    rap_context *ctx;
    const rap_dist_matrix *square;
    rap_spmv_stages stages;
} rap_pipeline;

/* As rap_run_spmv. Another matrix than the square one may come first in a pipeline, with an x that
 * the pipeline does not write. NULL stands for a zero matrix. */
void rap_queue_spmv(rap_pipeline *pipeline, const rap_dist_matrix *a, rap_vec x,
                    rap_fused_spmv spmv);

/* Runs what is waiting. The pipeline can be used again. */
void rap_flush_pipeline(rap_pipeline *pipeline);

/* Ends the pipeline with an SpMV with the square matrix. Returns sum(conj(partner) * result). */
rap_scalars rap_flush_pipeline_with_dot(rap_pipeline *pipeline, rap_vec x, rap_fused_spmv spmv,
                                        rap_vec partner);

#endif
