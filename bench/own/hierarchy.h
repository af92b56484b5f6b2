/* rapamg's setup, solve, updates and step. */
#ifndef BENCH_OWN_HIERARCHY_H
#define BENCH_OWN_HIERARCHY_H

#include "own/solver.h"

void own_hierarchy(bench_run *run);

/* Records the setup, solve, galerkin update and step; or `opened`, if that is a failure. Returns
 * whether there is a hierarchy. */
bool solver_measure(solver *own, rap_status opened);

#endif
