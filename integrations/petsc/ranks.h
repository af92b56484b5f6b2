/* A context on the preconditioner's ranks, and decisions that they must take alike. */
#ifndef RAPAMG_PETSC_RANKS_H
#define RAPAMG_PETSC_RANKS_H

#include "petsc_types.h"

/* On the preconditioner's ranks, and for a matrix on the device on PETSc's stream. */
PetscErrorCode plugin_create_context(PC pc, PetscBool is_on_device);

/* Collective: leaves `holds` true only if it is on all ranks of the matrix. */
PetscErrorCode plugin_agree(Mat matrix, PetscBool *holds);

#endif
