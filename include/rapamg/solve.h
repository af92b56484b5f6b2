/* Krylov solvers preconditioned by a hierarchy. */
#ifndef RAPAMG_SOLVE_H
#define RAPAMG_SOLVE_H

#include <rapamg/amg.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rap_krylov {
    /* CG if A and the cycle are Hermitian, apart from the columns of any identity rows. BiCGStab on
     * a large saddle point with the diagonal Schur approximation and the default restart. Else
     * GMRES, which also takes over if A proves indefinite or another method slow. The report has
     * the last method, and counts the iterations of both. */
    RAP_KRYLOV_AUTO = 0,
    RAP_KRYLOV_CG = 1,    /* A positive or negative (semi)definite */
    RAP_KRYLOV_GMRES = 2, /* restarted, with the cycle on the right */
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
    RAP_STOP_MONITOR = 6,
    /* A is singular, and part of b has no solution. x solves for the rest; see `null_space`. */
    RAP_STOP_INCONSISTENT = 7
} rap_stop;

/* How the residual r = b - A x is measured. |.| is the 2-norm, and D is A's diagonal, with an entry
 * below a thousandth of its row's sum of sizes, or under SCHUR a quarter, raised to that. */
typedef enum rap_residual_norm {
    /* The plain norm must meet the tolerance t. The scaled one must too, where b lies mostly in
     * rows that fix their unknown (penalties and identity rows); elsewhere it may be as large as
     * the lesser of 1000 t and sqrt(t). So may an estimate of x's relative error. Under SCHUR, the
     * scaled norm alone must meet t if b lies in far smaller rows than the first field's, and
     * rounding in those holds the plain norm up. It is then the tested_residual. */
    RAP_NORM_AUTO = 0,
    RAP_NORM_PLAIN = 1,          /* |r|, which is blind to rows that are small beside the others */
    RAP_NORM_SCALED = 2,         /* |inverse(D) r| */
    RAP_NORM_PRECONDITIONED = 3, /* |one cycle on r|, which is close to the error in x */
    RAP_NORM_L1 = 4 /* the sum of the sizes of r's entries, as finite-volume codes measure it */
} rap_residual_norm;

/* What the tolerance is relative to, in the same norm. */
typedef enum rap_baseline {
    RAP_BASELINE_RIGHT_SIDE = 0,
    RAP_BASELINE_FIRST_RESIDUAL = 1 /* that of the initial guess */
} rap_baseline;

/* Called with iteration 0 and after each iteration, with the method's own estimate of the relative
 * residual. Under RAP_NORM_AUTO that is the plain one, until only the scaled one is still too
 * large. A nonzero return stops the solve. */
typedef int (*rap_monitor_fn)(void *user, int64_t iteration, double residual);

/* The same, with the column of the right-hand sides that it is about. It stops only that column. */
typedef int (*rap_column_monitor_fn)(void *user, int64_t column, int64_t iteration,
                                     double residual);

/* Writes y = A x, for this rank's rows. Both are plain arrays in the matrix's value type, valid
 * during the call. It may use the library, but not the hierarchy that is solving. A nonzero return
 * ends the solve with RAP_ERROR_CALLBACK, on all ranks. */
typedef int (*rap_operator_fn)(void *user, const void *x, void *y);

