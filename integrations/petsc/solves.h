/* Tells RAP_REUSE_AUTO how each of PETSc's solves went. */
#ifndef RAPAMG_PETSC_SOLVES_H
#define RAPAMG_PETSC_SOLVES_H

#include "petsc_types.h"

/* PETSc calls these around each KSPSolve. */
PetscErrorCode plugin_begin_solve(PC pc, KSP ksp, Vec b, Vec x);
PetscErrorCode plugin_end_solve(PC pc, KSP ksp, Vec b, Vec x);

#endif
