/* cusparseSpGEMMreuse: a plan, then the values alone. Each call with buffers is made twice, the
 * first time with NULL to learn their sizes. */
#ifndef BENCH_CUDA_SPGEMM_REUSE_H
#define BENCH_CUDA_SPGEMM_REUSE_H

#include "cuda/products.h"

/* Fills the measurements of the plan and of the numeric stage. */
cusparseStatus_t peer_time_reuse(peer_session *session, peer_product *products, int count,
                                 bench_measurement *plan_and_numeric);

#endif
