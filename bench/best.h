/* Compares rapamg with a peer's best setting, which is chosen anew for each figure. */
#ifndef BENCH_BEST_H
#define BENCH_BEST_H

#include "results.h"

/* Adds, for each figure of a hierarchy or a sequence, the ratio to each peer's best setting for it.
 * If there are several peers, it adds that to the best of all too. */
void bench_compare_with_best(bench_results *results);

#endif
