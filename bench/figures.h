/* The figures and ratios that follow from the measurements of a run. */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

#include "bench.h"

/* Adds what follows from all rows. `serial_update` is the update's seconds on one thread, or 0. */
void bench_derive_figures(bench_run *run, double serial_update);

#endif
