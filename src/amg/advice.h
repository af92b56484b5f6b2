#ifndef RAP_AMG_ADVICE_H
#define RAP_AMG_ADVICE_H

#include "amg/amg.h"
#include "krylov/krylov.h"

/* A constant text on what to try after a solve, which is empty if there is nothing to mend. */
const char *rap_advise(const rap_amg *amg, const rap_outcome *outcome);

#endif
