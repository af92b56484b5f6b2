/* What the Krylov methods share.
 *
 * A solve goes in rounds. Each computes the true residual, scales it to a norm near 1, and has a
 * method solve A e = r from zero. So the methods need no initial guess, no restart logic and no
 * care for the range of b, and their recurrences never decide success. */
#ifndef RAP_KRYLOV_ROUND_H
#define RAP_KRYLOV_ROUND_H

#include "krylov/gauge.h"
#include "krylov/null_space.h"

/* The workspace's shared vectors. Between rounds the last two are scratch. */
enum { RAP_RESIDUAL, RAP_SOLUTION, RAP_CORRECTION, RAP_BEST, RAP_SHARED_VECTORS };

typedef struct rap_round {
    rap_context *ctx;
    const rap_system *system;
    const rap_solve_options *options;
    rap_basis null_space;
    /* The solve's gauge is one of these two, and the other is plain. The first is part of the
     * system that the method sees, which is L A e = L r. The second only measures r. */
    rap_gauge applied, measuring;

    rap_vec r;           /* the method may overwrite it */
    rap_vec e;           /* starts as zeros */
    const rap_vec *work; /* the method's own vectors */
    void *scalars;       /* and host memory */

    double norm;        /* of r at the start */
    double target;      /* for the norm of r */
    double to_relative; /* turns such a norm into what the monitor sees */
    int64_t iterations; /* of the whole solve */
    rap_stop stop;      /* CONVERGED unless something is to end the solve */
    bool reached_target;

    /* The least norm so far. While the norm is above it, `best` holds the e that had it. */
    double least_norm;
    bool is_past_best;
    rap_vec best;

    /* If not 0, the round pauses once so many iterations have not halved the norm. */
    int64_t patience;
    int64_t halved_at;
    double halved_to;
    bool is_paused;
} rap_round;

typedef struct rap_krylov_method {
    const char *name;
    bool needs_symmetry; /* so that a gauge cannot be applied to its system */
    bool restarts;       /* a round may end before its target, with the least residual it can */
    int64_t (*vector_count)(const rap_solve_options *options);
    size_t (*scalar_bytes)(const rap_solve_options *options); /* may be NULL */
    void (*run)(rap_round *round);
} rap_krylov_method;

extern const rap_krylov_method rap_cg, rap_gmres, rap_bicgstab, rap_cycling;

/* A round of `method` on the workspace's shared vectors, for a residual of this gauged norm. It
 * scales the residual by 1 / *scale. The caller sets the options, the target and the null space. */
rap_round rap_start_round(const rap_system *system, const rap_krylov_method *method,
                          rap_gauge gauge, double norm, double *scale);

/* The round's correction. CG's error falls even while its residual rises, so a round with no better
 * residual than its first gives its last. */
rap_vec rap_round_result(const rap_round *round);

/* The round's operator and preconditioner, which include the null space and the applied gauge. */
void rap_round_multiply(const rap_round *round, rap_vec x, rap_vec to);
void rap_round_precondition(const rap_round *round, rap_vec r, rap_vec z);

/* e += step * p and r -= step * q, where q = A p. Returns the norm of r. */
double rap_advance(rap_round *round, double complex step, rap_vec p, rap_vec q);

/* For CG, which applies no gauge. The first makes q = A p and returns p^H q. The second makes
 * z = M r and returns r^H z; `is_advanced` says that rap_advance has just left this r, and may have
 * done the work. */
double rap_multiply_and_dot(const rap_round *round, rap_vec p, rap_vec q);
double rap_precondition_and_dot(const rap_round *round, bool is_advanced, rap_vec z);

/* Calls the monitor. Returns CONVERGED unless that or the limit on iterations ends the solve. */
rap_stop rap_stop_after(rap_context *ctx, const rap_solve_options *options, int64_t iterations,
                        double residual);

/* Counts an iteration that left a residual of this norm. Returns whether to go on. */
bool rap_next_iteration(rap_round *round, double norm);

/* Whether a scalar can be divided by; if not, the round has broken down. */
bool rap_can_divide(rap_round *round, double complex divisor);

#endif
