/* The stopping test, which is made on true residuals. It may hold two norms to their targets, but
 * the Krylov method iterates on one at a time: that of norm_map. */
#ifndef RAP_KRYLOV_STOPPING_H
#define RAP_KRYLOV_STOPPING_H

#include "krylov/null_space.h"
#include "krylov/residual_norm.h"

/* The norms of one residual. */
typedef struct rap_norms {
    double plain, scaled;
    double measured; /* |L r|, for the test's norm map */
} rap_norms;

typedef struct rap_stopping_test {
    rap_solver *solver;
    const rap_solve_options *options;
    rap_vec b;
    rap_basis null_space; /* the caller's, whose part of a residual does not count */
    rap_norm_map norm_map;
    rap_norms of_b;
    rap_norms baseline; /* what the tolerance is relative to */
    double target;      /* for the measured norm */
    /* RAP_NORM_AUTO: for the scaled norm, once the plain one is within the tolerance. */
    double scaled_target;
    /* RAP_NORM_AUTO: if the solver accepts rounding, and rounding keeps the residual above the
     * tolerance, these are the norms that it can cause. A residual that small then passes. Else
     * zeros. */
    rap_norms floor;
    /* RAP_NORM_AUTO, for a b in rows far smaller than the others; see rap_weigh_right_side. */
    bool defers_plain, waives_plain;
} rap_stopping_test;

typedef struct rap_assessment {
    rap_norms norms;
    double removed;      /* the norm of the part in the caller's null space */
    rap_norms rounding;  /* what rounding x alone can cause, if that may matter; else zeros */
    bool is_at_rounding; /* the measured norm is no more than that */
} rap_assessment;

/* Sets norm_map from the options. The caller has set the first four fields. */
rap_status rap_choose_norm(rap_stopping_test *test);

rap_norms rap_norms_of(const rap_stopping_test *test, rap_vec r);

/* Sets of_b. If b lies in constraints that are far smaller than the other rows, as the source of
 * mixed Darcy flow in SI units does, any step towards the solution raises the plain norm, and
 * rounding may keep it above |b|. RAP_NORM_AUTO then holds a scaled norm to the tolerance first.
 * After that it asks the same of the plain one, unless rounding forbids. */
rap_status rap_weigh_right_side(rap_stopping_test *test);

/* Takes this baseline, and sets the targets from it. */
void rap_set_targets(rap_stopping_test *test, rap_norms baseline);

/* Writes the true residual of x to r, once of_b is set. Overwrites `scratch`. */
rap_assessment rap_assess(const rap_stopping_test *test, rap_vec x, rap_vec scratch, rap_vec r);

/* Whether the residual is small enough. */
bool rap_is_met(const rap_stopping_test *test, rap_norms norms);

/* RAP_NORM_AUTO: the factor by which it must still fall; at least 1. */
double rap_distance_from(const rap_stopping_test *test, rap_norms norms);

/* RAP_NORM_AUTO holds the plain residual to the tolerance, and the scaled residual and the error to
 * this looser limit. */
double rap_allowed_beside(double tolerance);

/* Call this before rap_is_met, with each new x and its residual r. Under RAP_NORM_AUTO it may find
 * that the plain norm overlooks some rows, and change the norm map, the targets and the norms.
 * Overwrites `scratch`. */
rap_status rap_review_test(rap_stopping_test *test, rap_vec x, rap_vec r, rap_vec scratch,
                           rap_assessment *now);

/* The figure that the tolerance is held against. */
double rap_tested_residual(const rap_stopping_test *test, rap_norms norms);

#endif
