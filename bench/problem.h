/* A problem's matrix, and what else the solvers need of it. It is generated or read once,
 * on rank 0, for all thread counts and libraries. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "bench.h"

typedef struct bench_problem {
    const char *name;
    rap_context *ctx;
    rap_matrix *a;
    rap_dense *coordinates; /* NULL but for a solid, as are the modes */
    rap_dense *modes;
    bench_physics physics;
    rap_matrix *with_diagonal; /* NULL if A has one */
    rap_matrix *gradient;      /* NULL but for edges, as are the vertices */
    rap_dense *vertices;
} bench_problem;

/* A context for one of the options' thread counts, which prints its errors. */
rap_status bench_open_loud_context(const bench_options *options, int thread_index,
                                   rap_context **ctx);

/* Prints the cause of a failure. Close the problem even then. */
rap_status bench_problem_open(const bench_options *options, const char *name,
                              bench_problem *problem);
void bench_problem_close(const bench_problem *problem);

/* Points the run's operands at the problem's. */
void bench_problem_lend(const bench_problem *problem, bench_run *run);

#endif
