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

typedef enum team_worker { TEAM_NOBODY, TEAM_HYPRE, TEAM_RAPAMG } team_worker;

/* A library's part in a job. `data` is NULL but on rank 0. */
typedef void team_work(bench_team team, const void *order, void *data);
team_work hypre_work, ranks_work;

/* By worker, since a function's address differs from one process to the next. */
extern team_work *const team_workers[];

enum { TEAM_ORDER_BYTES = 256 };

typedef struct team_job {
    team_worker worker;
    int ranks; /* the first so many take part */
    const void *order;
    size_t order_bytes; /* which are copied to each rank; at most TEAM_ORDER_BYTES */
} team_job;

/* Returns whether this is rank 0. */
bool team_open(void);
void team_close(void);

/* The ranks that were started. */
int team_most_ranks(void);

/* On rank 0: wakes the others, and does its own share. */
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
