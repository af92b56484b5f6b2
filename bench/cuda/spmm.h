/* cusparseSpMM with its default algorithm, after preprocessing. */
#ifndef BENCH_CUDA_SPMM_H
#define BENCH_CUDA_SPMM_H

#include "bench.h"

void peer_spmm(bench_run *run, const bench_spmm *spmm);

#endif
