/* hypre's timed work, as every rank of a team does it. */
#ifndef BENCH_HYPRE_JOBS_H
#define BENCH_HYPRE_JOBS_H

#include "bench.h"
#include "hypre/bridge.h"
#include "team/team.h"

typedef enum job_kind { JOB_SOLVE, JOB_MULTIPLY, JOB_SEQUENCE } job_kind;

typedef struct job {
    job_kind kind;
    int32_t repeats;
    int product_count;
    int32_t steps; /* of a sequence */
    bridge_settings settings;
} job;
_Static_assert(sizeof(job) <= TEAM_ORDER_BYTES, "a job must fit into an order");

/* What only rank 0 has. Other ranks pass all zeros. */
typedef struct job_data {
    const rap_csr *a; /* for a sequence, one for each step */
    const bench_product *products;
    bench_measurement first; /* the setup, the products, or a sequence's step */
    bench_measurement solve;
    double operator_complexity;
    int64_t host_peak_bytes; /* of A, a setup and a solve, on all ranks; 0 if not known */
} job_data;

void job_solve(MPI_Comm team, const job *order, job_data *data);
void job_multiply(MPI_Comm team, const job *order, job_data *data);

/* As team_now_when_done, but waits for the GPU too. */
double job_now_when_done(MPI_Comm team);

/* A new solver after its setup, which took `seconds`. */
bridge_solver job_set_up(MPI_Comm team, hypre_ParCSRMatrix *a, bridge_settings settings,
                         double *seconds);

#endif
