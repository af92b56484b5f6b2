/* Steps through the C calls, directly or by way of the Fortran module. */
#ifndef BENCH_INTERFACES_CALLS_FROM_C_H
#define BENCH_INTERFACES_CALLS_FROM_C_H

#include "bench.h"

/* Records C in the back end's memory, C on host arrays, and Fortran where the build has it. */
void interfaces_time_calls(bench_run *run);

#endif
