/* Where A's structure leaves the method open, the first setup tries one and then perhaps another.
 */
#ifndef RAP_AMG_CYCLE_TRIAL_H
#define RAP_AMG_CYCLE_TRIAL_H

#include "amg/cycle/cycle.h"

typedef struct rap_trial {
    double digits; /* that an iteration gains; 0 if it gains none */
    double work;   /* of an iteration, as reuse/work.h counts it */
} rap_trial;

/* Collective: runs a few Krylov iterations with the plain cycle, on an error that is noise. */
rap_status rap_run_trial(const rap_amg_cycle *cycle, rap_trial *trial);

/* Collective: a few iterations of CG with a rap_amg_cycle, as a rap_rough_solver. */
void rap_solve_roughly(const void *cycle, rap_vec b, rap_vec x);

#endif
