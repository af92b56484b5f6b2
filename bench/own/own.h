/* rapamg's side of the benchmark. Its times include allocation. */
#ifndef BENCH_OWN_OWN_H
#define BENCH_OWN_OWN_H

#include "bench.h"
#include "timer.h"

void own_hierarchy(bench_run *run);
void own_sequence(bench_run *run, const bench_sequence *sequence);
void own_products(bench_run *run, const bench_products *products);
void own_spmm(bench_run *run, const bench_spmm *spmm);

/* Records `measured` as rapamg's, with the context's peak so far and the status as its failure. */
void own_record(bench_run *run, rap_context *ctx, rap_status status, bench_measurement measured);

#endif
