/* What counts as solved. A solve steers by one gauge at a time, and is judged on true residuals. */
#ifndef RAP_KRYLOV_STOPPING_H
#define RAP_KRYLOV_STOPPING_H

#include "krylov/null_space.h"
#include "krylov/residual_norm.h"

/* The norms of one residual. */
typedef struct rap_norms {
    double plain, scaled;
    double measured; /* by the goal's gauge */
} rap_norms;

typedef struct rap_stopping_test {
    rap_solver *solver;
    const rap_solve_options *options;
    rap_vec b;
    rap_basis null_space; /* the caller's, whose part of a residual does not count */
    rap_norm_map gauge;
    rap_norms baseline; /* what the tolerance is relative to */
    double target;      /* for the gauged norm */
    /* RAP_NORM_AUTO: for the scaled norm, once the plain one is within the tolerance. */
    double scaled_target;
    /* RAP_NORM_AUTO, where the system accepts rounding and it holds the residual up: the norms that
     * it can cause, which then are enough. Else zeros. */
    rap_norms floor;
} rap_stopping_test;

typedef struct rap_assessment {
    rap_norms norms;
    double removed;      /* the norm of the part in the caller's null space */
    rap_norms rounding;  /* what rounding x alone can cause, if that may matter; else zeros */
    bool is_at_rounding; /* the gauged norm is no more than that */
} rap_assessment;

/* Sets the gauge from the options. The first four fields are set. */
rap_status rap_choose_gauge(rap_stopping_test *goal);

rap_norms rap_norms_of(const rap_stopping_test *goal, rap_vec r);

/* Sets the targets. */
void rap_aim(rap_stopping_test *goal, rap_norms baseline);

/* Writes the true residual of x to r. Overwrites `scratch`. */
rap_assessment rap_assess(const rap_stopping_test *goal, rap_vec x, rap_vec scratch, rap_vec r);

/* Whether the residual is small enough. */
bool rap_is_met(const rap_stopping_test *goal, rap_norms norms);

/* RAP_NORM_AUTO: the factor by which it must still fall; at least 1. */
double rap_distance_from(const rap_stopping_test *goal, rap_norms norms);

/* RAP_NORM_AUTO: what the tolerance allows a relative norm that it does not name. */
double rap_allowed_beside(double tolerance);

/* Call this before rap_is_met, with each new residual r. Under RAP_NORM_AUTO it may
 * find that the plain norm overlooks some rows, and change the gauge, the targets and the norms.
 * Overwrites `scratch`. */
rap_status rap_review_goal(rap_stopping_test *goal, rap_vec r, rap_vec scratch,
                           rap_assessment *now);

/* The figure that the tolerance is held against. */
double rap_tested_residual(const rap_stopping_test *goal, rap_norms norms);

#endif
