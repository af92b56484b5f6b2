/* Compares rapamg with a peer's best setting, which is chosen anew for each figure. */
#ifndef BENCH_BEST_H
#define BENCH_BEST_H

#include "results.h"

/* Adds, for each figure of a hierarchy or a sequence, the ratio to hypre's best setting for it. */
void bench_compare_with_best(bench_results *results);

#endif
