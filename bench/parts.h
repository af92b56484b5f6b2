/* The parts prepare operands and hand them to each library. Each runs what the options select. */
#ifndef BENCH_PARTS_H
#define BENCH_PARTS_H

#include "bench.h"

/* hierarchy, depths, rap and levels */
void bench_run_multigrid(bench_run *run);
void bench_run_interfaces(bench_run *run);
void bench_run_sequences(bench_run *run);
void bench_run_square(bench_run *run);
void bench_run_sides(bench_run *run);
void bench_run_spmm(bench_run *run);

#endif
