/* Iterative refinement for one right-hand side. Until the stopping test is met, it repeats
 *
 *     r = b - A x,  solve A e = r by a Krylov method (inner.h),  x += e
 *
 * It is split into calls so that several right-hand sides can share their inner solves. Each call
 * works on the solver's shared vectors, which must hold this one's residual and solution. */
#ifndef RAP_KRYLOV_REFINEMENT_H
#define RAP_KRYLOV_REFINEMENT_H

#include "krylov/error.h"
#include "krylov/inner.h"
#include "krylov/krylov.h"

typedef struct rap_refinement {
    rap_solver *solver;
    const rap_solve_options *options;
    int64_t column;
    rap_stopping_test test;
    rap_vec *v; /* the shared vectors */
    rap_assessment
        now; /* of the solution, whose residual is in v[RAP_RESIDUAL] between inner solves */
    rap_basis null_space; /* the caller's vectors, and then any that were found */
    rap_vec given_b;      /* test.b is this without its part in the null space */
    double b_norm;        /* of given_b */
    rap_norms first;      /* of the initial guess's residual */
    double distance;      /* in the energy norm, by which CG has moved the solution */
    /* If the history has improved the guess: the digits by which the residual fell, the distance
     * likewise (0 by least squares), and the rate of a solve without it. */
    double gained_digits, gained_distance;
    rap_rate unaided;
    rap_error_estimate error;
    double
        last_change; /* the norm of the last change of the solution; infinity if it is not known */
    bool has_searched;
    bool was_slow; /* the latest inner solve */
    bool wants_longer_restart;
    rap_solve_options lengthened; /* `options` points here once the restart has grown */
    bool is_done;
    rap_solve_report report;
} rap_refinement;

/* The caller sets the first three fields, null_space, given_b, test.b and report.krylov, and puts
 * any initial guess in the shared solution. The first call assesses that guess and sets the
 * targets. The second calls the monitors, and tests it. */
rap_status rap_take_guess(rap_refinement *s);
rap_status rap_begin_solve(rap_refinement *s);

/* Whether it needs another inner solve, with the method, norm and null space that it began with. */
bool rap_wants_plain_inner_solve(const rap_refinement *s);

/* Makes it a column of such an inner solve; and adds that column's correction to x. The correction
 * may lie in its residual vector. */
void rap_join_inner_solve(const rap_refinement *s, rap_inner_solve *inner, int col);
rap_status rap_leave_inner_solve(rap_refinement *s, const rap_progress *progress,
                                 rap_vec correction);

/* Runs any further inner solves alone, and fills in the outcome. */
rap_status rap_finish_solve(rap_refinement *s, rap_outcome *outcome);

#endif
