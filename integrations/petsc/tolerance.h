/* PETSc stops on the preconditioned residual, and so trusts the cycle to show the whole error.
 * Where the cycle is known to understate it, the tolerance is lowered for the length of the solve.
 */
#ifndef RAPAMG_PETSC_TOLERANCE_H
#define RAPAMG_PETSC_TOLERANCE_H

#include "petsc_types.h"

PetscErrorCode plugin_lower_tolerance(PC pc, KSP ksp);
PetscErrorCode plugin_restore_tolerance(PC pc, KSP ksp);

#endif
