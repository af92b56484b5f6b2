/* Krylov solvers preconditioned by a hierarchy. */
#ifndef RAPAMG_SOLVE_H
#define RAPAMG_SOLVE_H

#include <rapamg/amg.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rap_krylov {
    /* CG if A and the cycle are Hermitian, going on with GMRES should A prove indefinite. */
    RAP_KRYLOV_AUTO = 0,
    RAP_KRYLOV_CG = 1,    /* A positive or negative (semi)definite */
    RAP_KRYLOV_GMRES = 2, /* restarted, flexible */
    RAP_KRYLOV_BICGSTAB = 3,
    RAP_KRYLOV_NONE = 4 /* plain cycling */
} rap_krylov;

typedef enum rap_stop {
    RAP_STOP_CONVERGED = 0,
    RAP_STOP_MAX_ITERATIONS = 1,
    RAP_STOP_STAGNATED = 2, /* the true residual no longer falls, often for lack of precision */
    RAP_STOP_DIVERGED = 3,
    RAP_STOP_BREAKDOWN = 4,
    RAP_STOP_INDEFINITE = 5,
    RAP_STOP_MONITOR = 6
} rap_stop;

/* Called with iteration 0 and after each iteration, with the method's own estimate of
 * |b - A x| / |b|. A nonzero return stops the solve. */
typedef int (*rap_monitor_fn)(void *user, int64_t iteration, double residual);

typedef struct rap_solve_options {
    size_t struct_size;
    rap_krylov krylov;
    int32_t use_initial_guess; /* nonzero: start from x; default: from 0, and x is not read */
    double tolerance;          /* on |b - A x| / |b| in the 2-norm; 1e-8. RAP_NONE: 0 */
    double absolute_tolerance; /* |b - A x| at or below this is converged too; default 0 */
    int64_t max_iterations;    /* default 1000. RAP_NONE: 0 */
    int64_t restart;           /* GMRES; default 30, at most 1000 */
    rap_monitor_fn monitor;
    void *monitor_user;
} rap_solve_options;

typedef struct rap_solve_report {
    size_t struct_size;
    rap_stop stop;
    rap_krylov krylov; /* the method that ran last; never AUTO */
    int64_t iterations;
    double residual; /* the true |b - A x| / |b|, computed from the returned x; 0 if b is 0 */
    double seconds;
} rap_solve_report;

/* Solves A x = b for the hierarchy's matrix. RAP_SUCCESS means that the true residual meets the
 * tolerance. With RAP_ERROR_NOT_CONVERGED or RAP_ERROR_INDEFINITE, x and the report hold what was
 * reached; other errors leave x as it was. `report` may be NULL. x is not b. The first solve with a
 * method allocates work vectors, which the hierarchy keeps. */
RAP_API rap_status rap_amg_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                                 const rap_solve_options *options, rap_solve_report *report);

/* A constant description, such as "the iteration limit was reached". */
RAP_API const char *rap_stop_string(rap_stop stop);

#ifdef __cplusplus
}
#endif
#endif
