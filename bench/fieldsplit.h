/* PETSc's fieldsplit as a peer for Stokes flow and reservoirs, with a rank for each of rapamg's
 * threads. Its step is a setup and a solve. */
#ifndef BENCH_FIELDSPLIT_H
#define BENCH_FIELDSPLIT_H

#include "bench.h"
#include "team/team.h"

extern const bench_library bench_fieldsplit;
team_work fieldsplit_work;

#endif