typedef struct rap_solve_options {
    size_t struct_size;
    rap_krylov krylov;
    int32_t use_initial_guess; /* nonzero: start from x; default: from 0, and x is not read */
    /* On the relative residual. Default: 1e-8. In single precision 1e-5; there AUTO also accepts a
     * residual that rounding holds up, if x's estimated error is below 1e-4. RAP_NONE: 0. */
    double tolerance;
    double absolute_tolerance; /* a norm (AUTO: the plain one) this small is enough too; 0 */
    int64_t max_iterations;    /* default 1000. RAP_NONE: 0 */
    /* Of GMRES; at most 1000. Default: 30, which under SCHUR grows to 240 while a solve is slow. */
    int64_t restart;
    rap_monitor_fn monitor;
    void *monitor_user;
    rap_residual_norm norm;
    rap_baseline relative_to;
    /* For a singular A: up to 256 vectors that it maps to zero, one a column, in any scale; and
     * whether the constant is one. x comes out orthogonal to them, and b loses the combination of
     * them that has no solution. Vectors may be rounded to six digits. One that is not null is
     * refused, also where only a tiny mass term or leak makes the matrix regular. */
    const rap_dense *null_space;
    int32_t constant_null_space;
    int32_t reserved; /* zero */
    /* At most one of these two takes the place of A, and the hierarchy only preconditions. The
     * matrix has A's shape and value type, and any pattern. With a function, A still gives the D of
     * the scaled norm, and the rounding error below which no residual is believed. */
    const rap_matrix *matrix;
    rap_operator_fn function;
    void *function_user;
    /* Of the function's arrays. A GPU context copies host arrays both ways; with device arrays the
     * function queues its work on the context's stream. */
    rap_memory function_memory;
    /* Solves op(A) x = b with op(cycle), for adjoints. It applies to `matrix` too. A function and a
     * null space are taken as they are, so they must be those of op(A). */
    rap_op op;
    rap_column_monitor_fn column_monitor; /* it gets monitor_user too */
    /* The hierarchy keeps the last so many converged solutions, at most 32, and the solve starts
     * from the combination of them and of any initial guess that is best for the current A and b.
     * The tolerance's baseline stays the caller's guess. Each column counts as a solution, and
     * transposed solves have their own. It holds 16 vectors for every 8 solutions or fewer, and
     * pauses where it saves less work than it takes. Default and RAP_NONE: the solve neither uses
     * nor changes what is kept. */
    int64_t guess_history;
    /* The solve makes so many iterations even if fewer, or the guess, meet the tolerance. It makes
     * fewer only if the residual is zero or down to rounding, or a monitor stops it. At most
     * max_iterations; default and RAP_NONE: 0. */
    int64_t min_iterations;
} rap_solve_options;

typedef struct rap_solve_report {
    size_t struct_size;
    rap_stop stop;
    rap_krylov krylov; /* the method that ran last; never AUTO */
    int64_t iterations;
    double residual; /* the true |b - A x| / |b|, computed from the returned x; 0 if b is 0 */
    double seconds;
    double scaled_residual; /* the true |inverse(D) (b - A x)| / |inverse(D) b| */
    double tested_residual; /* in the options' norm (AUTO: the plain one), over their baseline */
    /* The part of b that the null space removed, over |b|. The residuals are for the rest of b. */
    double removed_share;
    /* A constant text on what to try. It is "" after success, unless that took over 100 iterations
     * at a slow rate. */
    const char *advice;
    /* RAP_NORM_AUTO: about |x - solution| / |x|. It is 0 if no estimate was made, as when the
     * residual has not come within the tolerance. */
    double estimated_error;
    /* guess_history: how many earlier solutions the start was made from. It is 0 in a pause. */
    int64_t guess_solutions;
    /* The start's residual over that of the caller's guess, in the norm of tested_residual; 1
     * without earlier solutions. Under CG the error is least, so this can be above 1. */
    double guess_reduction;
    double saved_iterations; /* an estimate, which may be negative */
} rap_solve_report;

/* Solves A x = b for the current values of the hierarchy's matrix. If they have changed since the
 * last update, the coarse levels lag behind, which costs iterations but not accuracy.
 *
 * RAP_SUCCESS means that the true residual meets the tolerance, that rounding cannot be the
 * reason, and under the default norm that x's estimated error is small too. With
 * RAP_ERROR_NOT_CONVERGED or RAP_ERROR_INDEFINITE, x and the report hold the best that was reached
 * and the message suggests what to try; other errors leave x as it was. Where a row and its column
 * are wholly zero, x is 0 and b must be (RAP_ERROR_ZERO_DIAGONAL).
 *
 * `report` may be NULL. x is not b. The first solve with a method allocates work vectors, which the
 * hierarchy keeps. */
RAP_API rap_status rap_amg_solve(rap_amg *amg, const rap_vector *b, rap_vector *x,
                                 const rap_solve_options *options, rap_solve_report *report);

/* The same for each column of b, in either layout. Three or more columns go in groups of up to
 * eight, which share each pass over the matrices, unless the operator is a function. Each column
 * stops by its own residual, and a monitor is called for each.
 *
 * `reports` is NULL or has one report for each column. Only the first needs its struct_size, and
 * their seconds are those of the whole group. If some columns do not converge, the others are still
 * solved, and the status and message are those of the first that did not. After any other error
 * each column of x is solved or as it was. */
RAP_API rap_status rap_amg_solve_many(rap_amg *amg, const rap_dense *b, rap_dense *x,
                                      const rap_solve_options *options, rap_solve_report *reports);

/* A constant description, such as "the iteration limit was reached". */
RAP_API const char *rap_stop_string(rap_stop stop);

#ifdef __cplusplus
}
#endif
#endif
