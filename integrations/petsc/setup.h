/* Keeps the hierarchy current for the matrix: an update for new values, a setup for the rest. */
#ifndef RAPAMG_PETSC_SETUP_H
#define RAPAMG_PETSC_SETUP_H

#include "petsc_types.h"

PetscErrorCode plugin_set_up(PC pc);

/* Also notices new values in a nest's blocks, for which PETSc makes no setup. */
PetscErrorCode plugin_set_up_for_solve(PC pc);

/* Keeps the options, and what the program has given to the preconditioner. */
PetscErrorCode plugin_forget_matrix(PC pc);

/* Sets up again if the matrix has changed since a setup that borrowed its arrays, or failed. */
PetscErrorCode plugin_keep_current(PC pc);

/* Counts the applications so far as one solve, for RAP_REUSE_AUTO. */
PetscErrorCode plugin_record_applications(PC pc);

#endif
