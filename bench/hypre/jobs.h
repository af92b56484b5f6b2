/* hypre's timed work, as every rank of a team does it. */
#ifndef BENCH_HYPRE_JOBS_H
#define BENCH_HYPRE_JOBS_H

#include "bench.h"
#include "hypre/bridge.h"
#include "team/team.h"

typedef enum job_kind { JOB_HIERARCHY, JOB_MULTIPLY, JOB_SEQUENCE } job_kind;

typedef struct job {
    job_kind kind;
    int32_t repeats;
    int product_count;
    int32_t steps; /* of a sequence */
    bool is_on_gpu;
    uint32_t chosen; /* for a hierarchy, a bit for each setting of the back end's list */
    bridge_settings settings;
} job;
_Static_assert(sizeof(job) <= TEAM_ORDER_BYTES, "a job must fit into an order");

/* What only rank 0 has. Other ranks pass all zeros. */
typedef struct job_data {
    const rap_csr *a; /* for a sequence, one for each step */
    const rap_csr *gradient;
    const bench_product *products;
    bench_run *run;             /* takes the measurements of a JOB_HIERARCHY */
    bench_measurement measured; /* the products, or a sequence's step */
} job_data;

void job_multiply(MPI_Comm team, const job *order, job_data *data);

/* On rank 0. hypre's error flag is the failure. */
void job_record(bench_run *run, const char *library, bench_measurement measured);

/* As team_now_when_done, but waits for the GPU too. */
double job_now_when_done(MPI_Comm team);

/* A new solver after its setup, which took `seconds`. */
bridge_solver job_set_up(MPI_Comm team, hypre_ParCSRMatrix *a, bridge_settings settings,
                         double *seconds);

#endif
