#ifndef RAP_AMG_KRYLOV_ROUNDS_H
#define RAP_AMG_KRYLOV_ROUNDS_H

#include "amg/krylov/krylov.h"

/* Solves with checked options, whose defaults are filled in. Writes x and the report (but for its
 * seconds) if it returns success, which says nothing of convergence. */
rap_status rap_solve_in_rounds(rap_amg *amg, const rap_solve_options *options, const void *b,
                               void *x, rap_solve_report *report);

const rap_krylov_method *rap_method_of(rap_krylov krylov);

#endif
