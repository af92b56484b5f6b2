/* Steps through PETSc: its own Krylov method on one core, around rapamg's plug-in. */
#ifndef BENCH_INTERFACES_PLUGIN_H
#define BENCH_INTERFACES_PLUGIN_H

#include "bench.h"

void interfaces_time_plugin(bench_run *run);

#endif
