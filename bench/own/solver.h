/* rapamg's hierarchy for A x = b, with b all ones. Its context holds a copy of A, so that the
 * context's peak includes A. */
#ifndef BENCH_OWN_SOLVER_H
#define BENCH_OWN_SOLVER_H

#include "own/own.h"

typedef struct solver {
    bench_run *run;
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    rap_vector *b;
    rap_vector *x;
} solver;

/* Makes the context and the copy of the run's A. Close the solver even after a failure. */
rap_status solver_open(bench_run *run, solver *own);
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
