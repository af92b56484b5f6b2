/* The solve for one right-hand side, in steps that let it share rounds with others. All of them
 * work on the system's shared vectors, of which the residual and the solution must be its own. */
#ifndef RAP_KRYLOV_REFINEMENT_H
#define RAP_KRYLOV_REFINEMENT_H

#include "krylov/error.h"
#include "krylov/inner.h"
#include "krylov/krylov.h"

typedef struct rap_refinement {
    rap_solver *solver;
    const rap_solve_options *options;
    int64_t column;
    rap_stopping_test goal;
    rap_vec *v;           /* the shared vectors */
    rap_assessment now;   /* of the solution, whose residual is in v[RAP_RESIDUAL] between rounds */
    rap_basis null_space; /* the caller's vectors, and then any that were discovered */
    rap_vec given_b;      /* goal.b is this without its part in the null space */
    double b_norm;        /* of the first */
    rap_norms of_b;       /* of the second */
    rap_norms first;      /* of the initial guess's residual */
    rap_error_estimate error;
    double last_step; /* the norm of the last change of the solution; infinity if it is not known */
    bool has_searched;
    bool was_slow; /* the latest round */
    bool is_done;
    rap_solve_report report;
} rap_refinement;

/* The caller sets the first three fields, null_space, given_b, goal.b and report.krylov, and puts
 * any initial guess in the shared solution. */
rap_status rap_begin_solve(rap_refinement *s);

/* Whether its next step is a round with the method, gauge and null space that it began with. */
bool rap_wants_plain_inner_solve(const rap_refinement *s);

/* Gives it a track in such a round; and takes that track's correction, which may lie in its
 * residual vector. */
void rap_join_inner_solve(const rap_refinement *s, rap_inner_solve *inner, int col);
rap_status rap_leave_inner_solve(rap_refinement *s, const rap_track *track, rap_vec correction);

/* Does the rest by itself. */
rap_status rap_finish_solve(rap_refinement *s, rap_outcome *outcome);

#endif
