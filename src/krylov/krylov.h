/* Krylov solvers: the layer's interface. */
#ifndef RAP_KRYLOV_KRYLOV_H
#define RAP_KRYLOV_KRYLOV_H

#include "krylov/system.h"

#include <rapamg/solve.h>

/* Checks the options against the operator, and fills in their defaults. */
rap_status rap_read_solve_options(rap_context *ctx, const rap_solve_options *given, rap_view a,
                                  rap_solve_options *options);

typedef struct rap_outcome {
    rap_solve_report report; /* but for its seconds */
    bool is_at_rounding;     /* rounding x alone can cause a residual as large as the one left */
} rap_outcome;

/* Writes x and the outcome if it returns success, which says nothing of convergence. */
rap_status rap_solve_system(rap_system *system, const rap_solve_options *options, rap_vec b,
                            rap_vec x, rap_outcome *outcome);

const char *rap_krylov_name(rap_krylov krylov);

#endif
