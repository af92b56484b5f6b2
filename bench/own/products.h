/* rapamg's sparse products: from scratch, then stage by stage. Peaks leave out the operands. */
#ifndef BENCH_OWN_PRODUCTS_H
#define BENCH_OWN_PRODUCTS_H

#include "bench.h"

void own_products(bench_run *run, const bench_products *products);

#endif
