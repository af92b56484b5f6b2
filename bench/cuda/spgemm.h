/* cusparseSpGEMM: products from scratch. Each call with a buffer is made twice, the first time with
 * NULL to learn its size. */
#ifndef BENCH_CUDA_SPGEMM_H
#define BENCH_CUDA_SPGEMM_H

#include "cuda/products.h"

cusparseStatus_t peer_time_spgemm(peer_session *session, peer_product *products, int count,
                                  bench_measurement *scratch);

#endif
