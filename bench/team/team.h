/* Work that several MPI ranks do together. Rank 0 runs the benchmark, and alone has the operands;
 * the other ranks sleep until it sends them a job. A build without MPI has rank 0 only. */
#ifndef BENCH_TEAM_TEAM_H
#define BENCH_TEAM_TEAM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef BENCH_WITH_MPI
#include <mpi.h>
typedef MPI_Comm bench_team;
#else
typedef int bench_team;
#endif

/* A job names its work by number, since a function's address differs between processes. */
typedef enum team_worker { TEAM_NOBODY, TEAM_HYPRE, TEAM_PETSC, TEAM_RAPAMG } team_worker;

/* A library's part in a job. `data` is NULL but on rank 0. */
typedef void team_work(bench_team team, const void *order, void *data);

enum { TEAM_ORDER_BYTES = 256 };

typedef struct team_job {
    team_worker worker;
    int ranks; /* the first so many take part */
    const void *order;
    size_t order_bytes; /* which are copied to each rank; at most TEAM_ORDER_BYTES */
} team_job;

/* Returns whether this is rank 0. `workers` is indexed by team_worker, and is borrowed. */
bool team_open(team_work *const *workers);
void team_close(void);

/* The ranks that were started. */
int team_most_ranks(void);

/* Why a run on this many threads cannot have a rank for each; NULL if it can. */
static inline const char *team_lack_of_ranks(int threads)
{
    return threads > team_most_ranks() ? "it needs as many MPI ranks as there are threads" : NULL;
}

/* On rank 0: wakes the others, and does its own part. */
void team_run(team_job job, void *data);

/* On the other ranks: returns once rank 0 dismisses them. */
void team_serve(void);
void team_dismiss(void);

/* Ends OpenMP's threads, which might spin on the cores that the other ranks need. */
void team_end_threads(void);

/* Rank 0's clock once all are done. All ranks see the same times, and so decide alike. */
double team_now_when_done(bench_team team);

double team_sum(bench_team team, double own);

#endif
