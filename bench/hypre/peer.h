/* hypre as a peer: on the CPU with a rank for each of rapamg's threads, and on the GPU with device
 * memory, its own SpGEMM and a stream-ordered pool. Its setup is verified by its solve. */
#ifndef BENCH_HYPRE_PEER_H
#define BENCH_HYPRE_PEER_H

#include "bench.h"
#include "team/team.h"

extern const bench_library bench_hypre;
team_work hypre_work;

#endif
