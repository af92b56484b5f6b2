/* What -ksp_view shows. */
#ifndef RAPAMG_PETSC_VIEW_H
#define RAPAMG_PETSC_VIEW_H

#include "petsc_types.h"

PetscErrorCode plugin_view(PC pc, PetscViewer viewer);

#endif
