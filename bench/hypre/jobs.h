/* Work that several MPI ranks do together. Rank 0 runs the benchmark, and alone has the operands;
 * the other ranks sleep until it sends them a job. A hypre without MPI has rank 0 only. */
#ifndef BENCH_HYPRE_JOBS_H
#define BENCH_HYPRE_JOBS_H

#include "bench.h"
#include "hypre/bridge.h"

typedef enum job_kind { JOB_QUIT, JOB_SOLVE, JOB_MULTIPLY, JOB_SEQUENCE } job_kind;

typedef struct job {
    job_kind kind;
    int ranks; /* the first so many take part */
    int32_t repeats;
    int product_count;
    int32_t steps; /* of a sequence */
    bridge_settings settings;
} job;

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
void job_sequence(MPI_Comm team, const job *order, job_data *data);

/* Rank 0's clock once all are done. All ranks see the same times, and so decide alike. */
double job_now_when_done(MPI_Comm team);

/* A new solver after its setup, which took `seconds`. */
bridge_solver job_set_up(MPI_Comm team, hypre_ParCSRMatrix *a, bridge_settings settings,
                         double *seconds);

/* On rank 0: wakes the others, and does its own share. */
void job_run(job order, job_data *data);

/* On the other ranks: returns after JOB_QUIT. */
void job_serve(void);

#endif
