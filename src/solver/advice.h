#ifndef RAP_SOLVER_ADVICE_H
#define RAP_SOLVER_ADVICE_H

#include "krylov/krylov.h"
#include "solver/handle.h"

/* A constant text on what to try after a solve, which is empty if there is nothing to mend. */
const char *rap_advise(const rap_amg *amg, rap_accuracy known, const rap_outcome *outcome);

#endif
