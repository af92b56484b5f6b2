/* rapamg's product of a sparse and a dense matrix, after preprocessing. */
#ifndef BENCH_OWN_SPMM_H
#define BENCH_OWN_SPMM_H

#include "bench.h"

void own_spmm(bench_run *run, const bench_spmm *spmm);

#endif
