/* The inner solve, which is what the Krylov methods share.
 *
 * A solve is an iterative refinement (refinement.h): it computes the true residual r, and has a
 * method solve A e = r from e = 0, with r scaled to a norm near 1. So the methods need no initial
 * guess, no restart logic and no care for the range of b, and their recurrences never decide
 * success.
 *
 * An inner solve works on one right-hand side, or on the columns of a multivector. Each column has
 * its own coefficients, and stops by itself while the others run on. */
#ifndef RAP_KRYLOV_INNER_H
#define RAP_KRYLOV_INNER_H

#include "krylov/null_space.h"
#include "krylov/residual_norm.h"

/* The workspace's shared vectors. Between inner solves the middle two are scratch. A workspace of
 * multivectors has no RAP_SOLUTION. */
enum { RAP_RESIDUAL, RAP_CORRECTION, RAP_BEST, RAP_SOLUTION, RAP_SHARED_VECTORS };

/* One column's progress in an inner solve. */
typedef struct rap_progress {
    int64_t column;     /* among the caller's right-hand sides */
    double scale;       /* by which the residual was divided */
    double norm;        /* of r at the start */
    double target;      /* for the norm of r */
    double to_relative; /* turns such a norm into what the monitor sees */
    int64_t iterations; /* of the whole solve */
    rap_stop stop;      /* CONVERGED unless something is to end the solve */
    bool reached_target;
    double last_norm;   /* of r, as the method has it */
    double last_change; /* the norm of the last change of e, once the target is reached */
    double energy;      /* CG: |e^H A e|, which is the sum of its alpha * rho */

    /* The least norm so far. While the norm is above it, `best` holds the e that had it. */
    double least_norm;
    bool is_past_best;

    /* If not 0, the column pauses once so many iterations have not halved the norm. */
    int64_t patience;
    int64_t halved_at;
    double halved_to;
    bool is_paused;
} rap_progress;

typedef struct rap_inner_solve {
    rap_context *ctx;
    const rap_solver *solver;
    const struct rap_krylov_method *method;
    const rap_solve_options *options;
    rap_basis null_space;
    /* The solve's norm map L is one of these two, and the other is the identity. `applied` changes
     * the system that the method sees to L A e = L r. `measuring` only measures r. */
    rap_norm_map applied, measuring;

    rap_vec r; /* the method may overwrite it */
    rap_vec e; /* starts as zeros */
    rap_vec best;
    const rap_vec *work; /* the method's own vectors */
    char *scalars;       /* and host memory, for one column after another */

    /* The latest change of e was alpha * direction. */
    rap_scalars alpha;
    rap_vec direction;

    rap_column_set running;
    rap_progress progress[RAP_WIDE_MULTIVECTOR];
} rap_inner_solve;

typedef struct rap_krylov_method {
    const char *name;
    bool needs_symmetry; /* so that it cannot run on L A e = L r */
    bool restarts;       /* it may end before its target, with the least residual it can */
    bool applies_twice;  /* M, in each iteration */
    int64_t (*vector_count)(const rap_solve_options *options);
    size_t (*scalar_bytes)(const rap_solve_options *options); /* for a column; may be NULL */
    size_t (*sum_bytes)(const rap_solver *solver);            /* for an ordinary vector; likewise */
    void (*run)(rap_inner_solve *inner);
} rap_krylov_method;

/* The shared vectors, and the method's memory. */
rap_status rap_reserve_for_method(rap_solver *solver, const rap_krylov_method *method,
                                  const rap_solve_options *options);

/* An inner solve on the workspace's shared vectors, with no running column and no null space. */
rap_inner_solve rap_new_inner_solve(const rap_solver *solver, const rap_krylov_method *method,
                                    const rap_solve_options *options, rap_norm_map norm_map);

/* Starts a column whose residual has this |L r|. The caller sets its target and to_relative. */
rap_progress *rap_start_column(rap_inner_solve *inner, int col, double norm, int64_t iterations);

/* Scales the residuals, and runs the method until every column has stopped. */
void rap_run_inner_solve(rap_inner_solve *inner);

/* Whether a column's correction is in `best`, and not in e. CG's error falls even while its
 * residual rises, so a column that never had a smaller residual than its first gives its last e. */
static inline bool rap_ends_with_best(const rap_progress *progress)
{
    return progress->is_past_best && progress->least_norm < progress->norm;
}

/* The correction of an inner solve that is not on a multivector. */
static inline rap_vec rap_inner_result(const rap_inner_solve *inner)
{
    return rap_ends_with_best(inner->progress) ? inner->best : inner->e;
}

/* The rest is for the methods. */

/* The running column after this one, or -1. Start from -1. */
static inline int rap_next_running(const rap_inner_solve *inner, int col)
{
    const rap_column_set later = inner->running >> (col + 1);
    return later ? col + 1 + __builtin_ctz(later) : -1;
}

static inline void rap_stop_column(rap_inner_solve *inner, int col, rap_stop stop)
{
    inner->progress[col].stop = stop;
    inner->running &= ~(1U << col);
}

/* The A and M that the method sees. They project out the null space, and include `applied`. */
void rap_inner_multiply(const rap_inner_solve *inner, rap_vec x, rap_vec to);
void rap_inner_precondition(const rap_inner_solve *inner, rap_vec r, rap_vec z);

/* For the running columns: a / b; and to = x + beta * y. */
rap_scalars rap_inner_divide(const rap_inner_solve *inner, rap_scalars a, rap_scalars b);
void rap_inner_add(const rap_inner_solve *inner, rap_vec x, rap_scalars beta, rap_vec y,
                   rap_vec to);

/* e += alpha * p and r -= alpha * q, where q = A p. Returns the norms of r. */
rap_scalars rap_update_iterate(rap_inner_solve *inner, rap_scalars alpha, rap_vec p, rap_vec q);

/* For CG, whose `applied` is the identity. The first makes q = A p and returns p^H q. The second
 * makes z = M r and returns r^H z. `is_updated` says that this r comes from rap_update_iterate,
 * which has computed M r already if that is the norm. */
rap_scalars rap_multiply_and_dot(const rap_inner_solve *inner, rap_vec p, rap_vec q);
rap_scalars rap_precondition_and_dot(const rap_inner_solve *inner, bool is_updated, rap_vec z);

/* Whether a column is done if the iteration in progress leaves a residual of this norm. */
bool rap_reaches_target(const rap_inner_solve *inner, int col, double norm);

/* Calls the monitors. Returns CONVERGED unless they or the limit on iterations end the solve. */
rap_stop rap_stop_after(rap_context *ctx, const rap_solve_options *options, int64_t column,
                        int64_t iterations, double residual);

/* Both stop some columns, and return whether any is still running. The first counts an iteration
 * that left residuals of these norms, and tests them. The second stops a column with a breakdown if
 * its divisor is zero or not finite. */
bool rap_end_iteration(rap_inner_solve *inner, rap_scalars norms);
bool rap_can_divide(rap_inner_solve *inner, rap_scalars divisors);

#endif
