/* The reports of a coupled method. Its level 0 is A, and each part's levels follow. */
#ifndef RAP_COUPLED_REPORT_H
#define RAP_COUPLED_REPORT_H

#include "coupled/system.h"

/* `reuse` is the deepest of the parts' latest updates. */
rap_amg_report rap_report_system(const rap_coupled_system *system);

/* For a level that exists. `a` is the caller's matrix. */
rap_level_report rap_report_system_level(const rap_coupled_system *system, const rap_matrix *a,
                                         int number);

#endif
