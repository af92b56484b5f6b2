/* Krylov solvers: the layer's interface. */
#ifndef RAP_KRYLOV_KRYLOV_H
#define RAP_KRYLOV_KRYLOV_H

#include "krylov/history.h"

#include <rapamg/solve.h>

/* Checks the options against the operator, and fills in their defaults. Tells the solver which
 * of them are defaults. */
rap_status rap_read_solve_options(rap_context *ctx, const rap_solve_options *given,
                                  const rap_dist_matrix *a, rap_solve_options *options,
                                  rap_solver *solver);

typedef struct rap_outcome {
    rap_solve_report report; /* but for its seconds */
    bool is_at_rounding;     /* rounding x alone can cause a residual as large as the one left */
    bool has_error_left; /* the residual is small enough, but the estimate of x's error is not */
    bool hides_rate;     /* the history left too few iterations to show how fast they converge */
    double reduction;    /* the last residual over the first, in the norm that steered */
} rap_outcome;

/* `count` consecutive columns of the caller's b and x, which are solved for together. */
typedef struct rap_column_group {
    rap_strided b, x;
    int64_t first;
    int count;
    /* b's columns cannot be read as they lie, on some rank. */
    bool copies_b;
    rap_history *history; /* NULL unless the options ask for it */
} rap_column_group;

/* With fewer columns in use, a multivector is slower than its vectors one by one. */
static inline int rap_least_columns(int width)
{
    return width == RAP_WIDE_MULTIVECTOR ? 4 : 3;
}

/* Solves for one column, or with `multi` for up to its width. Writes those of x and their
 * outcomes if it returns success, which says nothing of convergence. */
rap_status rap_solve_group(rap_solver *solver, rap_solver *multi, const rap_solve_options *options,
                           rap_column_group rhs, rap_outcome *outcomes);

const char *rap_krylov_name(rap_krylov krylov);

#endif
