/* The libraries of this build, and which of them take part in a run. */
#ifndef BENCH_LIBRARIES_H
#define BENCH_LIBRARIES_H

#include "bench.h"
#include "team/team.h"

/* rapamg on threads, then on ranks, then the peers of this build, then NULL. */
extern const bench_library *const bench_libraries[];

/* Why a selected library cannot take part; otherwise NULL. */
const char *bench_obstacle(const bench_run *run, const bench_library *library);
bool bench_takes_part(const bench_run *run, const bench_library *library);

/* The work of each library that runs on ranks, indexed by team_worker. */
extern team_work *const bench_workers[];

#endif
