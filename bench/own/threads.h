/* The solver on the threads of one process. */
#ifndef BENCH_OWN_THREADS_H
#define BENCH_OWN_THREADS_H

#include "own/solver.h"

/* Makes the context and the copy of the run's A. Close the solver even after a failure. */
rap_status solver_open(bench_run *run, solver *own);

#endif
