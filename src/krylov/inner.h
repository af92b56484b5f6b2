/* What the Krylov methods share.
 *
 * A solve goes in rounds. Each computes the true residual, scales it to a norm near 1, and has a
 * method solve A e = r from zero. So the methods need no initial guess, no restart logic and no
 * care for the range of b, and their recurrences never decide success.
 *
 * A round works on one right-hand side, or on a multivector of them. Each has a track of its own,
 * and drops out when that ends. */
#ifndef RAP_KRYLOV_INNER_H
#define RAP_KRYLOV_INNER_H

#include "krylov/null_space.h"
#include "krylov/residual_norm.h"

/* The workspace's shared vectors. Between rounds the middle two are scratch. Multivectors have no
 * solution. */
enum { RAP_RESIDUAL, RAP_CORRECTION, RAP_BEST, RAP_SOLUTION, RAP_SHARED_VECTORS };

/* The course of one right-hand side through a round. */
typedef struct rap_track {
    int64_t column;     /* among the caller's right-hand sides */
    double scale;       /* by which the residual was divided */
    double norm;        /* of r at the start */
    double target;      /* for the norm of r */
    double to_relative; /* turns such a norm into what the monitor sees */
    int64_t iterations; /* of the whole solve */
    rap_stop stop;      /* CONVERGED unless something is to end the solve */
    bool reached_target;
    double last_norm; /* of r, as the method has it */
    double last_step; /* the norm of the last change of e, once the target is reached */

    /* The least norm so far. While the norm is above it, `best` holds the e that had it. */
    double least_norm;
    bool is_past_best;

    /* If not 0, the track pauses once so many iterations have not halved the norm. */
    int64_t patience;
    int64_t halved_at;
    double halved_to;
    bool is_paused;
} rap_track;

typedef struct rap_inner_solve {
    rap_context *ctx;
    const rap_solver *solver;
    const struct rap_krylov_method *method;
    const rap_solve_options *options;
    rap_basis null_space;
    /* The solve's gauge is one of these two, and the other is plain. The first is part of the
     * system that the method sees, which is L A e = L r. The second only measures r. */
    rap_norm_map applied, measuring;

    rap_vec r; /* the method may overwrite it */
    rap_vec e; /* starts as zeros */
    rap_vec best;
    const rap_vec *work; /* the method's own vectors */
    char *scalars;       /* and host memory, for one member after another */

    /* The latest change of e was step * direction. */
    rap_scalars step;
    rap_vec direction;

    rap_column_set running;
    rap_track tracks[RAP_WIDE_MULTIVECTOR];
} rap_inner_solve;

typedef struct rap_krylov_method {
    const char *name;
    bool needs_symmetry; /* so that a gauge cannot be applied to its system */
    bool restarts;       /* a round may end before its target, with the least residual it can */
    int64_t (*vector_count)(const rap_solve_options *options);
    size_t (*scalar_bytes)(const rap_solve_options *options); /* for a member; may be NULL */
    void (*run)(rap_inner_solve *inner);
} rap_krylov_method;

/* The shared vectors, and the method's memory. */
rap_status rap_reserve_for_method(rap_solver *solver, const rap_krylov_method *method,
                                  const rap_solve_options *options);

/* A round on the workspace's shared vectors, without tracks or a null space. */
rap_inner_solve rap_new_inner_solve(const rap_solver *solver, const rap_krylov_method *method,
                                    const rap_solve_options *options, rap_norm_map gauge);

/* For a residual of this gauged norm. The caller sets the track's target and to_relative. */
rap_track *rap_add_track(rap_inner_solve *inner, int col, double norm, int64_t iterations);

/* Scales the residuals, and runs the method until every track has ended. */
void rap_run_inner_solve(rap_inner_solve *inner);

/* Whether a track's correction is in `best`, and not in e. CG's error falls even while its residual
 * rises, so a track with no better residual than its first gives its last. */
static inline bool rap_ends_with_best(const rap_track *track)
{
    return track->is_past_best && track->least_norm < track->norm;
}

/* The correction of a round that is not on a multivector. */
static inline rap_vec rap_inner_result(const rap_inner_solve *inner)
{
    return rap_ends_with_best(inner->tracks) ? inner->best : inner->e;
}

/* The rest is for the methods. */

/* The running member after this one, or -1. Start from -1. */
static inline int rap_next_running(const rap_inner_solve *inner, int col)
{
    const rap_column_set later = inner->running >> (col + 1);
    return later ? col + 1 + __builtin_ctz(later) : -1;
}

static inline void rap_end_track(rap_inner_solve *inner, int col, rap_stop stop)
{
    inner->tracks[col].stop = stop;
    inner->running &= ~(1U << col);
}

/* The round's operator and preconditioner, which include the null space and the applied gauge. */
void rap_inner_multiply(const rap_inner_solve *inner, rap_vec x, rap_vec to);
void rap_inner_precondition(const rap_inner_solve *inner, rap_vec r, rap_vec z);

/* For the running members: a / b; and to = x + beta * y. */
rap_scalars rap_quotients(const rap_inner_solve *inner, rap_scalars a, rap_scalars b);
void rap_inner_add(const rap_inner_solve *inner, rap_vec x, rap_scalars beta, rap_vec y,
                   rap_vec to);

/* e += step * p and r -= step * q, where q = A p. Returns the norms of r. */
rap_scalars rap_advance(rap_inner_solve *inner, rap_scalars step, rap_vec p, rap_vec q);

/* For CG, which applies no gauge. The first makes q = A p and returns p^H q. The second makes
 * z = M r and returns r^H z; `is_advanced` says that rap_advance has just left this r, and may have
 * done the work. */
rap_scalars rap_multiply_and_dot(const rap_inner_solve *inner, rap_vec p, rap_vec q);
rap_scalars rap_precondition_and_dot(const rap_inner_solve *inner, bool is_advanced, rap_vec z);

/* Calls the monitors. Returns CONVERGED unless they or the limit on iterations end the solve. */
rap_stop rap_stop_after(rap_context *ctx, const rap_solve_options *options, int64_t column,
                        int64_t iterations, double residual);

/* These end some tracks, and return whether any is left. The first counts an iteration that left
 * residuals of these norms. The second finds the breakdowns. */
bool rap_next_iteration(rap_inner_solve *inner, rap_scalars norms);
bool rap_can_divide(rap_inner_solve *inner, rap_scalars divisors);

#endif
