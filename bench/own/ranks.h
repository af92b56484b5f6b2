/* rapamg on the ranks that hypre gets: one for each of the run's threads, with one thread each. */
#ifndef BENCH_OWN_RANKS_H
#define BENCH_OWN_RANKS_H

#include "bench.h"
#include "team/team.h"

extern const bench_library bench_ranks;
team_work ranks_work;

#endif
