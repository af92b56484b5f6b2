/* rapamg's hierarchy for A x = b, with b all ones. Its context holds a copy of A, so that the
 * context's peak includes A. */
#ifndef BENCH_OWN_SOLVER_H
#define BENCH_OWN_SOLVER_H

#include "bench.h"

typedef struct solver solver;

/* What differs between threads and ranks. Every rank makes each call, and gets the same answer. */
typedef struct solver_kind {
    const char *figure_prefix;
    double (*now)(const solver *own);
    rap_status (*make_vectors)(solver *own);
    /* New values make an update that does nothing fail its check. */
    rap_status (*double_values)(const solver *own);
    /* How far `coarse` is from the R * A * P of `fine`. */
    double (*level_error)(const solver *own, const rap_level_report *fine,
                          const rap_matrix *coarse);
    /* The true residual of x, for A's current values. */
    double (*residual)(const solver *own);
    void (*record)(const solver *own, rap_status status, bench_measurement measured);
} solver_kind;

struct solver {
    const solver_kind *kind;
    struct rank_state *rank_state; /* NULL on threads */
    bench_run *run;                /* across ranks, one that has only this rank's rows */
    bench_results *results;        /* NULL but on rank 0 */
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    rap_vector *b;
    rap_vector *x;
};

void solver_close(solver *own);

rap_status solver_make_vectors(solver *own);

/* Replaces the hierarchy. `seconds` leaves out the end of the old one. */
rap_status solver_set_up(solver *own, double *seconds);

/* From x = 0. Tells the run which Krylov method was chosen. */
rap_status solver_solve(const solver *own, int64_t *iterations);

/* The true residual of x for `a`. */
double solver_residual(const solver *own, const rap_csr *a);

rap_amg_report solver_report(const solver *own);

#endif
